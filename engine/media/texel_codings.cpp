#include "engine/media/texel_codings.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include <vulkan/vulkan_core.h>

#include "engine/media/block_compression.hpp"
#include "shadergen/base/float16.hpp"

namespace kiln::media {
namespace {

constexpr ChannelType unorm8{"8", 1, 0xFF};
constexpr ChannelType snorm8{"8_snorm", 1, 0x7F};
constexpr ChannelType uint8{"8ui", 1, 1};
constexpr ChannelType sint8{"8i", 1, 1};
constexpr ChannelType unorm16{"16", 2, 0xFFFF};
constexpr ChannelType snorm16{"16_snorm", 2, 0x7FFF};
constexpr ChannelType uint16{"16ui", 2, 1};
constexpr ChannelType sint16{"16i", 2, 1};
constexpr ChannelType float16{"16f", 2, 0x3C00};
constexpr ChannelType uint32{"32ui", 4, 1};
constexpr ChannelType sint32{"32i", 4, 1};
constexpr ChannelType float32{"32f", 4, 0x3F800000};

void store_halves(std::array<std::uint64_t, 3> halves, std::uint8_t* texel) {
  for (std::size_t channel = 0; channel < halves.size(); ++channel)
    std::memcpy(texel + 2 * channel, &halves[channel], 2);
}

/// Its floats are halves without the sign and the lowest bits.
void decode_b10g11r11(const std::uint8_t* stored, std::uint8_t* texel) {
  std::uint32_t word = 0;
  std::memcpy(&word, stored, sizeof word);
  store_halves({(word & 0x7FF) << 4, (word >> 11 & 0x7FF) << 4, word >> 22 << 5}, texel);
}

void decode_e5b9g9r9(const std::uint8_t* stored, std::uint8_t* texel) {
  std::uint32_t word = 0;
  std::memcpy(&word, stored, sizeof word);
  const auto channel = [&](int shift) {
    return to_float16(std::ldexp(word >> shift & 0x1FF, static_cast<int>(word >> 27) - 24));
  };
  store_halves({channel(0), channel(9), channel(18)}, texel);
}

constexpr TexelCoding plain(ChannelType type, std::uint32_t channels) {
  return {type, channels, type.bytes * channels};
}

constexpr TexelCoding packed(std::uint32_t texel_bytes, std::array<std::uint32_t, 4> masks) {
  const bool is_deep = std::ranges::any_of(masks, [](std::uint32_t mask) { return std::popcount(mask) > 8; });
  return {.type = is_deep ? unorm16 : unorm8,
          .channels = masks[3] != 0 ? 4U : 3U,
          .block_bytes = texel_bytes,
          .masks = masks};
}

constexpr TexelCoding swizzled(TexelCoding coding, std::string_view swizzle) {
  coding.swizzle = swizzle;
  return coding;
}

constexpr TexelCoding in_srgb(TexelCoding coding) {
  coding.srgb = true;
  return coding;
}

constexpr TexelCoding bgr8 = swizzled(plain(unorm8, 3), "bgr1");
constexpr TexelCoding bgra8 = swizzled(plain(unorm8, 4), "bgra");
constexpr TexelCoding bc1{unorm8, 4, 8, 4, decode_bc1};
constexpr TexelCoding bc2{unorm8, 4, 16, 4, decode_bc2};
constexpr TexelCoding bc3{unorm8, 4, 16, 4, decode_bc3};
constexpr TexelCoding bc7{unorm8, 4, 16, 4, decode_bc7};

/// A format that one API lacks has the number 0 there, which both keep for "unknown".
struct NumberedCoding {
  VkFormat vulkan;
  std::uint32_t dxgi;
  TexelCoding coding;
};

constexpr auto numbered_codings = std::to_array<NumberedCoding>({
    {VK_FORMAT_R8_UNORM, 61, plain(unorm8, 1)},
    {VK_FORMAT_R8_SNORM, 63, plain(snorm8, 1)},
    {VK_FORMAT_R8_UINT, 62, plain(uint8, 1)},
    {VK_FORMAT_R8_SINT, 64, plain(sint8, 1)},
    {VK_FORMAT_R8_SRGB, 0, in_srgb(plain(unorm8, 1))},
    {VK_FORMAT_UNDEFINED, 65, swizzled(plain(unorm8, 1), "000r")},
    {VK_FORMAT_R8G8_UNORM, 49, plain(unorm8, 2)},
    {VK_FORMAT_R8G8_SNORM, 51, plain(snorm8, 2)},
    {VK_FORMAT_R8G8_UINT, 50, plain(uint8, 2)},
    {VK_FORMAT_R8G8_SINT, 52, plain(sint8, 2)},
    {VK_FORMAT_R8G8_SRGB, 0, in_srgb(plain(unorm8, 2))},
    {VK_FORMAT_R8G8B8_UNORM, 0, plain(unorm8, 3)},
    {VK_FORMAT_R8G8B8_SRGB, 0, in_srgb(plain(unorm8, 3))},
    {VK_FORMAT_B8G8R8_UNORM, 0, bgr8},
    {VK_FORMAT_B8G8R8_SRGB, 0, in_srgb(bgr8)},
    {VK_FORMAT_R8G8B8A8_UNORM, 28, plain(unorm8, 4)},
    {VK_FORMAT_R8G8B8A8_SNORM, 31, plain(snorm8, 4)},
    {VK_FORMAT_R8G8B8A8_UINT, 30, plain(uint8, 4)},
    {VK_FORMAT_R8G8B8A8_SINT, 32, plain(sint8, 4)},
    {VK_FORMAT_R8G8B8A8_SRGB, 29, in_srgb(plain(unorm8, 4))},
    {VK_FORMAT_B8G8R8A8_UNORM, 87, bgra8},
    {VK_FORMAT_B8G8R8A8_SRGB, 91, in_srgb(bgra8)},
    {VK_FORMAT_UNDEFINED, 88, swizzled(bgra8, "bgr1")},
    {VK_FORMAT_UNDEFINED, 93, in_srgb(swizzled(bgra8, "bgr1"))},
    {VK_FORMAT_R16_UNORM, 56, plain(unorm16, 1)},
    {VK_FORMAT_R16_SNORM, 58, plain(snorm16, 1)},
    {VK_FORMAT_R16_UINT, 57, plain(uint16, 1)},
    {VK_FORMAT_R16_SINT, 59, plain(sint16, 1)},
    {VK_FORMAT_R16_SFLOAT, 54, plain(float16, 1)},
    {VK_FORMAT_R16G16_UNORM, 35, plain(unorm16, 2)},
    {VK_FORMAT_R16G16_SNORM, 37, plain(snorm16, 2)},
    {VK_FORMAT_R16G16_UINT, 36, plain(uint16, 2)},
    {VK_FORMAT_R16G16_SINT, 38, plain(sint16, 2)},
    {VK_FORMAT_R16G16_SFLOAT, 34, plain(float16, 2)},
    {VK_FORMAT_R16G16B16_UNORM, 0, plain(unorm16, 3)},
    {VK_FORMAT_R16G16B16_SFLOAT, 0, plain(float16, 3)},
    {VK_FORMAT_R16G16B16A16_UNORM, 11, plain(unorm16, 4)},
    {VK_FORMAT_R16G16B16A16_SNORM, 13, plain(snorm16, 4)},
    {VK_FORMAT_R16G16B16A16_UINT, 12, plain(uint16, 4)},
    {VK_FORMAT_R16G16B16A16_SINT, 14, plain(sint16, 4)},
    {VK_FORMAT_R16G16B16A16_SFLOAT, 10, plain(float16, 4)},
    {VK_FORMAT_R32_UINT, 42, plain(uint32, 1)},
    {VK_FORMAT_R32_SINT, 43, plain(sint32, 1)},
    {VK_FORMAT_R32_SFLOAT, 41, plain(float32, 1)},
    {VK_FORMAT_R32G32_UINT, 17, plain(uint32, 2)},
    {VK_FORMAT_R32G32_SINT, 18, plain(sint32, 2)},
    {VK_FORMAT_R32G32_SFLOAT, 16, plain(float32, 2)},
    {VK_FORMAT_R32G32B32_SFLOAT, 6, plain(float32, 3)},
    {VK_FORMAT_R32G32B32A32_UINT, 3, plain(uint32, 4)},
    {VK_FORMAT_R32G32B32A32_SINT, 4, plain(sint32, 4)},
    {VK_FORMAT_R32G32B32A32_SFLOAT, 2, plain(float32, 4)},
    {VK_FORMAT_R5G6B5_UNORM_PACK16, 85, packed(2, {0xF800, 0x7E0, 0x1F, 0})},
    {VK_FORMAT_B5G6R5_UNORM_PACK16, 0, packed(2, {0x1F, 0x7E0, 0xF800, 0})},
    {VK_FORMAT_A1R5G5B5_UNORM_PACK16, 86, packed(2, {0x7C00, 0x3E0, 0x1F, 0x8000})},
    {VK_FORMAT_R5G5B5A1_UNORM_PACK16, 0, packed(2, {0xF800, 0x7C0, 0x3E, 1})},
    {VK_FORMAT_R4G4B4A4_UNORM_PACK16, 0, packed(2, {0xF000, 0xF00, 0xF0, 0xF})},
    {VK_FORMAT_A4R4G4B4_UNORM_PACK16, 115, packed(2, {0xF00, 0xF0, 0xF, 0xF000})},
    {VK_FORMAT_A2B10G10R10_UNORM_PACK32, 24, packed(4, {0x3FF, 0xFFC00, 0x3FF00000, 0xC0000000})},
    {VK_FORMAT_A2R10G10B10_UNORM_PACK32, 0, packed(4, {0x3FF00000, 0xFFC00, 0x3FF, 0xC0000000})},
    {VK_FORMAT_B10G11R11_UFLOAT_PACK32, 26, {float16, 3, 4, 1, decode_b10g11r11}},
    {VK_FORMAT_E5B9G9R9_UFLOAT_PACK32, 67, {float16, 3, 4, 1, decode_e5b9g9r9}},
    {VK_FORMAT_BC1_RGB_UNORM_BLOCK, 0, swizzled(bc1, "rgb1")},
    {VK_FORMAT_BC1_RGB_SRGB_BLOCK, 0, in_srgb(swizzled(bc1, "rgb1"))},
    {VK_FORMAT_BC1_RGBA_UNORM_BLOCK, 71, bc1},
    {VK_FORMAT_BC1_RGBA_SRGB_BLOCK, 72, in_srgb(bc1)},
    {VK_FORMAT_BC2_UNORM_BLOCK, 74, bc2},
    {VK_FORMAT_BC2_SRGB_BLOCK, 75, in_srgb(bc2)},
    {VK_FORMAT_BC3_UNORM_BLOCK, 77, bc3},
    {VK_FORMAT_BC3_SRGB_BLOCK, 78, in_srgb(bc3)},
    {VK_FORMAT_BC4_UNORM_BLOCK, 80, {unorm8, 1, 8, 4, decode_bc4}},
    {VK_FORMAT_BC4_SNORM_BLOCK, 81, {snorm8, 1, 8, 4, decode_bc4_signed}},
    {VK_FORMAT_BC5_UNORM_BLOCK, 83, {unorm8, 2, 16, 4, decode_bc5}},
    {VK_FORMAT_BC5_SNORM_BLOCK, 84, {snorm8, 2, 16, 4, decode_bc5_signed}},
    {VK_FORMAT_BC6H_UFLOAT_BLOCK, 95, {float16, 3, 16, 4, decode_bc6h}},
    {VK_FORMAT_BC6H_SFLOAT_BLOCK, 96, {float16, 3, 16, 4, decode_bc6h_signed}},
    {VK_FORMAT_BC7_UNORM_BLOCK, 98, bc7},
    {VK_FORMAT_BC7_SRGB_BLOCK, 99, in_srgb(bc7)},
});

const TexelCoding* find_coding(std::uint32_t number, auto NumberedCoding::* api) {
  for (const NumberedCoding& row : numbered_codings) {
    if (number != 0 && static_cast<std::uint32_t>(row.*api) == number) return &row.coding;
  }
  return nullptr;
}

void decode_masked(const TexelCoding& coding, const std::uint8_t* stored, std::uint8_t* texel) {
  std::uint32_t word = 0;
  std::memcpy(&word, stored, coding.block_bytes);
  for (std::size_t channel = 0; channel < coding.channels; ++channel) {
    const std::uint64_t mask = coding.masks[channel];
    const std::uint64_t level = mask == 0 ? 0 : ((word & mask) * coding.type.one + mask / 2) / mask;
    std::memcpy(texel + channel * coding.type.bytes, &level, coding.type.bytes);
  }
}

}  // namespace

std::uint64_t TexelCoding::stored_bytes(std::uint32_t width, std::uint32_t height) const {
  const auto blocks = [&](std::uint64_t texels) { return (texels + block_side - 1) / block_side; };
  return blocks(width) * blocks(height) * block_bytes;
}

std::vector<std::uint8_t> TexelCoding::decode(std::string_view stored, std::uint32_t width,
                                              std::uint32_t height) const {
  const auto* block = reinterpret_cast<const std::uint8_t*>(stored.data());
  if (decode_block == nullptr && masks == decltype(masks){}) return {block, block + stored.size()};
  const std::size_t texel_bytes = std::size_t{channels} * type.bytes;
  std::vector<std::uint8_t> texels(texel_bytes * width * height);
  // BC6H's blocks are the largest, with 16 texels of three halves.
  std::array<std::uint8_t, 96> decoded{};
  for (std::size_t y = 0; y < height; y += block_side) {
    for (std::size_t x = 0; x < width; x += block_side, block += block_bytes) {
      if (decode_block != nullptr) {
        decode_block(block, decoded.data());
      } else {
        decode_masked(*this, block, decoded.data());
      }
      const std::size_t columns = std::min<std::size_t>(block_side, width - x);
      for (std::size_t row = 0; row < block_side && y + row < height; ++row) {
        std::memcpy(&texels[((y + row) * width + x) * texel_bytes], &decoded[row * block_side * texel_bytes],
                    columns * texel_bytes);
      }
    }
  }
  return texels;
}

const TexelCoding* find_vulkan_coding(std::uint32_t format) {
  return find_coding(format, &NumberedCoding::vulkan);
}

const TexelCoding* find_dxgi_coding(std::uint32_t format) {
  // These typeless formats of RGBA8 and BC are read as the unsigned formats that follow them.
  constexpr std::array<std::uint32_t, 8> typeless{27, 70, 73, 76, 79, 82, 94, 97};
  return find_coding(std::ranges::count(typeless, format) != 0 ? format + 1 : format, &NumberedCoding::dxgi);
}

TexelCoding masked_coding(std::uint32_t texel_bytes, std::array<std::uint32_t, 4> masks) {
  return packed(texel_bytes, masks);
}

}  // namespace kiln::media
