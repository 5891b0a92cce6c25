#include "engine/media/textures.hpp"

#include <cmath>
#include <numbers>

#include <kiln/utf8_path.hpp>

#include "engine/media/codecs.hpp"

namespace kiln::media {
namespace {

float grain(std::uint32_t seed) {
  for (int round = 0; round < 2; ++round) seed = (seed ^ seed >> 15) * 0x2C1B3C6DU + 0x9E3779B9U;
  return static_cast<float>(seed >> 24) / 255;
}

Texels join_faces(std::span<const Texels> faces) {
  const Texels& first = faces.front();
  Texels cube{first.format, first.size, {}, project::ImageKind::cube, 1, first.levels};
  cube.bytes.reserve(faces.size() * first.bytes.size());
  std::size_t start = 0;
  for (std::uint32_t level = 0; level < cube.levels; ++level) {
    const std::size_t end =
        start + first.shape().texels_in_level(level) * texel_format(cube.format).texel_bytes;
    for (const Texels& face : faces)
      cube.bytes.insert(cube.bytes.end(), face.bytes.data() + start, face.bytes.data() + end);
    start = end;
  }
  return cube;
}

}  // namespace

Result<Texels> load_texture(const TextureDesc& desc, const FileReader& read) {
  std::vector<std::string> files;
  Diagnostics errors;
  for (const std::filesystem::path& file : desc.files) {
    Result<std::string> bytes = read(file);
    if (bytes) files.push_back(std::move(*bytes));
    if (!bytes) errors.push_back(bytes.error().front());
  }
  if (!errors.empty()) return tl::unexpected(std::move(errors));

  const auto decode = [&](std::size_t at) {
    Result<Texels> texels =
        desc.is_volume
            ? decode_toy_volume(files[at])
            : decode_picture(
                  files[at],
                  {.srgb = desc.srgb, .linear = desc.linear, .flip = desc.flip, .layers = files.size()});
    if (!texels) blame(texels.error(), to_utf8(desc.files[at]));
    return texels;
  };
  if (files.size() == 1) return decode(0);
  std::vector<Texels> faces;
  for (std::size_t at = 0; at < files.size(); ++at) {
    KILN_TRY(faces.emplace_back(), decode(at));
    const Texels& face = faces.back();
    if (face.kind != project::ImageKind::flat || face.size[0] != face.size[1] || face.size != faces[0].size ||
        face.format != faces[0].format || face.levels != faces[0].levels) {
      return fail(codes::texture_unreadable,
                  "the faces of a cube must be squares of one size and bit depth, with the same mipmaps",
                  to_utf8(desc.files[at]));
    }
  }
  return join_faces(faces);
}

std::vector<std::uint8_t> noise_texture(std::array<std::uint32_t, 3> size) {
  const std::uint32_t side = size[0];
  std::vector<float> waves(side);
  for (std::uint32_t at = 0; at < side; ++at)
    waves[at] = std::sin(2 * std::numbers::pi_v<float> * static_cast<float>(at) / static_cast<float>(side));
  // The sides are powers of two, so masking wraps.
  const auto wave = [&](std::uint32_t at) { return waves[at & (side - 1)]; };
  const auto value = [&](std::uint32_t x, std::uint32_t y, std::uint32_t z, std::uint32_t seed) {
    const float cloud =
        wave(x + 2 * y + z + 40 * seed) * wave(2 * x - y + 70 * seed) + wave(3 * x + 4 * y - z) / 2;
    const std::uint32_t texel = ((z * side + (y & (side - 1))) * side + (x & (side - 1))) * 2 + seed;
    return static_cast<std::uint8_t>(255 * (0.225F + 0.15F * cloud + 0.55F * grain(texel)));
  };

  std::vector<std::uint8_t> bytes(std::size_t{4} * size[0] * size[1] * size[2]);
  std::uint8_t* out = bytes.data();
  for (std::uint32_t z = 0; z < size[2]; ++z) {
    for (std::uint32_t y = 0; y < size[1]; ++y) {
      for (std::uint32_t x = 0; x < side; ++x) {
        // Shaders rely on Shadertoy's noise repeating red in green, and blue in alpha, at this offset.
        for (const std::uint32_t seed : {0, 1}) {
          *out++ = value(x, y, z, seed);
          *out++ = value(x - 37, y - 17, z, seed);
        }
      }
    }
  }
  return bytes;
}

}  // namespace kiln::media
