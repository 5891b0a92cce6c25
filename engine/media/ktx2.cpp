// Khronos Texture files of version 2.
#include <algorithm>
#include <utility>

#include <fmt/core.h>
#include <stb_image.h>
#include <vulkan/vulkan_core.h>
#include <zstd.h>

#include "engine/media/byte_reader.hpp"
#include "engine/media/stored_texture.hpp"

namespace kiln::media {
namespace {

enum class Supercompression : std::uint32_t { none, basis_lz, zstd, zlib };

template <class Number>
struct KtxRange {
  Number offset, length;
};

struct KtxHeader {
  std::array<char, 12> signature;
  /// A height, a depth or a number of layers is 0 in a texture that has no such dimension.
  std::uint32_t format, type_size, width, height, depth, layers, faces, levels;
  Supercompression supercompression;
  KtxRange<std::uint32_t> descriptor, metadata;
  KtxRange<std::uint64_t> global_data;
};

struct KtxLevel {
  KtxRange<std::uint64_t> stored;
  std::uint64_t inflated_length;
};

template <class Number>
Result<std::string_view> bytes_in(std::string_view file, KtxRange<Number> range) {
  ByteReader reader(file, range.offset);
  const std::string_view bytes = reader.take_bytes(range.length);
  if (reader.ran_out()) return damaged_picture();
  return bytes;
}

std::string unread_ktx_format(const KtxHeader& header, std::string_view descriptor) {
  constexpr std::size_t colour_model_offset = 12;
  constexpr std::uint8_t uastc_model = 166;
  if (header.supercompression == Supercompression::basis_lz) return "Basis Universal (ETC1S)";
  if (ByteReader(descriptor, colour_model_offset).take<std::uint8_t>() == uastc_model)
    return "Basis Universal (UASTC)";
  const auto is_among = [&](std::uint32_t first, std::uint32_t last) {
    return header.format >= first && header.format <= last;
  };
  if (is_among(VK_FORMAT_ETC2_R8G8B8_UNORM_BLOCK, VK_FORMAT_EAC_R11G11_SNORM_BLOCK)) return "ETC2 or EAC";
  if (is_among(VK_FORMAT_ASTC_4x4_UNORM_BLOCK, VK_FORMAT_ASTC_12x12_SRGB_BLOCK)) return "ASTC";
  return fmt::format("VkFormat {}", header.format);
}

Result<TextureShape> ktx_shape(const KtxHeader& header) {
  using project::ImageKind;
  if (header.faces != 1 && (header.faces != 6 || header.depth != 0)) return damaged_picture();
  if (header.depth != 0 && header.layers != 0)
    return fail(codes::texture_unreadable, "it is an array of volumes, which Vulkan has no image for");
  ImageKind kind = header.layers != 0 ? ImageKind::array : ImageKind::flat;
  if (header.faces == 6) kind = header.layers != 0 ? ImageKind::cube_array : ImageKind::cube;
  return TextureShape{.size = {header.width, std::max(header.height, 1U), std::max(header.depth, 1U)},
                      .kind = header.depth != 0 ? ImageKind::volume : kind,
                      .layers = std::max(header.layers, 1U),
                      .levels = std::max(header.levels, 1U)};
}

void apply_ktx_metadata(std::string_view metadata, StoredTexture& texture) {
  for (ByteReader entries(metadata); !entries.ran_out();) {
    const auto length = entries.take<std::uint32_t>();
    ByteReader entry(entries.take_bytes(length));
    entries.take_bytes((4 - length % 4) % 4);
    const std::string_view key = entry.take_text();
    const std::string_view value = entry.take_text();
    if (key == "KTXorientation") texture.bottom_row_first = value.size() >= 2 && value[1] == 'u';
    if (key == "KTXswizzle" && value.size() == 4 &&
        value.find_first_not_of("rgba01") == std::string_view::npos)
      texture.swizzle = value;
  }
}

/// Succeeds only if the level fills `inflated` exactly.
bool inflate_level(Supercompression scheme, std::string_view stored, std::string& inflated) {
  if (scheme == Supercompression::zstd)
    return ZSTD_decompress(inflated.data(), inflated.size(), stored.data(), stored.size()) == inflated.size();
  return std::cmp_equal(stbi_zlib_decode_buffer(inflated.data(), static_cast<int>(inflated.size()),
                                                stored.data(), static_cast<int>(stored.size())),
                        inflated.size());
}

/// The stored bytes of each level, which are known to lie within the file.
Result<std::vector<std::string_view>> find_ktx_levels(std::string_view bytes, const StoredTexture& texture,
                                                      Supercompression scheme) {
  ByteReader index(bytes, sizeof(KtxHeader));
  std::vector<std::string_view> levels;
  for (std::uint32_t level = 0; level < texture.shape.levels; ++level) {
    const auto entry = index.take<KtxLevel>();
    KILN_TRY(levels.emplace_back(), bytes_in(bytes, entry.stored));
    const std::uint64_t length =
        scheme == Supercompression::none ? entry.stored.length : entry.inflated_length;
    if (length != texture.stored_bytes(level) * texture.shape.layers * texture.shape.faces() ||
        length > max_texture_bytes) {
      return damaged_picture();
    }
  }
  return levels;
}

}  // namespace

Result<Texels> decode_ktx2(std::string_view bytes, const DecodeOptions& options) {
  if (bytes.starts_with("\xABKTX 11"))
    return fail(codes::texture_unreadable, "Kiln reads KTX 2, and this is KTX 1; ktx2ktx2 converts it");
  if (bytes.size() < sizeof(KtxHeader)) return damaged_picture();
  const auto header = ByteReader(bytes).take<KtxHeader>();
  const Supercompression scheme = header.supercompression;
  KILN_TRY(const std::string_view descriptor, bytes_in(bytes, header.descriptor));
  KILN_TRY(const std::string_view metadata, bytes_in(bytes, header.metadata));
  const TexelCoding* coding = find_vulkan_coding(header.format);
  if (coding == nullptr || scheme == Supercompression::basis_lz) {
    return fail(codes::texture_unreadable,
                fmt::format("Kiln does not read KTX2 files of {}; save it as BC1 to BC7, or as plain RGBA",
                            unread_ktx_format(header, descriptor)));
  }
  if (scheme > Supercompression::zlib)
    return fail(codes::texture_unreadable, "its supercompression is neither Zstandard nor zlib");

  StoredTexture texture{*coding};
  KILN_TRY(texture.shape, ktx_shape(header));
  apply_ktx_metadata(metadata, texture);
  KILN_CHECK(texture.check(options));
  KILN_TRY(std::vector<std::string_view> levels, find_ktx_levels(bytes, texture, scheme));
  std::string inflated;
  const auto fetch = [&](std::uint32_t level, std::uint32_t picture) -> Result<std::string_view> {
    const std::uint64_t length = texture.stored_bytes(level);
    if (picture == 0 && scheme != Supercompression::none) {
      inflated.resize(length * texture.shape.layers * texture.shape.faces());
      if (!inflate_level(scheme, levels[level], inflated)) return damaged_picture();
      levels[level] = inflated;
    }
    return levels[level].substr(picture * length, length);
  };
  return texture.decode(fetch, options);
}

}  // namespace kiln::media
