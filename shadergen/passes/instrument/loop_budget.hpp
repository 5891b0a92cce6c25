// Keeps an endless loop from hanging the device.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "shadergen/spirv/module.hpp"

namespace kiln::instrument {

/// The parts of a probed module that its budget treats apart.
struct ProbeExemptions {
  /// Their loops are the probe's own, and are neither counted nor cut.
  std::vector<spirv::Id> functions;
  /// The function that holds the shader's own code, and a private variable that is not 0 there in the probed
  /// invocation. That one gets its whole budget, whatever others have reported.
  spirv::Id shader = 0;
  spirv::Id is_probed = 0;
};

struct LoopBudget {
  /// How often one invocation may go round its loops, in all.
  std::uint32_t iterations = 0;
  /// The set of the storage buffer, at `report_binding`, that takes a LoopReport. Without one nothing is
  /// reported.
  std::optional<std::uint32_t> report_set;
  /// The report's position in that buffer, in words.
  std::uint32_t report_start = 0;
  /// While there is a report, invocations leave their loops after one iteration. It is meant for CPU devices,
  /// where reading the report costs little.
  bool stops_early = false;
  /// The device's. A loop around a barrier stops early only if the shader leaves some of it free.
  std::uint32_t shared_memory_bytes = 0;
  ProbeExemptions probe;
};

/// What invocations that ran out write. The budget usually ends inside an innocent inner loop, so the culprit
/// is the innermost loop that spent half of it in one run, if there is one. Each is a position in the list of
/// places, from 1.
struct LoopReport {
  std::uint32_t any_loop = 0;
  std::uint32_t culprit = 0;
};

/// Empty and 0 when the module has no lines.
struct LoopPlace {
  std::string file;
  std::uint32_t line = 0;
};

/// Makes each loop of a valid module leave at the end of an iteration once the budget is spent, and appends
/// its place to `places`. A loop that plainly ends within a quarter of the budget only spends it. The module
/// must be legalized afterwards.
[[nodiscard]] Result<void> limit_loops(spirv::Module& module, const LoopBudget& budget,
                                       std::vector<LoopPlace>& places);

}  // namespace kiln::instrument
