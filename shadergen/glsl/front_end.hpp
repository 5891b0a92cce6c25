// From the bytes of a GLSL or Shadertoy file to SPIR-V that has yet to be legalized.
#pragma once

#include <filesystem>
#include <span>
#include <string>

#include <kiln/compile.hpp>

#include "shadergen/glsl/glslang.hpp"

namespace kiln::glsl {

/// Adds the includes that it reads, or misses, to `record`.
[[nodiscard]] Result<Translation> compile_source(const std::filesystem::path& file, std::string bytes,
                                                 const CompileOptions& options, Compilation& record);

/// The #define lines for a preamble. It refuses a define that would reach beyond its own line.
[[nodiscard]] Result<std::string> define_directives(std::span<const Define> defines);

}  // namespace kiln::glsl
