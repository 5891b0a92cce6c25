// Pictures as the bytes of files.
#pragma once

#include <array>
#include <functional>
#include <string>

#include <kiln/app.hpp>

namespace kiln::scene {

struct FloatPicture {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  /// RGBA, from the top left.
  std::function<std::array<double, 4>(std::uint32_t x, std::uint32_t y)> at;
};

[[nodiscard]] Result<std::string> encode_png(const Picture& picture);

/// OpenEXR: four channels of 32-bit floats, uncompressed, and exactly as they were drawn.
[[nodiscard]] std::string encode_exr(const FloatPicture& image);

/// Radiance: no alpha, and what is negative or not a number becomes 0.
[[nodiscard]] std::string encode_hdr(const FloatPicture& image);

}  // namespace kiln::scene
