#pragma once

#include <span>

#include "shadergen/spirv/module.hpp"

namespace kiln::spirv {

/// One module with the entry points of all. Each keeps its own variables and structs, so it reflects as it
/// did alone; SPIRV-Tools' linker would unite structs that differ only in their names. Fails with
/// "spirv-merge" for an instruction whose ids Kiln cannot find.
[[nodiscard]] Result<Module> merge(std::span<const Module> modules);

}  // namespace kiln::spirv
