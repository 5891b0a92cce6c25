#include <algorithm>
#include <bit>

#include "engine/media/block_compression.hpp"
#include "engine/media/bptc.hpp"

namespace kiln::media {
namespace {

/// All but the first are numbers of bits.
struct Bc7Mode {
  std::uint32_t subsets;
  std::uint32_t partition;
  std::uint32_t rotation;
  std::uint32_t index_selection;
  std::uint32_t colour;
  std::uint32_t alpha;
  /// A P-bit is one more low bit for all channels of an endpoint, or of both endpoints of a subset.
  std::uint32_t endpoint_p;
  std::uint32_t shared_p;
  std::uint32_t index;
  std::uint32_t second_index;
};

constexpr std::array<Bc7Mode, 8> bc7_modes{{{3, 4, 0, 0, 4, 0, 1, 0, 3, 0},
                                            {2, 6, 0, 0, 6, 0, 0, 1, 3, 0},
                                            {3, 6, 0, 0, 5, 0, 0, 0, 2, 0},
                                            {2, 6, 0, 0, 7, 0, 1, 0, 2, 0},
                                            {1, 0, 2, 1, 5, 6, 0, 0, 2, 3},
                                            {1, 0, 2, 0, 7, 8, 0, 0, 2, 2},
                                            {1, 0, 0, 0, 7, 7, 1, 0, 4, 0},
                                            {2, 6, 0, 0, 5, 5, 1, 0, 2, 0}}};

/// By endpoint and then by channel, widened to 8 bits.
using Bc7Endpoints = std::array<std::array<std::int32_t, 4>, 6>;

Bc7Endpoints take_bc7_endpoints(bptc::Bits& bits, const Bc7Mode& mode) {
  const std::array widths{mode.colour, mode.colour, mode.colour, mode.alpha};
  const std::uint32_t count = 2 * mode.subsets;
  std::array<std::array<std::uint32_t, 4>, 6> stored{};
  for (std::size_t channel = 0; channel < 4; ++channel) {
    for (std::size_t end = 0; end < count; ++end) stored[end][channel] = bits.take(widths[channel]);
  }
  const std::uint32_t p_width = mode.endpoint_p + mode.shared_p;
  std::uint32_t p_bit = 0;
  Bc7Endpoints endpoints{};
  for (std::size_t end = 0; end < count; ++end) {
    if (mode.shared_p == 0 || end % 2 == 0) p_bit = bits.take(p_width);
    for (std::size_t channel = 0; channel < 4; ++channel) {
      const std::uint32_t width = widths[channel] + p_width;
      const std::uint32_t top = (stored[end][channel] << p_width | p_bit) << (8 - width);
      endpoints[end][channel] = widths[channel] == 0 ? 255 : static_cast<std::int32_t>(top | top >> width);
    }
  }
  return endpoints;
}

}  // namespace

void decode_bc7(const std::uint8_t* block, std::uint8_t* texels) {
  const auto number = static_cast<std::uint32_t>(std::countr_zero(block[0]));
  if (number == bc7_modes.size()) {
    std::fill_n(texels, 4 * bptc::block_texels, std::uint8_t{0});
    return;
  }
  const Bc7Mode& mode = bc7_modes[number];
  bptc::Bits bits(block);
  bits.take(number + 1);
  const bptc::Partition partition{mode.subsets, bits.take(mode.partition)};
  const std::uint32_t rotation = bits.take(mode.rotation);
  const bool swaps_indices = bits.take(mode.index_selection) != 0;
  const Bc7Endpoints endpoints = take_bc7_endpoints(bits, mode);
  bptc::Weights colour = bptc::take_weights(bits, partition, mode.index);
  bptc::Weights alpha =
      mode.second_index == 0 ? colour : bptc::take_weights(bits, partition, mode.second_index);
  if (swaps_indices) std::swap(colour, alpha);

  for (std::uint32_t texel = 0; texel < bptc::block_texels; ++texel, texels += 4) {
    const std::size_t first = 2 * partition.subset_of(texel);
    for (std::size_t channel = 0; channel < 4; ++channel) {
      texels[channel] = static_cast<std::uint8_t>(bptc::interpolate(
          endpoints[first][channel], endpoints[first + 1][channel], (channel < 3 ? colour : alpha)[texel]));
    }
    if (rotation != 0) std::swap(texels[rotation - 1], texels[3]);
  }
}

}  // namespace kiln::media
