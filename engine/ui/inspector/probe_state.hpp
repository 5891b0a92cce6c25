#pragma once

#include <array>
#include <cstdint>

namespace kiln::inspector {

struct ProbeState {
  /// What was last probed, or typed: a pixel or an invocation, and a vertex with its instance.
  std::array<std::uint32_t, 3> place{};
  std::array<std::uint32_t, 3> vertex{};
  /// A probe has begun, and the code should scroll to its values when they come.
  bool seeks_values = false;
  /// It then stays where the user had it, if that file has any.
  bool was_code_open = false;
  /// The row that the list of fragments was last scrolled to, from 1.
  std::uint32_t listed_choice = 0;
};

}  // namespace kiln::inspector
