// Finds the loops that plainly end soon. Giving one of those another exit would only stop the driver
// unrolling it.
#pragma once

#include "shadergen/passes/instrument/loops.hpp"

namespace kiln::instrument {

/// The headers of those that count a variable between constants, and that make at most `most` iterations with
/// all that they hold and call. Any other loop is taken to run once, as it does when its budget is spent.
[[nodiscard]] std::unordered_set<spirv::Id> find_short_loops(const spirv::Index& index,
                                                             std::span<const Loop> loops, std::uint32_t most);

}  // namespace kiln::instrument
