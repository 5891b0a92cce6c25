#include "engine/media/stored_texture.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include <fmt/core.h>

namespace kiln::media {
namespace {

/// Turns the texels that a coding gives into one of the formats of scenes.
class TexelConverter {
 public:
  TexelConverter(const StoredTexture& texture, const DecodeOptions& options)
      : type_(texture.coding.type), channels_(texture.coding.channels) {
    constexpr std::string_view names = "rgba";
    for (std::size_t at = 0; at < swizzle_.size(); ++at) {
      const std::size_t channel = names.find(texture.swizzle[at]);
      swizzle_[at] = channel < 4 ? texture.coding.swizzle[channel] : texture.swizzle[at];
    }
    srgb_ = (options.srgb || (texture.coding.srgb && !options.linear)) &&
            (type_.suffix == "8" || type_.suffix == "16");
    // Scenes have no format of three channels, and sRGB only with four.
    rearranges_ = !std::ranges::equal(swizzle_, names) || channels_ == 3 || (srgb_ && channels_ < 4);
  }

  [[nodiscard]] const project::Format& format() const {
    if (srgb_) return texel_format(type_.bytes == 1 ? "rgba8_srgb" : "rgba32f");
    return texel_format(std::string("rgba", rearranges_ ? 4 : channels_).append(type_.suffix));
  }

  [[nodiscard]] std::vector<std::uint8_t> convert(std::vector<std::uint8_t> texels) const {
    if (rearranges_) texels = rearranged(texels);
    if (!srgb_ || type_.bytes == 1) return texels;
    const std::vector<float> linear =
        srgb_to_linear({reinterpret_cast<const std::uint16_t*>(texels.data()), texels.size() / 2});
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(linear.data());
    return {bytes, bytes + sizeof(float) * linear.size()};
  }

 private:
  [[nodiscard]] std::vector<std::uint8_t> rearranged(const std::vector<std::uint8_t>& texels) const {
    const std::size_t width = type_.bytes;
    const std::size_t count = texels.size() / (width * channels_);
    std::vector<std::uint8_t> rgba(4 * width * count);
    for (std::size_t to = 0; to < swizzle_.size(); ++to) {
      const std::size_t from = std::string_view("rgba").find(swizzle_[to]);
      const std::uint32_t constant = swizzle_[to] == '1' || swizzle_[to] == 'a' ? type_.one : 0;
      for (std::size_t texel = 0; texel < count; ++texel) {
        const void* source = &constant;
        if (from < channels_) source = &texels[(channels_ * texel + from) * width];
        std::memcpy(&rgba[(4 * texel + to) * width], source, width);
      }
    }
    return rgba;
  }

  ChannelType type_;
  std::size_t channels_;
  std::array<char, 4> swizzle_{};
  bool srgb_ = false;
  bool rearranges_ = false;
};

std::uint64_t texels_in_all_levels(const TextureShape& shape) {
  std::uint64_t texels = 0;
  for (std::uint32_t level = 0; level < shape.levels; ++level) texels += shape.texels_in_level(level);
  return texels;
}

}  // namespace

Result<void> StoredTexture::check(const DecodeOptions& options) const {
  const auto [width, height, depth] = shape.size;
  const auto [shortest, longest] = std::ranges::minmax(shape.size);
  if (shortest == 0 || shape.layers == 0 || std::cmp_greater(shape.levels, std::bit_width(longest)))
    return damaged_picture();
  if (shape.faces() == 6 && width != height)
    return fail(codes::texture_unreadable, "the faces of a cube must be squares");
  const std::uint64_t pictures = std::uint64_t{shape.layers} * shape.faces();
  if (longest <= max_texture_side && pictures <= max_texture_layers &&
      texels_in_all_levels(shape) * TexelConverter(*this, options).format().texel_bytes <=
          max_texture_bytes / options.layers) {
    return {};
  }
  return fail(codes::scene_limit,
              fmt::format("the texture is {}x{}x{}; one may have {} texels a side, {} layers, and {} GiB in "
                          "all once it is decompressed",
                          width, height, depth * pictures, max_texture_side, max_texture_layers,
                          max_texture_bytes >> 30));
}

std::uint64_t StoredTexture::stored_bytes(std::uint32_t level) const {
  const auto [width, height, depth] = shape.size_of_level(level);
  return coding.stored_bytes(width, height) * depth;
}

Result<Texels> StoredTexture::decode(const Fetch& fetch, const DecodeOptions& options) const {
  const TexelConverter converter(*this, options);
  const project::Format& format = converter.format();
  Texels texels{format.name, shape.size, {}, shape.kind, shape.layers, shape.levels};
  texels.bytes.reserve(texels_in_all_levels(shape) * format.texel_bytes);
  for (std::uint32_t level = 0; level < shape.levels; ++level) {
    const auto [width, height, depth] = shape.size_of_level(level);
    const std::size_t slice_bytes = coding.stored_bytes(width, height);
    const std::size_t row_bytes = std::size_t{width} * format.texel_bytes;
    for (std::uint32_t picture = 0; picture < shape.layers * shape.faces(); ++picture) {
      KILN_TRY(const std::string_view stored, fetch(level, picture));
      for (std::size_t z = 0; z < depth; ++z) {
        const std::vector<std::uint8_t> slice =
            converter.convert(coding.decode(stored.substr(z * slice_bytes, slice_bytes), width, height));
        for (std::size_t y = 0; y < height; ++y) {
          const std::uint8_t* row =
              &slice[(bottom_row_first != options.flip ? height - 1 - y : y) * row_bytes];
          texels.bytes.insert(texels.bytes.end(), row, row + row_bytes);
        }
      }
    }
  }
  return texels;
}

}  // namespace kiln::media
