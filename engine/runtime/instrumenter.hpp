// Gives a compiled module its loop budget and its twin.
#pragma once

#include "engine/runtime/stage_code.hpp"
#include "shadergen/passes/instrument/loop_budget.hpp"
#include "shadergen/passes/instrument/twin/lift_plan.hpp"

namespace kiln::runtime {

/// A module as it was written, but for its loop budget.
struct InstrumentedCode {
  std::shared_ptr<const StageCode> plain;
  /// The loops under a budget, which reports count from 1.
  std::vector<instrument::LoopPlace> loops;
  Diagnostics warnings;
};

/// A module that loads its literals from memory.
struct Twin {
  /// All saves that differ only in `numbers` have the same one.
  std::shared_ptr<const StageCode> code;
  std::vector<std::uint32_t> numbers;
  instrument::LiftPlan plan;
};

/// Serves the successive saves of one source. Any thread may call it.
class Instrumenter {
 public:
  /// `no_memory` is why the code cannot reach the instrument memory, or empty.
  Instrumenter(const Environment& environment, std::string no_memory)
      : environment_(environment), no_memory_(std::move(no_memory)) {}

  /// `stages` are those of all the module's entry points.
  [[nodiscard]] InstrumentedCode run(const Shader& shader, std::span<const Stage> stages, bool is_validated);
  /// It has the same loop budget as the plain code. The error says why there is none.
  [[nodiscard]] Result<Twin> twin_of(const Shader& shader, std::span<const Stage> stages);

 private:
  struct Needs {
    std::span<const std::uint32_t> numbers;
    bool report = false;
  };

  /// Empty if loops that run out can be reported.
  [[nodiscard]] std::string why_no_reports(std::span<const Stage> stages) const;
  Result<std::vector<instrument::LoopPlace>> limit_loops(spirv::Module& module, bool reports) const;
  Result<std::shared_ptr<const StageCode>> with_loop_budget(const Shader& shader,
                                                            std::span<const Stage> stages,
                                                            InstrumentedCode& code);
  Result<std::shared_ptr<const StageCode>> find_or_make(std::vector<std::uint32_t> words, Version version,
                                                        Needs needs);

  const Environment& environment_;
  std::string no_memory_;
  std::mutex mutex_;
  /// What it has made, while any pipeline holds it.
  std::vector<std::weak_ptr<const StageCode>> made_;
};

}  // namespace kiln::runtime
