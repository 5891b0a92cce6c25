// HLSL and Slang, through the dxc or slangc on the PATH. docs/hlsl.md is the manual.
#pragma once

#include "shadergen/frontends/draft.hpp"
#include "shadergen/frontends/hlsl/entry_points.hpp"

namespace kiln::hlsl {

/// One module with every entry point that the options leave. Notes in `record` the paths that it tries.
[[nodiscard]] Result<Draft> translate(const std::filesystem::path& file, const std::string& bytes,
                                      const CompileOptions& options, Compilation& record);

/// What `translate` would compile, without running a compiler.
[[nodiscard]] Result<std::vector<EntryPoint>> entry_points_in(const std::filesystem::path& file,
                                                              const CompileOptions& options);

}  // namespace kiln::hlsl
