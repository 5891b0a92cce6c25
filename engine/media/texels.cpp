// The shapes of decoded textures, and the values of their texels.
#include <algorithm>
#include <cstring>
#include <limits>

#include <kiln/detail/srgb.hpp>

#include "engine/media/codecs.hpp"
#include "shadergen/base/float16.hpp"

namespace kiln::media {
namespace {

float decode_srgb(double coded) { return static_cast<float>(detail::decode_srgb(coded)); }

template <class Stored>
Stored load_channel(const std::uint8_t* bytes) {
  Stored value{};
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

template <class Stored>
float read_number(const std::uint8_t* bytes) {
  return static_cast<float>(load_channel<Stored>(bytes));
}

template <class Stored>
float read_normalized(const std::uint8_t* bytes) {
  return std::max(read_number<Stored>(bytes) / std::numeric_limits<Stored>::max(), -1.0F);
}

float read_half(const std::uint8_t* bytes) {
  return static_cast<float>(from_float16(load_channel<std::uint16_t>(bytes)));
}

struct ChannelReader {
  std::string_view suffix;
  float (*read)(const std::uint8_t* bytes);
};

constexpr auto channel_readers = std::to_array<ChannelReader>({{"8", read_normalized<std::uint8_t>},
                                                               {"8_srgb", read_normalized<std::uint8_t>},
                                                               {"8_snorm", read_normalized<std::int8_t>},
                                                               {"8ui", read_number<std::uint8_t>},
                                                               {"8i", read_number<std::int8_t>},
                                                               {"16", read_normalized<std::uint16_t>},
                                                               {"16_snorm", read_normalized<std::int16_t>},
                                                               {"16ui", read_number<std::uint16_t>},
                                                               {"16i", read_number<std::int16_t>},
                                                               {"16f", read_half},
                                                               {"32ui", read_number<std::uint32_t>},
                                                               {"32i", read_number<std::int32_t>},
                                                               {"32f", read_number<float>}});

}  // namespace

std::uint32_t TextureShape::faces() const {
  return kind == project::ImageKind::cube || kind == project::ImageKind::cube_array ? 6 : 1;
}

std::array<std::uint32_t, 3> TextureShape::size_of_level(std::uint32_t level) const {
  return {std::max(size[0] >> level, 1U), std::max(size[1] >> level, 1U), std::max(size[2] >> level, 1U)};
}

std::uint64_t TextureShape::texels_in_level(std::uint32_t level) const {
  const auto [width, height, depth] = size_of_level(level);
  return std::uint64_t{width} * height * depth * layers * faces();
}

const project::Format& texel_format(std::string_view name) {
  return *std::ranges::find(project::formats, name, &project::Format::name);
}

std::vector<float> srgb_to_linear(std::span<const std::uint16_t> levels) {
  constexpr int brightest = 0xFFFF;
  static const std::vector<float> curve = [] {
    std::vector<float> values(brightest + 1);
    for (int level = 0; level <= brightest; ++level)
      values[level] = decode_srgb(static_cast<double>(level) / brightest);
    return values;
  }();
  std::vector<float> linear(levels.size());
  for (std::size_t at = 0; at < levels.size(); ++at)
    linear[at] = at % 4 == 3 ? static_cast<float>(levels[at]) / brightest : curve[levels[at]];
  return linear;
}

std::vector<float> rgba_floats(const Texels& texels) {
  const std::size_t channels = texels.format.find_first_not_of("rgba");
  const std::size_t channel_bytes = texel_format(texels.format).texel_bytes / channels;
  const auto read =
      std::ranges::find(channel_readers, texels.format.substr(channels), &ChannelReader::suffix)->read;
  const bool srgb = texels.format.ends_with("srgb");
  std::vector<float> values(std::size_t{4} * texels.size[0] * texels.size[1]);
  const std::uint8_t* stored = texels.bytes.data();
  for (std::size_t texel = 0; texel < values.size(); texel += 4) {
    values[texel + 3] = 1;
    for (std::size_t channel = 0; channel < channels; ++channel, stored += channel_bytes)
      values[texel + channel] = srgb && channel < 3 ? decode_srgb(read(stored)) : read(stored);
  }
  return values;
}

}  // namespace kiln::media
