// How the compiler's flags meet a kiln.toml.
#pragma once

#include "shadergen/project/sources.hpp"

namespace kiln::cli {

/// Leaves out the target and -O unless they were given, since their defaults must not override a [bake]
/// table.
[[nodiscard]] project::Overrides overrides_of(const CompileOptions& options,
                                              std::span<const std::string> command_line);

}  // namespace kiln::cli
