#include "engine/runtime/instrumenter.hpp"

#include <algorithm>

#include "engine/gpu/device_target.hpp"
#include "shadergen/passes/instrument/numbers.hpp"
#include "shadergen/passes/instrument/relocate.hpp"

namespace kiln::runtime {

InstrumentedCode Instrumenter::run(const Shader& shader, std::span<const Stage> stages, bool is_validated) {
  InstrumentedCode code;
  if (environment_.desc.loop_budget != 0) {
    if (auto limited = with_loop_budget(shader, stages, code)) {
      code.plain = std::move(*limited);
    } else {
      code.warnings.push_back({Severity::warning, codes::loop_budget_off,
                               "loops have no budget: " + limited.error().front().message});
    }
  }
  if (!code.plain)
    code.plain = std::make_shared<const StageCode>(
        StageCode::Desc{shader.words, shader.reflection.spirv, is_validated});

  if (auto twin = twin_of(shader, code)) {
    code.twin = std::move(*twin);
  } else {
    code.numbers_off = twin.error().front().message;
  }
  return code;
}

/// Null if no loop needs one.
Result<std::shared_ptr<const StageCode>> Instrumenter::with_loop_budget(const Shader& shader,
                                                                        std::span<const Stage> stages,
                                                                        InstrumentedCode& code) {
  std::string no_reports = no_memory_;
  if (!std::ranges::all_of(stages, [&](Stage stage) { return gpu::may_store(environment_.target, stage); }))
    no_reports = "the device is not known to allow stores from this stage";
  instrument::LoopBudget budget{.iterations = environment_.desc.loop_budget};
  if (no_reports.empty()) budget.report_set = instrument::relocatable_set;

  KILN_TRY(spirv::Module module, spirv::parse(shader.words));
  KILN_CHECK(instrument::limit_loops(module, budget, code.loops));
  if (code.loops.empty()) return nullptr;
  if (!no_reports.empty()) {
    code.warnings.push_back({Severity::note, codes::loop_reports_off,
                             "loops that run out of budget are ended but not reported: " + no_reports});
  }
  return find_or_make(module.words(), shader.reflection.spirv, {.report = no_reports.empty()});
}

Result<std::shared_ptr<const StageCode>> Instrumenter::twin_of(const Shader& shader, InstrumentedCode& code) {
  if (!environment_.desc.instant_numbers) return fail(codes::numbers_off, "the host turned them off");
  if (!no_memory_.empty()) return fail(codes::numbers_off, no_memory_);
  KILN_TRY(spirv::Module module, spirv::parse(code.plain->words()));
  KILN_TRY(module, instrument::lift_numbers(std::move(module), instrument::relocatable_set, code.numbers,
                                            environment_.desc.keep_names));
  return find_or_make(module.words(), shader.reflection.spirv,
                      {code.numbers, code.plain->report() != nullptr});
}

Result<std::shared_ptr<const StageCode>> Instrumenter::find_or_make(std::vector<std::uint32_t> words,
                                                                    Version version, Needs needs) {
  const std::lock_guard lock(mutex_);
  std::erase_if(made_, [](const auto& code) { return code.expired(); });
  for (const auto& earlier : made_) {
    if (auto code = earlier.lock(); code && code->words() == words) return code;
  }

  StageCode::Desc desc{.words = std::move(words), .version = version};
  if (!needs.numbers.empty())
    desc.numbers = (*environment_.device)->instruments->allocate_numbers(needs.numbers);
  if (needs.report) desc.report = (*environment_.device)->instruments->allocate_loop_report();
  if ((!needs.numbers.empty() && !desc.numbers) || (needs.report && !desc.report))
    return fail(codes::device_limit, "the runtime's memory for instrumented shaders is full");
  auto code = std::make_shared<const StageCode>(std::move(desc));
  made_.push_back(code);
  return code;
}

}  // namespace kiln::runtime
