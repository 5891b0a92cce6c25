#include <algorithm>
#include <cstring>

#include <fmt/core.h>

#include "engine/media/codecs.hpp"

namespace kiln::media {

Result<void> StoredPicture::check_size(const DecodeOptions& options) const {
  if (std::max(columns, rows) <= max_texture_side &&
      texels() * texel_bytes * options.layers <= max_texture_bytes)
    return {};
  return fail(codes::scene_limit,
              fmt::format("the picture is {}x{}; a texture may have {} texels a side, and {} GiB in all",
                          columns, rows, max_texture_side, max_texture_bytes >> 30));
}

Texels StoredPicture::upright(const void* stored, const DecodeOptions& options) const {
  const auto [transposed, mirrored_x, mirrored_y] = orientation;
  const std::uint32_t width = transposed ? rows : columns;
  const std::uint32_t height = transposed ? columns : rows;
  std::vector<std::uint8_t> bytes(texels() * texel_bytes);
  // Texels that stay side by side are copied together.
  const std::size_t run = transposed || mirrored_x ? 1 : width;
  for (std::size_t y = 0; y < height; ++y) {
    const std::size_t row = mirrored_y != options.flip ? height - 1 - y : y;
    for (std::size_t x = 0; x < width; x += run) {
      const std::size_t column = mirrored_x ? width - 1 - x : x;
      const std::size_t from = transposed ? column * height + row : row * width + column;
      std::memcpy(&bytes[(y * width + x) * texel_bytes],
                  static_cast<const std::uint8_t*>(stored) + from * texel_bytes, run * texel_bytes);
    }
  }
  return {format, {width, height, 1}, std::move(bytes)};
}

}  // namespace kiln::media
