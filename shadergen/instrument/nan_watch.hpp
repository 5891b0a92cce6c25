// Finds where NaNs come from.
#pragma once

#include <kiln/detail/findings.hpp>

#include "shadergen/instrument/tracing.hpp"

namespace kiln::instrument {

/// Makes each invocation of a valid module remember its first NaN, and report that if it writes any NaN to an
/// output, an image or a buffer. Such a colour becomes magenta. It writes to `report_binding` of `set`, and
/// must be legalized afterwards.
[[nodiscard]] Result<std::vector<Site>> watch_for_nans(spirv::Module& module, const Reflection& entry,
                                                       std::uint32_t set);

/// One for each line.
[[nodiscard]] std::vector<kiln::detail::NanSource> read_nans(std::span<const Site> sites,
                                                             std::span<const std::uint32_t> words);

}  // namespace kiln::instrument
