// Writes OpenEXR, DDS and KTX2 files for tests to read.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <vulkan/vulkan_core.h>

namespace kiln::test {

struct ExrFile {
  /// In the order of the format's numbers for them.
  enum class Compression : std::uint8_t { none, rle, zips, zip, piz, pxr24, b44, b44a, dwaa, dwab };

  /// Every texel of the channel at this position holds `value_at`.
  std::vector<std::string> channels{"R", "G", "B", "A"};
  bool halves = true;
  Compression compression = Compression::zip;
  /// With mipmaps.
  bool tiled = false;
  bool bottom_row_first = false;
  int parts = 1;
  /// The left, top, right and bottom texels.
  std::array<int, 4> data_window{0, 0, 8, 4};
  std::optional<std::array<int, 4>> display_window;

  /// Exact in a half float.
  static float value_at(std::size_t channel, int x, int y) {
    return static_cast<float>(channel + 1) + static_cast<float>(x + 2 * y) / 64;
  }
  [[nodiscard]] std::string bytes() const;
};

/// Luminance and chroma of one colour, in 4x4 texels.
[[nodiscard]] std::string chroma_exr(std::array<float, 3> colour);

struct DdsFile {
  std::array<std::uint32_t, 3> size{1, 1, 0};
  std::uint32_t levels = 0;
  /// Direct3D 10's header follows unless this is 0.
  std::uint32_t dxgi_format = 0;
  std::uint32_t layers = 1;
  bool cube = false;
  std::string four_cc;
  /// For a file with neither: the flags, the bits of a texel and the four masks.
  std::array<std::uint32_t, 6> masked{};
  std::string data;

  [[nodiscard]] std::string bytes() const;
};

struct KtxFile {
  enum class Scheme : std::uint8_t { none, basis_lz, zstd, zlib };

  VkFormat format = VK_FORMAT_R8_UNORM;
  std::array<std::uint32_t, 3> size{1, 1, 0};
  std::uint32_t layers = 0;
  std::uint32_t faces = 1;
  Scheme scheme = Scheme::none;
  std::uint8_t colour_model = 1;
  std::map<std::string, std::string> metadata;
  /// The largest first.
  std::vector<std::string> levels;

  [[nodiscard]] std::string bytes() const;
};

/// Small files of each layout.
[[nodiscard]] std::vector<std::string> exr_examples();
[[nodiscard]] std::vector<std::string> dds_examples();
[[nodiscard]] std::vector<std::string> ktx2_examples();

/// The same for the same count.
[[nodiscard]] std::string random_bytes(std::size_t count);

}  // namespace kiln::test
