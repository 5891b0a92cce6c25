#include <algorithm>
#include <cstdlib>
#include <span>
#include <string_view>

#include "engine/media/block_compression.hpp"
#include "engine/media/bptc.hpp"

namespace kiln::media {
namespace {

/// Where each of a block's endpoint bits belongs.
struct Bc6hMode {
  struct Place {
    std::uint8_t endpoint = 0;
    std::uint8_t channel = 0;
    std::uint8_t bit = 0;
  };

  /// `layout` lists fields as Direct3D's manual does. "gy3:0" is bits 0 to 3 of green in the third of the
  /// endpoints w, x, y and z. Its second number is the bit that is stored first.
  constexpr Bc6hMode(std::uint32_t mode_bits, std::string_view layout) : code(mode_bits) {
    const auto take_number = [&] {
      int number = 0;
      for (; !layout.empty() && layout[0] >= '0' && layout[0] <= '9'; layout.remove_prefix(1))
        number = 10 * number + (layout[0] - '0');
      return number;
    };
    while (!layout.empty()) {
      const auto channel = static_cast<std::uint8_t>(std::string_view("rgb").find(layout[0]));
      const auto endpoint = static_cast<std::uint8_t>(layout[1] - 'w');
      layout.remove_prefix(2);
      const int last = take_number();
      int bit = last;
      if (layout.starts_with(':')) {
        layout.remove_prefix(1);
        bit = take_number();
      }
      for (const int step = bit < last ? 1 : -1; bit != last + step; bit += step) {
        places[place_count++] = {endpoint, channel, static_cast<std::uint8_t>(bit)};
        ++widths[endpoint][channel];
      }
      if (!layout.empty()) layout.remove_prefix(1);
    }
  }

  [[nodiscard]] std::uint32_t subsets() const { return widths[2][0] == 0 ? 1 : 2; }
  /// The later endpoints are stored as differences from the first.
  [[nodiscard]] bool has_deltas() const { return widths[1][0] != widths[0][0]; }

