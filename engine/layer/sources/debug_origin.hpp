// What a module's debug information says of its source.
#pragma once

#include <kiln/compile_options.hpp>

#include "shadergen/spirv/instruction.hpp"

namespace kiln::layer {

struct DebugOrigin {
  /// As the compiler was given it, with forward slashes. Empty if the module does not say.
  std::filesystem::path file;
  std::vector<Define> defines;
  /// False if it says that it is HLSL, Slang or the like.
  bool may_be_glsl = true;
};

[[nodiscard]] DebugOrigin debug_origin_of(spirv::Words words);

/// From NAME or NAME=VALUE.
[[nodiscard]] Define parse_define(std::string_view text);

}  // namespace kiln::layer
