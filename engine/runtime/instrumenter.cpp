#include "engine/runtime/instrumenter.hpp"

#include <algorithm>

#include "engine/gpu/device_target.hpp"
#include "engine/runtime/loop_reports.hpp"
#include "shadergen/passes/instrument/canonical.hpp"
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
  return code;
}

std::string Instrumenter::why_no_reports(std::span<const Stage> stages) const {
  if (std::ranges::all_of(stages, [&](Stage stage) { return gpu::may_store(environment_.target, stage); }))
    return no_memory_;
  return "the device is not known to allow stores from this stage";
}

Result<std::vector<instrument::LoopPlace>> Instrumenter::limit_loops(spirv::Module& module,
                                                                     bool reports) const {
  instrument::LoopBudget budget = loop_budget_of(environment_);
  if (reports) budget.report_set = instrument::relocatable_set;
  std::vector<instrument::LoopPlace> loops;
  KILN_CHECK(instrument::limit_loops(module, budget, loops));
  return loops;
}

/// Null if no loop needs one.
Result<std::shared_ptr<const StageCode>> Instrumenter::with_loop_budget(const Shader& shader,
                                                                        std::span<const Stage> stages,
                                                                        InstrumentedCode& code) {
  const std::string no_reports = why_no_reports(stages);
  KILN_TRY(spirv::Module module, spirv::parse(shader.words));
  KILN_TRY(code.loops, limit_loops(module, no_reports.empty()));
  if (code.loops.empty()) return nullptr;
  if (!no_reports.empty()) {
    code.warnings.push_back({Severity::note, codes::loop_reports_off,
                             "loops that run out of budget are ended but not reported: " + no_reports});
  }
  return find_or_make(module.words(), shader.reflection.spirv, {.report = no_reports.empty()});
}

Result<Twin> Instrumenter::twin_of(const Shader& shader, std::span<const Stage> stages) {
  if (!environment_.desc.instant_numbers) return fail(codes::numbers_off, "the host turned them off");
  if (!no_memory_.empty()) return fail(codes::numbers_off, no_memory_);
  Twin twin;
  KILN_TRY(spirv::Module module, spirv::parse(shader.words));
  KILN_TRY(twin.plan, instrument::plan_lifts(spirv::Index(module)));
  twin.numbers = instrument::lift_numbers(module, twin.plan, instrument::relocatable_set);

  // The plan keeps the numbers of counted loops, so the same loops are limited as in the plain code.
  bool reports = false;
  if (environment_.desc.loop_budget != 0) {
    const bool may_report = why_no_reports(stages).empty();
    spirv::Module limited = module;
    if (const auto loops = limit_loops(limited, may_report); loops && !loops->empty()) {
      module = std::move(limited);
      reports = may_report;
    }
  }
  KILN_TRY(module, instrument::canonical(module, environment_.desc.keep_names));
  KILN_TRY(twin.code, find_or_make(module.words(), shader.reflection.spirv, {twin.numbers, reports}));
  return twin;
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
