// From a file to a Shader. Any number of threads may compile at once.
#pragma once

#include <kiln/compile_options.hpp>

namespace kiln {

/// Compiles GLSL (the extension gives the stage), a Shadertoy shader or a graph, or loads and repairs SPIR-V.
[[nodiscard]] Compilation compile(const std::filesystem::path& file, const CompileOptions& options = {});

}  // namespace kiln
