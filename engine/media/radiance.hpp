// Reads Radiance HDR pictures. stb_image knows one orientation and no exposure, and never returns from a
// file that ends early.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include <kiln/result.hpp>

#include "engine/media/orientation.hpp"

namespace kiln::scene {

struct RadianceHeader {
  /// As stored.
  std::uint32_t scanlines = 0;
  std::uint32_t scanline_length = 0;
  Orientation orientation;
  /// The stored values have been multiplied by this.
  double exposure = 1;
  /// The rest of the file.
  std::string_view pixels;
};

[[nodiscard]] inline bool is_radiance(std::string_view bytes) { return bytes.starts_with("#?"); }

/// These fail with "texture-unreadable", and name no file.
[[nodiscard]] Result<RadianceHeader> read_radiance_header(std::string_view bytes);
/// RGBA, in the stored order.
[[nodiscard]] Result<std::vector<float>> read_radiance_pixels(const RadianceHeader& header);

}  // namespace kiln::scene
