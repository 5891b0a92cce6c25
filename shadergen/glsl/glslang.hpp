// Kiln's only calls into glslang. Any number of threads may make them at once.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <kiln/reflection.hpp>
#include <kiln/result.hpp>

#include "shadergen/glsl/sources.hpp"

namespace kiln::glsl {

/// `text` stands for the main file of `sources`, through which its includes are found.
struct Input {
  Sources& sources;
  std::string_view text;
  /// Directives that come before the text.
  std::string preamble;
  Stage stage = Stage::fragment;
};

struct Translation {
  std::vector<std::uint32_t> words;
  Diagnostics warnings;
  bool upside_down = false;
};

enum class Dialect : std::uint8_t { vulkan, webgl2 };

/// Expands macros and includes, and drops comments. #line directives keep track of the places.
[[nodiscard]] Result<std::string> preprocess(const Input& input, Dialect dialect);

/// Unoptimized SPIR-V of the version that the target asks for, with names but no source text.
[[nodiscard]] Result<Translation> translate(const Input& input, const Target& target);

}  // namespace kiln::glsl
