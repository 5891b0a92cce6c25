#include "engine/media/picture_decoding.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <memory>
#include <span>

#include <fmt/core.h>
#include <stb_image.h>

#include "engine/media/radiance.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/project/formats.hpp"

namespace kiln::scene {
namespace {

constexpr std::size_t max_texture_bytes = std::size_t{1} << 30;

/// How a file's texels lie once they are decoded.
struct StoredPicture {
  std::string_view format;
  std::uint32_t columns = 0;
  std::uint32_t rows = 0;
  Orientation orientation;

  [[nodiscard]] std::size_t texel_bytes() const { return find_named(formats, format)->texel_bytes; }
  [[nodiscard]] std::size_t texels() const { return std::size_t{columns} * rows; }
};

Result<void> check_texture_size(const StoredPicture& picture, const ImageSpec& image) {
  if (std::max(picture.columns, picture.rows) <= max_image_side &&
      picture.texels() * picture.texel_bytes() * image.files.size() <= max_texture_bytes) {
    return {};
  }
  return fail("scene-limit",
              fmt::format("the picture is {}x{}; a texture may have {} texels a side, and {} GiB in all",
                          picture.columns, picture.rows, max_image_side, max_texture_bytes >> 30));
}

Texels upright_texels(StoredPicture picture, const void* stored, const ImageSpec& image) {
  if (picture.orientation.transposed) std::swap(picture.columns, picture.rows);
  picture.orientation.mirrored_y ^= image.flip;
  return {picture.format,
          {picture.columns, picture.rows, 1},
          make_upright(stored, picture.orientation, picture.columns, picture.rows, picture.texel_bytes())};
}

Result<Texels> decode_radiance(const ImageSpec& image, std::string_view bytes) {
  KILN_TRY(const RadianceHeader header, read_radiance_header(bytes));
  const StoredPicture picture{"rgba32f", header.scanline_length, header.scanlines, header.orientation};
  KILN_CHECK(check_texture_size(picture, image));
  KILN_TRY(const std::vector<float> colours, read_radiance_pixels(header));
  return upright_texels(picture, colours.data(), image);
}

using StbTexels = std::unique_ptr<void, decltype(&stbi_image_free)>;

const stbi_uc* stb_bytes(std::string_view bytes) { return reinterpret_cast<const stbi_uc*>(bytes.data()); }

/// Null unless it decodes to the size that is expected.
StbTexels load_with_stb(std::string_view bytes, const StoredPicture& picture, bool deep) {
  const int length = static_cast<int>(bytes.size());
  int width = 0;
  int height = 0;
  StbTexels texels(deep ? static_cast<void*>(
                              stbi_load_16_from_memory(stb_bytes(bytes), length, &width, &height, nullptr, 4))
                        : stbi_load_from_memory(stb_bytes(bytes), length, &width, &height, nullptr, 4),
                   stbi_image_free);
  if (std::cmp_not_equal(width, picture.columns) || std::cmp_not_equal(height, picture.rows)) texels.reset();
  return texels;
}

bool is_jpeg(std::string_view bytes) { return bytes.starts_with("\xFF\xD8"); }

/// Null if the file is damaged or cut short.
StbTexels load_whole(std::string_view bytes, const StoredPicture& picture, bool deep) {
  // stb wants the end marks of these two, but does not look for the checksum that follows PNG's.
  const bool is_png = bytes.starts_with("\x89PNG");
  if (is_png && bytes.rfind("IEND") > bytes.size() - 8) return {nullptr, stbi_image_free};
  if (is_png || is_jpeg(bytes)) return load_with_stb(bytes, picture, deep);

  // In BMP, TGA and the rest it reads on past the end. A whole picture does not depend on what lies there.
  constexpr std::size_t padding = 4096;
  StbTexels texels = load_with_stb(std::string(bytes).append(padding, '\0'), picture, deep);
  const StbTexels again = load_with_stb(std::string(bytes).append(padding, '\xFF'), picture, deep);
  if (texels && (!again || std::memcmp(texels.get(), again.get(), picture.texels() * (deep ? 8 : 4)) != 0))
    texels.reset();
  return texels;
}

/// No device has a 16-bit sRGB format, and 16 linear bits would lose the darkest steps.
std::vector<float> srgb_to_linear(std::span<const std::uint16_t> levels) {
  constexpr int brightest = 0xFFFF;
  std::vector<float> curve(brightest + 1);
  for (int level = 0; level <= brightest; ++level) {
    const double coded = static_cast<double>(level) / brightest;
    curve[level] =
        static_cast<float>(coded <= 0.04045 ? coded / 12.92 : std::pow((coded + 0.055) / 1.055, 2.4));
  }
  std::vector<float> linear(levels.size());
  for (std::size_t at = 0; at < levels.size(); ++at)
    linear[at] = at % 4 == 3 ? static_cast<float>(levels[at]) / brightest : curve[levels[at]];
  return linear;
}

}  // namespace

Result<Texels> decode_picture(const ImageSpec& image, std::string_view bytes) {
  if (is_radiance(bytes)) return decode_radiance(image, bytes);
  const int length = static_cast<int>(bytes.size());
  int width = 0;
  int height = 0;
  if (stbi_info_from_memory(stb_bytes(bytes), length, &width, &height, nullptr) == 0)
    return fail("texture-unreadable", "it is not a PNG, JPEG or Radiance HDR picture");
  const bool deep = stbi_is_16_bit_from_memory(stb_bytes(bytes), length) != 0;
  const std::string_view srgb_format = deep ? "rgba32f" : "rgba8_srgb";
  const std::string_view plain_format = deep ? "rgba16" : "rgba8";
  // A BMP that is stored from the top has a negative height.
  const StoredPicture picture{image.srgb ? srgb_format : plain_format, static_cast<std::uint32_t>(width),
                              static_cast<std::uint32_t>(std::abs(std::int64_t{height})),
                              is_jpeg(bytes) ? exif_orientation(bytes) : Orientation{}};
  KILN_CHECK(check_texture_size(picture, image));
  const StbTexels texels = load_whole(bytes, picture, deep);
  if (!texels || picture.texels() == 0)
    return fail("texture-unreadable", "the picture is damaged or cut short");
  if (!deep || !image.srgb) return upright_texels(picture, texels.get(), image);
  const std::span levels(static_cast<const std::uint16_t*>(texels.get()), 4 * picture.texels());
  return upright_texels(picture, srgb_to_linear(levels).data(), image);
}

}  // namespace kiln::scene
