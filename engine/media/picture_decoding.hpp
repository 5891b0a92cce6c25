#pragma once

#include "engine/media/textures.hpp"

namespace kiln::scene {

/// One of the image's files, upright unless the image asks for `flip`. The diagnostics name no file.
[[nodiscard]] Result<Texels> decode_picture(const ImageSpec& image, std::string_view bytes);

}  // namespace kiln::scene
