// From the bytes of a user's GLSL file to glslang's input, or to preprocessed text.
#pragma once

#include <filesystem>
#include <span>
#include <string>

#include <kiln/compile_options.hpp>

#include "shadergen/frontends/glsl/glslang.hpp"

namespace kiln::glsl {

/// Makes `file` the main file of `sources`, and settles its defines and its stage. `translate` compiles the
/// result.
[[nodiscard]] Result<Input> open_source(Sources& sources, const std::filesystem::path& file,
                                        std::string bytes);

struct Expansion {
  /// Its #line directives name files by their labels, "@0" and so on.
  std::string text;
  /// By the number in the label.
  std::vector<std::filesystem::path> files;
  /// Whether the text alone determines the SPIR-V. It does not for Shadertoy's dialect, which is preprocessed
  /// by other rules.
  bool decides_code = false;
};

/// Runs the preprocessor alone.
[[nodiscard]] Result<Expansion> expand_source(const std::filesystem::path& file, std::string bytes,
                                              const CompileOptions& options, Compilation& record);

/// The text as a file that compiles on its own: #version first, and paths in place of the labels.
[[nodiscard]] std::string with_paths(const Expansion& expansion);

/// The #define lines for a preamble. It refuses a define that would reach beyond its own line.
[[nodiscard]] Result<std::string> define_directives(std::span<const Define> defines);

}  // namespace kiln::glsl
