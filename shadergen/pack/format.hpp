// The layout of a pack, which docs/formats.md describes: a header, three tables of sorted rows, then the
// chunks. Every row and every chunk has a checksum of its own, so a reader checks what it touches and no
// more.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace kiln::pack {

static_assert(std::endian::native == std::endian::little, "rows are copied as they lie in memory");

inline constexpr std::string_view pack_magic = "KILNPACK";
/// A pack has the first version unless a shader needs more, so that older readers can open it.
inline constexpr std::uint32_t first_pack_version = 1;
inline constexpr std::uint32_t newest_pack_version = 2;
inline constexpr std::uint32_t no_chunk = UINT32_MAX;

/// Once decompressed.
inline constexpr std::size_t max_code_size = std::size_t{64} << 20;
inline constexpr std::size_t max_record_size = std::size_t{4} << 20;

struct Header {
  std::array<char, 8> magic{};
  std::uint32_t version = first_pack_version;
  /// Major and minor. SPIR-V's are zeros if no version was requested.
  std::array<std::uint8_t, 2> vulkan{};
  std::array<std::uint8_t, 2> spirv{};
  std::uint64_t file_size = 0;
  std::uint32_t scalar_block_layout = 0;
  std::uint32_t name_count = 0;
  std::uint32_t variant_count = 0;
  std::uint32_t chunk_count = 0;
  /// The chunk of a ShardNote, in a pack that is one part of a bake.
  std::uint32_t shard = no_chunk;
  std::uint32_t check = 0;
};

/// Sorted by hash. A shader has one for its name, and another for its file if that differs.
struct NameRow {
  std::uint64_t hash = 0;
  /// The chunk of its PackedShader.
  std::uint32_t record = 0;
  std::uint32_t first_variant = 0;
  std::uint32_t variant_count = 0;
  std::uint32_t check = 0;
};

/// One shader's are sorted by number. See variants.hpp.
struct VariantRow {
  std::uint32_t number = 0;
  /// The chunks of its words and of its ShaderMetadata.
  std::uint32_t code = 0;
  std::uint32_t metadata = 0;
  std::uint32_t check = 0;
};

/// A chunk is one zstd frame.
struct ChunkRow {
  std::uint64_t offset = 0;
  std::uint64_t hash = 0;
  std::uint32_t size = 0;
  std::uint32_t check = 0;
};

/// Where each part starts.
struct Offsets {
  explicit Offsets(const Header& header)
      : variants(names + std::uint64_t{header.name_count} * sizeof(NameRow)),
        chunks(variants + std::uint64_t{header.variant_count} * sizeof(VariantRow)),
        data(chunks + std::uint64_t{header.chunk_count} * sizeof(ChunkRow)) {}

  std::uint64_t names = sizeof(Header);
  std::uint64_t variants;
  std::uint64_t chunks;
  std::uint64_t data;
};

[[nodiscard]] std::uint64_t hash64(std::string_view bytes, std::uint64_t seed = 0);

template <class Row>
[[nodiscard]] std::string_view bytes_of(const Row& row) {
  static_assert(std::has_unique_object_representations_v<Row>);
  return {reinterpret_cast<const char*>(&row), sizeof(Row)};
}

/// What `check` must hold. It covers the row's place too, so that a row which has moved is caught.
template <class Row>
[[nodiscard]] std::uint32_t check_of(const Row& row, std::uint64_t offset) {
  return static_cast<std::uint32_t>(hash64(bytes_of(row).substr(0, sizeof(Row) - sizeof(row.check)), offset));
}

/// Nothing, if the frame is damaged or holds more than `limit` bytes.
[[nodiscard]] std::optional<std::string> decompress(std::string_view chunk, std::size_t limit);

}  // namespace kiln::pack
