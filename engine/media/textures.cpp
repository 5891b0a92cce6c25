#include "engine/media/textures.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numbers>

#include <fmt/core.h>

#include "engine/media/picture_decoding.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/project/formats.hpp"

namespace kiln::scene {
namespace {

Result<Texels> decode_volume(const std::filesystem::path& file, const std::string& bytes) {
  struct Header {
    std::array<char, 4> signature;
    std::array<std::uint32_t, 3> size;
    std::uint8_t channels;
    std::uint8_t layout;
    /// 0 for bytes, 10 for floats.
    std::uint16_t type;
  } header{};
  std::memcpy(&header, bytes.data(), std::min(sizeof header, bytes.size()));
  const std::string_view stem = header.channels == 1   ? "r"
                                : header.channels == 2 ? "rg"
                                : header.channels == 4 ? "rgba"
                                                       : "";
  const Format* format = find_named(formats, fmt::format("{}{}", stem,
                                                         header.type == 0    ? "8"
                                                         : header.type == 10 ? "32f"
                                                                             : ""));
  const auto [least, most] = std::ranges::minmax(header.size);
  if (!bytes.starts_with("BIN") || format == nullptr || least == 0 || most > max_image_side)
    return fail("texture-unreadable", "it is not a Shadertoy volume of 1, 2 or 4 channels", file.string());
  const std::uint64_t length =
      std::uint64_t{format->texel_bytes} * header.size[0] * header.size[1] * header.size[2];
  if (bytes.size() < sizeof header + length)
    return fail("texture-unreadable", "the volume is cut short", file.string());
  const char* start = bytes.data() + sizeof header;
  return Texels{format->name, header.size, {start, start + length}};
}

Result<Texels> decode_file(const std::filesystem::path& file, const ImageSpec& image,
                           const std::string& bytes) {
  Result<Texels> texels = decode_picture(image, bytes);
  if (!texels) blame(texels.error(), file.string());
  return texels;
}

float grain(std::uint32_t seed) {
  for (int round = 0; round < 2; ++round) seed = (seed ^ seed >> 15) * 0x2C1B3C6DU + 0x9E3779B9U;
  return static_cast<float>(seed >> 24) / 255;
}

}  // namespace

Result<Texels> decode_texture(const ImageSpec& image, const FileReader& read) {
  std::vector<std::string> files;
  for (const std::filesystem::path& file : image.files) {
    Result<std::string> bytes = read(file);
    if (bytes) files.push_back(std::move(*bytes));
    if (!bytes && !(image.optional && bytes.error().front().code == "file-missing")) return errors_of(bytes);
  }
  if (files.size() < image.files.size()) {
    const auto [width, height, depth] = stand_in_size(image.kind);
    const std::uint32_t layers = image.kind == ImageKind::cube ? 6 : depth;
    return Texels{"rgba8", {width, height, depth}, stand_in_pattern({width, height, layers}), true};
  }
  if (image.kind == ImageKind::volume) return decode_volume(image.files[0], files[0]);

  KILN_TRY(Texels texels, decode_file(image.files[0], image, files[0]));
  for (std::size_t at = 1; at < image.files.size(); ++at) {
    KILN_TRY(const Texels face, decode_file(image.files[at], image, files[at]));
    if (face.format != texels.format || face.size != texels.size || face.size[0] != face.size[1]) {
      return fail("texture-unreadable", "the faces of a cube must be squares of one size and bit depth",
                  image.files[at].string());
    }
    texels.bytes.insert(texels.bytes.end(), face.bytes.begin(), face.bytes.end());
  }
  return texels;
}

std::array<std::uint32_t, 3> stand_in_size(ImageKind kind) {
  if (kind == ImageKind::volume) return {32, 32, 32};
  const std::uint32_t side = kind == ImageKind::cube ? 64 : 256;
  return {side, side, 1};
}

std::vector<std::uint8_t> stand_in_pattern(std::array<std::uint32_t, 3> size) {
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

}  // namespace kiln::scene
