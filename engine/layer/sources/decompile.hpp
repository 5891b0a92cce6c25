// A module as Vulkan's GLSL, through SPIRV-Cross.
#pragma once

#include "engine/layer/sources/module_sources.hpp"

namespace kiln::layer {

/// GLSL that compiles back to the same interface. Otherwise it fails, with the reason.
[[nodiscard]] Result<std::string> decompile(ModuleDesc module);

}  // namespace kiln::layer