  std::uint32_t code;
  std::array<Place, 75> places{};
  std::size_t place_count = 0;
  /// By endpoint and then by channel.
  std::array<std::array<int, 3>, 4> widths{};
};

// clang-format off
constexpr std::array<Bc6hMode, 14> bc6h_modes{{
    {0b00, "gy4 by4 bz4 rw9:0 gw9:0 bw9:0 rx4:0 gz4 gy3:0 gx4:0 bz0 gz3:0 bx4:0 bz1 by3:0 ry4:0 bz2 rz4:0 bz3"},
    {0b01, "gy5 gz4 gz5 rw6:0 bz0 bz1 by4 gw6:0 by5 bz2 gy4 bw6:0 bz3 bz5 bz4 "
           "rx5:0 gy3:0 gx5:0 gz3:0 bx5:0 by3:0 ry5:0 rz5:0"},
    {0b00010, "rw9:0 gw9:0 bw9:0 rx4:0 rw10 gy3:0 gx3:0 gw10 bz0 gz3:0 bx3:0 bw10 bz1 "
              "by3:0 ry4:0 bz2 rz4:0 bz3"},
    {0b00110, "rw9:0 gw9:0 bw9:0 rx3:0 rw10 gz4 gy3:0 gx4:0 gw10 gz3:0 bx3:0 bw10 bz1 "
              "by3:0 ry3:0 bz0 bz2 rz3:0 gy4 bz3"},
    {0b01010, "rw9:0 gw9:0 bw9:0 rx3:0 rw10 by4 gy3:0 gx3:0 gw10 bz0 gz3:0 bx4:0 bw10 "
              "by3:0 ry3:0 bz1 bz2 rz3:0 bz4 bz3"},
    {0b01110, "rw8:0 by4 gw8:0 gy4 bw8:0 bz4 rx4:0 gz4 gy3:0 gx4:0 bz0 gz3:0 bx4:0 bz1 "
              "by3:0 ry4:0 bz2 rz4:0 bz3"},
    {0b10010, "rw7:0 gz4 by4 gw7:0 bz2 gy4 bw7:0 bz3 bz4 rx5:0 gy3:0 gx4:0 bz0 gz3:0 bx4:0 bz1 "
              "by3:0 ry5:0 rz5:0"},
    {0b10110, "rw7:0 bz0 by4 gw7:0 gy5 gy4 bw7:0 gz5 bz4 rx4:0 gz4 gy3:0 gx5:0 gz3:0 bx4:0 bz1 "
              "by3:0 ry4:0 bz2 rz4:0 bz3"},
    {0b11010, "rw7:0 bz1 by4 gw7:0 by5 gy4 bw7:0 bz5 bz4 rx4:0 gz4 gy3:0 gx4:0 bz0 gz3:0 bx5:0 "
              "by3:0 ry4:0 bz2 rz4:0 bz3"},
    {0b11110, "rw5:0 gz4 bz0 bz1 by4 gw5:0 gy5 by5 bz2 gy4 bw5:0 gz5 bz3 bz5 bz4 "
              "rx5:0 gy3:0 gx5:0 gz3:0 bx5:0 by3:0 ry5:0 rz5:0"},
    {0b00011, "rw9:0 gw9:0 bw9:0 rx9:0 gx9:0 bx9:0"},
    {0b00111, "rw9:0 gw9:0 bw9:0 rx8:0 rw10 gx8:0 gw10 bx8:0 bw10"},
    {0b01011, "rw9:0 gw9:0 bw9:0 rx7:0 rw10:11 gx7:0 gw10:11 bx7:0 bw10:11"},
    {0b01111, "rw9:0 gw9:0 bw9:0 rx3:0 rw10:15 gx3:0 gw10:15 bx3:0 bw10:15"}}};
// clang-format on

using Bc6hEndpoints = std::array<std::array<std::int32_t, 3>, 4>;

std::int32_t sign_extended(std::int32_t value, int width) {
  const std::int32_t sign = 1 << (width - 1);
  return (value ^ sign) - sign;
}

/// Spreads `width` bits over the range of 16.
std::int32_t unquantize(std::int32_t value, int width) {
  if (width >= 15 || value == 0) return value;
  return value == (1 << width) - 1 ? 0xFFFF : ((value << 16) + 0x8000) >> width;
}

std::int32_t unquantize_signed(std::int32_t value, int width) {
  value = sign_extended(value, width);
  if (width >= 16 || value == 0) return value;
  const std::int32_t size = std::abs(value);
  const std::int32_t wide = size >= (1 << (width - 1)) - 1 ? 0x7FFF : ((size << 15) + 0x4000) >> (width - 1);
  return value < 0 ? -wide : wide;
}

Bc6hEndpoints take_bc6h_endpoints(bptc::Bits& bits, const Bc6hMode& mode, bool is_signed) {
  Bc6hEndpoints stored{};
  for (const auto [endpoint, channel, bit] : std::span(mode.places).first(mode.place_count))
    stored[endpoint][channel] |= static_cast<std::int32_t>(bits.take(1) << bit);
  const int width = mode.widths[0][0];
  Bc6hEndpoints endpoints{};
  for (std::uint32_t end = 0; end < 2 * mode.subsets(); ++end) {
    for (std::size_t channel = 0; channel < 3; ++channel) {
      std::int32_t value = stored[end][channel];
      if (end > 0 && mode.has_deltas())
        value = (stored[0][channel] + sign_extended(value, mode.widths[end][channel])) & ((1 << width) - 1);
      endpoints[end][channel] = is_signed ? unquantize_signed(value, width) : unquantize(value, width);
    }
  }
  return endpoints;
}

/// The factors keep the result below the bits of infinity.
std::uint16_t to_half_bits(std::int32_t value, bool is_signed) {
  if (!is_signed) return static_cast<std::uint16_t>(value * 31 >> 6);
  return static_cast<std::uint16_t>((value < 0 ? 0x8000 : 0) | std::abs(value) * 31 >> 5);
}

void decode_bc6h_block(const std::uint8_t* block, std::uint8_t* texels, bool is_signed) {
  bptc::Bits bits(block);
  const std::uint32_t code = bits.take((block[0] & 2) == 0 ? 2 : 5);
  std::array<std::array<std::uint16_t, 3>, bptc::block_texels> halves{};
  // A reserved mode is black.
  if (const auto mode = std::ranges::find(bc6h_modes, code, &Bc6hMode::code); mode != bc6h_modes.end()) {
    const Bc6hEndpoints endpoints = take_bc6h_endpoints(bits, *mode, is_signed);
    const bool is_split = mode->subsets() == 2;
    const bptc::Partition partition{mode->subsets(), bits.take(is_split ? 5 : 0)};
    const bptc::Weights weights = bptc::take_weights(bits, partition, is_split ? 3 : 4);
    for (std::uint32_t texel = 0; texel < bptc::block_texels; ++texel) {
      const std::size_t first = 2 * partition.subset_of(texel);
      for (std::size_t channel = 0; channel < 3; ++channel) {
        halves[texel][channel] = to_half_bits(
            bptc::interpolate(endpoints[first][channel], endpoints[first + 1][channel], weights[texel]),
            is_signed);
      }
    }
  }
  std::memcpy(texels, halves.data(), sizeof halves);
}

}  // namespace

void decode_bc6h(const std::uint8_t* block, std::uint8_t* texels) { decode_bc6h_block(block, texels, false); }

void decode_bc6h_signed(const std::uint8_t* block, std::uint8_t* texels) {
  decode_bc6h_block(block, texels, true);
}

}  // namespace kiln::media
