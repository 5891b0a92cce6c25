#include "engine/media/picture_files.hpp"

#include <algorithm>
#include <limits>

#include <stb_image_write.h>

#include "shadergen/base/error.hpp"

namespace kiln::scene {
namespace {

void append_encoded(void* file, void* bytes, int size) {
  static_cast<std::string*>(file)->append(static_cast<const char*>(bytes), size);
}

/// OpenEXR is little-endian, as Kiln's hosts are.
template <class... Numbers>
std::string packed(Numbers... numbers) {
  std::string bytes;
  (bytes.append(reinterpret_cast<const char*>(&numbers), sizeof numbers), ...);
  return bytes;
}

std::string exr_header(std::uint32_t width, std::uint32_t height) {
  constexpr int magic = 20000630;
  constexpr int version = 2;
  constexpr int float_channel = 2;
  std::string header = packed(magic, version);
  const auto attribute = [&](const std::string& name, const std::string& type, const std::string& value) {
    header += name + '\0' + type + '\0' + packed(static_cast<int>(value.size())) + value;
  };
  std::string channels;
  for (const char name : {'A', 'B', 'G', 'R'}) channels += packed(name, '\0', float_channel, 0, 1, 1);
  attribute("channels", "chlist", channels + '\0');
  attribute("compression", "compression", packed('\0'));
  attribute("dataWindow", "box2i", packed(0, 0, width - 1, height - 1));
  attribute("displayWindow", "box2i", packed(0, 0, width - 1, height - 1));
  attribute("lineOrder", "lineOrder", packed('\0'));
  attribute("pixelAspectRatio", "float", packed(1.0F));
  attribute("screenWindowCenter", "v2f", packed(0.0F, 0.0F));
  attribute("screenWindowWidth", "float", packed(1.0F));
  return header + '\0';
}

}  // namespace

Result<std::string> encode_png(const Picture& picture) {
  // stb counts bytes in an int, and needs room to grow.
  const std::uint64_t pixels = std::uint64_t{picture.width} * picture.height;
  if (pixels == 0 || pixels > std::numeric_limits<int>::max() / 7 || picture.pixels.size() != 4 * pixels)
    return fail("picture-size", "the picture is empty, too large for a PNG, or not 4 bytes a pixel");
  std::string png;
  if (stbi_write_png_to_func(append_encoded, &png, static_cast<int>(picture.width),
                             static_cast<int>(picture.height), 4, picture.pixels.data(), 0) == 0) {
    return fail("file-unwritable", "there is not enough memory to encode it");
  }
  return png;
}

std::string encode_exr(const FloatPicture& image) {
  std::string file = exr_header(image.width, image.height);
  const std::uint32_t row_bytes = 16 * image.width;
  const std::uint64_t first_row = file.size() + std::uint64_t{8} * image.height;
  for (std::uint64_t y = 0; y < image.height; ++y) file += packed(first_row + y * (8 + row_bytes));
  std::vector<float> planes(std::size_t{4} * image.width);
  for (std::uint32_t y = 0; y < image.height; ++y) {
    for (std::uint32_t x = 0; x < image.width; ++x) {
      const std::array<double, 4> texel = image.at(x, y);
      for (std::size_t channel = 0; channel < texel.size(); ++channel)
        planes[(3 - channel) * image.width + x] = static_cast<float>(texel[channel]);
    }
    file.append(packed(y, row_bytes)).append(reinterpret_cast<const char*>(planes.data()), row_bytes);
  }
  return file;
}

std::string encode_hdr(const FloatPicture& image) {
  constexpr double brightest = 1e38;
  std::vector<float> colours;
  for (std::uint32_t y = 0; y < image.height; ++y) {
    for (std::uint32_t x = 0; x < image.width; ++x) {
      const auto [red, green, blue, alpha] = image.at(x, y);
      for (const double light : {red, green, blue})
        colours.push_back(light > 0 ? static_cast<float>(std::min(light, brightest)) : 0);
    }
  }
  std::string file;
  stbi_write_hdr_to_func(append_encoded, &file, static_cast<int>(image.width), static_cast<int>(image.height),
                         3, colours.data());
  return file;
}

}  // namespace kiln::scene
