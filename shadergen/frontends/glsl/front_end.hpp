// From the bytes of a user's GLSL file to the preprocessor's input, or to preprocessed text.
#pragma once

#include <filesystem>
#include <span>
#include <string>

#include <kiln/compile_options.hpp>

#include "shadergen/frontends/glsl/glslang.hpp"
#include "shadergen/frontends/glsl/preprocessor.hpp"

namespace kiln::glsl {

/// Makes `file` the main file of `sources`, and settles its defines and its stage.
[[nodiscard]] Result<Input> open_source(Sources& sources, const std::filesystem::path& file,
                                        std::string bytes);

struct Expansion {
  /// A file that compiles on its own.
  std::string text;
  /// Whether the text alone determines the SPIR-V. It does not for a dialect, which is preprocessed by
  /// other rules.
  bool decides_code = false;
};

/// Runs the preprocessor alone.
[[nodiscard]] Result<Expansion> expand_source(const std::filesystem::path& file, std::string bytes,
                                              const CompileOptions& options, Compilation& record);

/// The #define lines for `Input::defines`. It refuses a define that would reach beyond its own line.
[[nodiscard]] Result<std::string> define_directives(std::span<const Define> defines);

}  // namespace kiln::glsl
