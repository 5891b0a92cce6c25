#pragma once

#include <cstdint>
#include <vector>

namespace kiln {

/// 8-bit RGBA, top row first.
struct Picture {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::vector<std::uint8_t> pixels;

  bool operator==(const Picture&) const = default;
};

}  // namespace kiln
