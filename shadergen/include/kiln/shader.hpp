// The end of every road through shadergen: a legal module and its reflection.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <kiln/reflection.hpp>
#include <kiln/result.hpp>

namespace kiln {

struct Shader {
  std::vector<std::uint32_t> words;
  /// Of the module's first entry point, unless another was asked for.
  Reflection reflection;
  /// Warnings, and notes on what was repaired.
  Diagnostics warnings;
  /// Shadertoy's origin is bottom-left. Such a shader draws upside down, and the host flips its picture.
  bool upside_down = false;
};

/// SPIR-V assembly, with ids named after debug names where there are any.
[[nodiscard]] Result<std::string> disassemble(std::span<const std::uint32_t> words);

}  // namespace kiln
