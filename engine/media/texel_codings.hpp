// The ways in which DDS and KTX2 files store texels.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

namespace kiln::media {

struct ChannelType {
  /// Ends the names of its formats, as "16f" does in "rg16f".
  std::string_view suffix;
  std::uint32_t bytes = 0;
  /// The bits of the number 1.
  std::uint32_t one = 0;
};

/// How stored blocks become `channels` plain channels of one type. Most blocks are a single texel.
struct TexelCoding {
  ChannelType type;
  std::uint32_t channels = 0;
  std::uint32_t block_bytes = 0;
  std::uint32_t block_side = 1;
  /// With neither this nor masks, the channels are stored as they are.
  void (*decode_block)(const std::uint8_t* block, std::uint8_t* texels) = nullptr;
  /// The bits of red, green, blue and alpha in a packed texel.
  std::array<std::uint32_t, 4> masks{};
  /// Where red, green, blue and alpha come from: one of "rgba" for a channel, or '0' or '1'.
  std::string_view swizzle = "rgba";
  bool srgb = false;

  [[nodiscard]] std::uint64_t stored_bytes(std::uint32_t width, std::uint32_t height) const;
  /// `stored` must have that many bytes. The swizzle is left to the caller.
  [[nodiscard]] std::vector<std::uint8_t> decode(std::string_view stored, std::uint32_t width,
                                                 std::uint32_t height) const;
};

/// By the number of a VkFormat, or of a DXGI_FORMAT. Null if Kiln does not read it.
[[nodiscard]] const TexelCoding* find_vulkan_coding(std::uint32_t format);
[[nodiscard]] const TexelCoding* find_dxgi_coding(std::uint32_t format);

/// For texels of at most 4 bytes.
[[nodiscard]] TexelCoding masked_coding(std::uint32_t texel_bytes, std::array<std::uint32_t, 4> masks);

}  // namespace kiln::media
