// Textures in the host's memory: read from files, or made up.
#pragma once

#include <kiln/compile_options.hpp>

#include "engine/media/picture_formats.hpp"

namespace kiln::media {

struct TextureDesc {
  /// One, or the six faces of a cube.
  std::vector<std::filesystem::path> files;
  /// The file is a 3D texture in Shadertoy's format.
  bool is_volume = false;
  bool srgb = false;
  bool flip = false;
  /// As DecodeOptions::linear.
  bool linear = false;
};

/// It asks for every file before it decodes any, and fails with the errors of all that cannot be read.
[[nodiscard]] Result<Texels> load_texture(const TextureDesc& desc, const FileReader& read);

/// RGBA bytes of grain over soft, tiling clouds of colour. The width must be a power of two.
[[nodiscard]] std::vector<std::uint8_t> noise_texture(std::array<std::uint32_t, 3> size);

}  // namespace kiln::media
