// BC1 to BC5, which are also called S3TC and RGTC: two endpoints, and for each texel a point between them.
#include <algorithm>
#include <array>
#include <cstring>

#include "engine/media/block_compression.hpp"

namespace kiln::media {
namespace {

constexpr std::size_t texels_in_block = 16;

std::uint64_t little_endian(const std::uint8_t* bytes, std::size_t count) {
  std::uint64_t value = 0;
  std::memcpy(&value, bytes, count);
  return value;
}

/// The nearest integer to the point that is `step` of `steps` along the way.
std::uint8_t step_between(int first, int second, int step, int steps) {
  const int sum = first * (steps - step) + second * step;
  return static_cast<std::uint8_t>((sum + (sum < 0 ? -steps : steps) / 2) / steps);
}

std::array<std::uint8_t, 4> from_rgb565(std::uint64_t colour) {
  const auto widen = [](std::uint64_t level, std::uint64_t most) {
    return static_cast<std::uint8_t>(((level & most) * 255 + most / 2) / most);
  };
  return {widen(colour >> 11, 31), widen(colour >> 5, 63), widen(colour, 31), 255};
}

/// In BC1 alone, endpoints in ascending order make the last colour transparent black.
void decode_colours(const std::uint8_t* block, std::uint8_t* texels, bool may_be_transparent) {
  const std::uint64_t first = little_endian(block, 2);
  const std::uint64_t second = little_endian(block + 2, 2);
  std::array<std::array<std::uint8_t, 4>, 4> palette{from_rgb565(first), from_rgb565(second)};
  const int steps = may_be_transparent && first <= second ? 2 : 3;
  for (int step = 1; step < steps; ++step) {
    for (std::size_t channel = 0; channel < 4; ++channel)
      palette[1 + step][channel] = step_between(palette[0][channel], palette[1][channel], step, steps);
  }
  const std::uint64_t indices = little_endian(block + 4, 4);
  for (std::size_t texel = 0; texel < texels_in_block; ++texel)
    std::memcpy(texels + 4 * texel, palette[indices >> 2 * texel & 3].data(), 4);
}

/// Writes every `stride`th byte. `Level` tells signed from unsigned.
template <class Level>
void decode_channel(const std::uint8_t* block, std::uint8_t* texels, std::size_t stride) {
  constexpr int most = std::is_signed_v<Level> ? 127 : 255;
  constexpr int least = std::is_signed_v<Level> ? -127 : 0;
  const std::array ends{static_cast<Level>(block[0]), static_cast<Level>(block[1])};
  const int steps = ends[0] > ends[1] ? 7 : 5;
  std::array<std::uint8_t, 8> palette{block[0], block[1], 0, 0, 0, 0, static_cast<std::uint8_t>(least), most};
  for (int step = 1; step < steps; ++step)
    palette[1 + step] =
        step_between(std::max<int>(ends[0], least), std::max<int>(ends[1], least), step, steps);
  const std::uint64_t indices = little_endian(block + 2, 6);
  for (std::size_t texel = 0; texel < texels_in_block; ++texel)
    texels[stride * texel] = palette[indices >> 3 * texel & 7];
}

}  // namespace

void decode_bc1(const std::uint8_t* block, std::uint8_t* texels) { decode_colours(block, texels, true); }

void decode_bc2(const std::uint8_t* block, std::uint8_t* texels) {
  decode_colours(block + 8, texels, false);
  const std::uint64_t alphas = little_endian(block, 8);
  for (std::size_t texel = 0; texel < texels_in_block; ++texel)
    texels[4 * texel + 3] = static_cast<std::uint8_t>((alphas >> 4 * texel & 0xF) * 0x11);
}

void decode_bc3(const std::uint8_t* block, std::uint8_t* texels) {
  decode_colours(block + 8, texels, false);
  decode_channel<std::uint8_t>(block, texels + 3, 4);
}

void decode_bc4(const std::uint8_t* block, std::uint8_t* texels) {
  decode_channel<std::uint8_t>(block, texels, 1);
}

void decode_bc4_signed(const std::uint8_t* block, std::uint8_t* texels) {
  decode_channel<std::int8_t>(block, texels, 1);
}

void decode_bc5(const std::uint8_t* block, std::uint8_t* texels) {
  decode_channel<std::uint8_t>(block, texels, 2);
  decode_channel<std::uint8_t>(block + 8, texels + 1, 2);
}

void decode_bc5_signed(const std::uint8_t* block, std::uint8_t* texels) {
  decode_channel<std::int8_t>(block, texels, 2);
  decode_channel<std::int8_t>(block + 8, texels + 1, 2);
}

}  // namespace kiln::media
