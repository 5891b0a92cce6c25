// Pictures as the bytes of files.
#pragma once

#include <string>
#include <string_view>

#include <kiln/app.hpp>

#include "engine/scene/readback.hpp"

namespace kiln::scene {

[[nodiscard]] Result<std::string> encode_png(const Picture& picture);

/// OpenEXR: four channels of 32-bit floats, uncompressed, and exactly as they were drawn.
[[nodiscard]] std::string encode_exr(const ImageCopy& image);

/// Radiance: no alpha, and what is negative or not a number becomes 0.
[[nodiscard]] std::string encode_hdr(const ImageCopy& image);

}  // namespace kiln::scene
