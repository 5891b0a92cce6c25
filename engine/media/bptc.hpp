// What BC6H and BC7 share. A block's texels are split into subsets by one of 64 fixed partitions. Each subset
// has two endpoints, and each texel an index that weighs them.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>

namespace kiln::media::bptc {

inline constexpr std::uint32_t block_texels = 16;

/// The 128 bits of a block, from the lowest.
class Bits {
 public:
  explicit Bits(const std::uint8_t* block) { std::memcpy(halves_.data(), block, sizeof halves_); }

  /// At most 31.
  std::uint32_t take(std::uint32_t count) {
    if (count == 0) return 0;
    const auto taken = static_cast<std::uint32_t>(halves_[0]) & ((1U << count) - 1);
    halves_ = {halves_[0] >> count | halves_[1] << (64 - count), halves_[1] >> count};
    return taken;
  }

 private:
  std::array<std::uint64_t, 2> halves_{};
};

// clang-format off
/// One bit for each texel, and two.
inline constexpr std::array<std::uint16_t, 64> two_subsets{
    0xCCCC, 0x8888, 0xEEEE, 0xECC8, 0xC880, 0xFEEC, 0xFEC8, 0xEC80,
    0xC800, 0xFFEC, 0xFE80, 0xE800, 0xFFE8, 0xFF00, 0xFFF0, 0xF000,
    0xF710, 0x008E, 0x7100, 0x08CE, 0x008C, 0x7310, 0x3100, 0x8CCE,
    0x088C, 0x3110, 0x6666, 0x366C, 0x17E8, 0x0FF0, 0x718E, 0x399C,
    0xAAAA, 0xF0F0, 0x5A5A, 0x33CC, 0x3C3C, 0x55AA, 0x9696, 0xA55A,
    0x73CE, 0x13C8, 0x324C, 0x3BDC, 0x6996, 0xC33C, 0x9966, 0x0660,
    0x0272, 0x04E4, 0x4E40, 0x2720, 0xC936, 0x936C, 0x39C6, 0x639C,
    0x9336, 0x9CC6, 0x817E, 0xE718, 0xCCF0, 0x0FCC, 0x7744, 0xEE22};
inline constexpr std::array<std::uint32_t, 64> three_subsets{
    0xAA685050, 0x6A5A5040, 0x5A5A4200, 0x5450A0A8, 0xA5A50000, 0xA0A05050, 0x5555A0A0, 0x5A5A5050,
    0xAA550000, 0xAA555500, 0xAAAA5500, 0x90909090, 0x94949494, 0xA4A4A4A4, 0xA9A59450, 0x2A0A4250,
    0xA5945040, 0x0A425054, 0xA5A5A500, 0x55A0A0A0, 0xA8A85454, 0x6A6A4040, 0xA4A45000, 0x1A1A0500,
    0x0050A4A4, 0xAAA59090, 0x14696914, 0x69691400, 0xA08585A0, 0xAA821414, 0x50A4A450, 0x6A5A0200,
    0xA9A58000, 0x5090A0A8, 0xA8A09050, 0x24242424, 0x00AA5500, 0x24924924, 0x24499224, 0x50A50A50,
    0x500AA550, 0xAAAA4444, 0x66660000, 0xA5A0A5A0, 0x50A050A0, 0x69286928, 0x44AAAA44, 0x66666600,
    0xAA444444, 0x54A854A8, 0x95809580, 0x96969600, 0xA85454A8, 0x80959580, 0xAA141414, 0x96960000,
    0xAAAA1414, 0xA05050A0, 0xA0A5A5A0, 0x96000000, 0x40804080, 0xA9A8A9A8, 0xAAAAAA44, 0x2A4A5254};

/// A subset's anchor is the texel whose index is stored without its top bit. The first subset's is texel 0.
inline constexpr std::array<std::uint8_t, 64> second_anchor_of_two{
    15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15,
    15,  2,  8,  2,  2,  8,  8, 15,  2,  8,  2,  2,  8,  8,  2,  2,
    15, 15,  6,  8,  2,  8, 15, 15,  2,  8,  2,  2,  2, 15, 15,  6,
     6,  2,  6,  8, 15, 15,  2,  2, 15, 15, 15, 15, 15,  2,  2, 15};
inline constexpr std::array<std::uint8_t, 64> second_anchor_of_three{
     3,  3, 15, 15,  8,  3, 15, 15,  8,  8,  6,  6,  6,  5,  3,  3,
     3,  3,  8, 15,  3,  3,  6, 10,  5,  8,  8,  6,  8,  5, 15, 15,
     8, 15,  3,  5,  6, 10,  8, 15, 15,  3, 15,  5, 15, 15, 15, 15,
     3, 15,  5,  5,  5,  8,  5, 10,  5, 10,  8, 13, 15, 12,  3,  3};
inline constexpr std::array<std::uint8_t, 64> third_anchor_of_three{
    15,  8,  8,  3, 15, 15,  3,  8, 15, 15, 15, 15, 15, 15, 15,  8,
    15,  8, 15,  3, 15,  8, 15,  8,  3, 15,  6, 10, 15, 15, 10,  8,
    15,  3, 15, 10, 10,  8,  9, 10,  6, 15,  8, 15,  3,  6,  6,  8,
    15,  3, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15,  3, 15, 15,  8};
// clang-format on

struct Partition {
  std::uint32_t subsets = 1;
  std::uint32_t number = 0;

  [[nodiscard]] std::size_t subset_of(std::uint32_t texel) const {
    if (subsets == 1) return 0;
    return subsets == 2 ? two_subsets[number] >> texel & 1U : three_subsets[number] >> 2 * texel & 3U;
  }

  [[nodiscard]] bool is_anchor(std::uint32_t texel) const {
    return texel == 0 || (subsets == 2 && texel == second_anchor_of_two[number]) ||
           (subsets == 3 &&
            (texel == second_anchor_of_three[number] || texel == third_anchor_of_three[number]));
  }
};

/// For each texel, the second endpoint's share in 64ths.
using Weights = std::array<std::int32_t, block_texels>;

[[nodiscard]] inline Weights take_weights(Bits& bits, Partition partition, std::uint32_t index_bits) {
  const std::uint32_t last = (1U << index_bits) - 1;
  Weights weights{};
  for (std::uint32_t texel = 0; texel < block_texels; ++texel) {
    const std::uint32_t index = bits.take(index_bits - (partition.is_anchor(texel) ? 1 : 0));
    weights[texel] = static_cast<std::int32_t>((64 * index + last / 2) / last);
  }
  return weights;
}

[[nodiscard]] inline std::int32_t interpolate(std::int32_t first, std::int32_t second, std::int32_t weight) {
  return (first * (64 - weight) + second * weight + 32) >> 6;
}

}  // namespace kiln::media::bptc
