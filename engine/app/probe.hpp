// The inspector's probe and NaN watch, with no window.
#pragma once

#include <array>

#include <kiln/app.hpp>

namespace kiln::app {

struct ProbeRequest {
  /// A pixel from the top left of what the pass draws, or a compute pass's invocation.
  std::array<std::uint32_t, 3> place{};
  /// Empty for the last pass.
  std::string pass;
};

/// Draws the frames, and says what each line computed in the last, and where its NaNs came from.
[[nodiscard]] Result<std::string> probe(const AppDesc& desc, const RenderOptions& options,
                                        const ProbeRequest& request);

}  // namespace kiln::app
