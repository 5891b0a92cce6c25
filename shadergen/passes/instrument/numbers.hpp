// Number edits skip the driver: the twin of a module loads its literals from a buffer, so a save that gives
// the same twin needs only new contents for that buffer.
#pragma once

#include <cstdint>
#include <vector>

#include "shadergen/passes/instrument/twin/lift_plan.hpp"

namespace kiln::instrument {

/// Makes the module read the numbers that the plan lifts from the storage buffer at `numbers_binding` of
/// `set`, and returns that buffer's words. Twins can be compared once they are `canonical`, and run once
/// legalized.
///
/// The buffer is declared twice. Integers, booleans and the floats that steer are read as unsigned integers,
/// and the other floats as floats.
std::vector<std::uint32_t> lift_numbers(spirv::Module& module, const LiftPlan& plan, std::uint32_t set);

/// A quick test of two modules: false if they differ in their instructions, and so cannot have one twin.
[[nodiscard]] bool may_share_twin(spirv::Words one, spirv::Words other);

enum class Preload : std::uint8_t { integers, everything };

/// Makes a twin read each number once, as an invocation starts, and keep it in a private variable. That suits
/// a CPU, which may take a loop over its lanes for each load, and not a GPU, which has few registers.
/// Helper invocations get those numbers from their quad.
void preload_numbers(spirv::Module& twin, std::uint32_t set, Preload which = Preload::everything);

}  // namespace kiln::instrument
