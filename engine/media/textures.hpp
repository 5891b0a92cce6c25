// Texels on the host: decoded from files, or made up for a binding that has no image.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "shadergen/project/description.hpp"

namespace kiln::scene {

struct Texels {
  std::string_view format;
  std::array<std::uint32_t, 3> size{};
  /// Tightly packed, top row first, layer after layer.
  std::vector<std::uint8_t> bytes;
  bool is_stand_in = false;
};

/// Reads the image's files: PNG, JPEG, Radiance HDR, or a Shadertoy volume.
[[nodiscard]] Result<Texels> decode_texture(const ImageSpec& image, const FileReader& read);

/// Of a stand-in for a texture. A cube has six layers of it.
[[nodiscard]] std::array<std::uint32_t, 3> stand_in_size(ImageKind kind);

/// Four bytes a texel: grain over soft, tiling clouds of colour.
[[nodiscard]] std::vector<std::uint8_t> stand_in_pattern(std::array<std::uint32_t, 3> size);

}  // namespace kiln::scene
