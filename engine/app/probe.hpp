// The inspector's probe and NaN watch, with no window.
#pragma once

#include <vector>

#include <kiln/app.hpp>

namespace kiln::app {

struct ProbeRequest {
  /// A pixel from the top left of what the pass draws, a compute pass's invocation, or a vertex and its
  /// instance. One more number chooses among the invocations there, from 1. Those that are missing are 0.
  std::vector<std::uint32_t> place;
  bool is_vertex = false;
  /// Empty for the last pass.
  std::string pass;
};

/// Draws the frames, and says what each line computed in the last, and where its NaNs came from.
[[nodiscard]] Result<std::string> probe(const AppDesc& desc, const RenderOptions& options,
                                        const ProbeRequest& request);

}  // namespace kiln::app
