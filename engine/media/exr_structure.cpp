// OpenEXR's library makes what it can of a file that ends early, and finds out only as it decodes. This walks
// the file's structure first.
#include <algorithm>

#include "engine/media/byte_reader.hpp"
#include "engine/media/codecs.hpp"

namespace kiln::media {
namespace {

constexpr std::uint32_t exr_tiled_flag = 0x200;
constexpr std::uint32_t exr_deep_flag = 0x800;
constexpr std::uint32_t exr_multipart_flag = 0x1000;

/// Takes the header of each part, and returns whether that part is tiled.
std::vector<bool> take_exr_headers(ByteReader& file, std::uint32_t flags) {
  const bool is_multipart = (flags & exr_multipart_flag) != 0;
  std::vector<bool> parts;
  // An empty name ends a header, and an empty header ends the list of parts.
  while (!file.take_text().empty()) {
    bool is_tiled = (flags & exr_tiled_flag) != 0;
    do {
      const std::string_view type = file.take_text();
      const std::string_view value = file.take_bytes(file.take<std::uint32_t>());
      is_tiled |= is_multipart && type == "string" && value == "tiledimage";
    } while (!file.take_text().empty());
    parts.push_back(is_tiled);
    if (!is_multipart) break;
  }
  return parts;
}

/// The tables of offsets end where the first chunk starts.
Result<std::uint64_t> take_offset_of_last_chunk(ByteReader& file) {
  std::uint64_t first = UINT64_MAX;
  std::uint64_t last = 0;
  while (file.position() < first) {
    const auto offset = file.take<std::uint64_t>();
    if (offset < file.position()) return damaged_picture();
    first = std::min(first, offset);
    last = std::max(last, offset);
  }
  return last;
}

}  // namespace

Result<void> check_exr_structure(std::string_view bytes) {
  ByteReader file(bytes, 4);
  const auto flags = file.take<std::uint32_t>();
  if ((flags & exr_deep_flag) != 0)
    return fail(codes::texture_unreadable, "it is a deep OpenEXR picture; flatten it first");
  const std::vector<bool> tiled_parts = take_exr_headers(file, flags);
  if (file.ran_out()) return damaged_picture();
  KILN_TRY(const std::uint64_t offset, take_offset_of_last_chunk(file));

  ByteReader chunk(bytes, offset);
  const std::uint32_t part = (flags & exr_multipart_flag) != 0 ? chunk.take<std::uint32_t>() : 0;
  if (part >= tiled_parts.size()) return damaged_picture();
  // A chunk begins with its tile's place and level, or with its first row.
  chunk.take_bytes(tiled_parts[part] ? 16 : 4);
  chunk.take_bytes(chunk.take<std::uint32_t>());
  if (chunk.ran_out()) return damaged_picture();
  return {};
}

}  // namespace kiln::media
