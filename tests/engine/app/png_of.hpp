#pragma once

#include "engine/media/png.hpp"
#include "tests/engine/scene/viewer.hpp"

namespace kiln::test {

/// The bytes of a file whose picture is one row.
inline std::string png_of(const std::vector<Rgba>& row) {
  Picture picture{static_cast<std::uint32_t>(row.size()), 1};
  for (const Rgba& pixel : row) picture.pixels.insert(picture.pixels.end(), pixel.begin(), pixel.end());
  return must(media::encode_png(picture));
}

}  // namespace kiln::test
