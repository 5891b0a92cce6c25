#pragma once

#include "shadergen/passes/instrument/probe.hpp"

namespace kiln::instrument {

/// Turns the calls `mark(site, x, y, z, w)` of an entry point into code that writes a log, and fills in the
/// rest of the map around its sites.
[[nodiscard]] Result<void> log_marked_values(spirv::Module& module, const Reflection& entry,
                                             const ProbeOptions& options, spirv::Id mark, ProbeMap& map);

}  // namespace kiln::instrument
