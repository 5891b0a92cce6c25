// Kiln's only calls into glslang. Any number of threads may make them at once.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <kiln/reflection.hpp>
#include <kiln/result.hpp>

#include "shadergen/frontends/draft.hpp"
#include "shadergen/frontends/glsl/sources.hpp"

namespace kiln::glsl {

/// `text` stands for the main file of `sources`, through which its includes are found.
struct Input {
  Sources& sources;
  std::string_view text;
  /// Directives that come before the text.
  std::string preamble;
  Stage stage = Stage::fragment;
  /// False for text of Kiln's making, to which the user's GlslOptions do not apply.
  bool is_users = false;
  /// False if nothing names the stage, and `stage` is a guess.
  bool has_stage = true;
};

enum class Dialect : std::uint8_t { vulkan, webgl2 };

struct LanguageVersion {
  int number = 450;
  /// Empty, "core", "compatibility" or "es".
  std::string_view profile;
};

/// Reads GlslOptions::version. The profile points into the text.
[[nodiscard]] Result<LanguageVersion> parse_language_version(std::string_view text);

/// As "12.0.0". It does not start glslang.
[[nodiscard]] std::string glslang_version();

/// Expands macros and includes, and drops comments. #line directives keep track of the places.
[[nodiscard]] Result<std::string> preprocess(const Input& input, Dialect dialect);

/// Unoptimized SPIR-V of the version that the options' target asks for, with names but no source text.
[[nodiscard]] Result<Draft> translate(const Input& input);

}  // namespace kiln::glsl
