// Files that store a picture turned or mirrored.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace kiln::scene {

/// What makes stored rows upright: first they may become columns, and then the result may be mirrored.
struct Orientation {
  bool transposed = false;
  bool mirrored_x = false;
  bool mirrored_y = false;
};

/// From a JPEG's EXIF data. Upright if it has none.
[[nodiscard]] Orientation exif_orientation(std::string_view jpeg);

/// `width` and `height` are the upright picture's.
[[nodiscard]] std::vector<std::uint8_t> make_upright(const void* stored, Orientation orientation,
                                                     std::size_t width, std::size_t height,
                                                     std::size_t texel_bytes);

}  // namespace kiln::scene
