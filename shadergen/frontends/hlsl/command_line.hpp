// The arguments of dxc and slangc.
#pragma once

#include "shadergen/frontends/hlsl/entry_points.hpp"
#include "shadergen/frontends/hlsl/workspace.hpp"

namespace kiln::hlsl {

/// "dxc" or "slangc", to be found on the PATH. Empty for GLSL.
[[nodiscard]] std::string compiler_for(SourceLanguage language);

/// Whether it is compiled only as part of a library, together with every other exported entry point.
[[nodiscard]] bool needs_library(SourceLanguage language, const EntryPoint& entry_point);

/// With no entry point, the command only checks the source.
[[nodiscard]] std::vector<std::string> command_line(SourceLanguage language, const EntryPoint* entry_point,
                                                    const CompileOptions& options, const Workspace& workspace,
                                                    const std::filesystem::path& output);

}  // namespace kiln::hlsl
