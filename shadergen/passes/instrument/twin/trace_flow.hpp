#pragma once

#include "shadergen/passes/instrument/twin/constant_uses.hpp"
#include "shadergen/passes/instrument/twin/flow_graph.hpp"

namespace kiln::instrument {

/// Walks every entry point and each call that it makes. The graph is sealed. It may have edges that no run
/// follows, and lacks none that one does.
///
/// Fails with "instrument-unsupported" if the code is too large once its calls are inlined.
[[nodiscard]] Result<FlowGraph> trace_flow(const spirv::Index& index, std::span<const Number> numbers);

}  // namespace kiln::instrument
