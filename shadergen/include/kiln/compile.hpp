// From a file to a Shader. Any number of threads may compile at once.
#pragma once

#include <kiln/compile_options.hpp>

namespace kiln {

/// Compiles GLSL (the extension gives the stage), a Shadertoy shader or a graph, or loads and repairs SPIR-V.
/// For HLSL and Slang it runs the dxc or slangc on the PATH.
[[nodiscard]] Compilation compile(const std::filesystem::path& file, const CompileOptions& options = {});

}  // namespace kiln
