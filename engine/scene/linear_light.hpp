// Which of a scene's numbers are linear light, and so must be encoded to look as they do in the picture.
#pragma once

#include "engine/scene/images.hpp"
#include "engine/scene/pass.hpp"

namespace kiln::scene {

/// Floats and sRGB formats are meant for it.
[[nodiscard]] bool holds_linear_light(const Format& format);

/// Whether the pass, which must be one of `passes`, or a later one encodes for a display.
[[nodiscard]] bool works_in_linear_light(std::span<const Pass> passes, const Pass& pass);

/// What is read from an sRGB format is linear, and so is a file of floats. Floats that passes draw are if a
/// later pass encodes: without that they reach the display as they are, as Shadertoy's buffers often do.
[[nodiscard]] bool holds_linear_light(std::span<const Pass> passes, std::string_view name,
                                      const ImageRequest& image);

}  // namespace kiln::scene
