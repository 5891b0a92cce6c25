#include "shadergen/pack/reader.hpp"

#include <algorithm>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/files.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/pack/variants.hpp"

namespace kiln::pack {
namespace {

/// The first index below `count` for which `is_before` is false.
template <class IsBefore>
Result<std::uint64_t> first_not_before(std::uint64_t count, const IsBefore& is_before) {
  std::uint64_t low = 0;
  while (low < count) {
    const std::uint64_t middle = low + (count - low) / 2;
    KILN_TRY(const bool before, is_before(middle));
    if (before) {
      low = middle + 1;
    } else {
      count = middle;
    }
  }
  return low;
}

}  // namespace

Result<Reader> Reader::open(const std::filesystem::path& file) {
  Reader reader;
  reader.file_name_ = to_utf8(file);
  KILN_TRY(reader.file_, open_file(file));
  KILN_CHECK(reader.read_header(reader.file_->status().size));
  return reader;
}

Result<Reader> Reader::from_memory(std::string_view bytes) {
  Reader reader;
  reader.memory_ = bytes;
  KILN_CHECK(reader.read_header(bytes.size()));
  return reader;
}

tl::unexpected<Diagnostics> Reader::damaged(std::string_view cause) const {
  return fail(codes::pack_damaged, fmt::format("the pack is damaged: {}", cause), file_name_);
}

Result<void> Reader::read(std::uint64_t offset, std::span<char> bytes) const {
  platform::Expected<std::size_t> size = 0;
  if (file_) {
    size = file_->read_at(offset, bytes);
  } else if (offset < memory_.size()) {
    size = memory_.copy(bytes.data(), bytes.size(), offset);
  }
  if (!size) return fail(codes::file_unreadable, "cannot read it: " + size.error().message(), file_name_);
  if (*size != bytes.size()) return damaged("it is truncated");
  return {};
}

Result<void> Reader::read_header(std::uint64_t size) {
  KILN_CHECK(read(0, {reinterpret_cast<char*>(&header_), std::min<std::uint64_t>(size, sizeof(Header))}));
  if (!bytes_of(header_).starts_with(pack_magic))
    return fail(codes::not_a_pack, size == 0 ? "the file is empty" : "the file is not a Kiln pack",
                file_name_);
  if (size < sizeof(Header)) return damaged("it is truncated");
  if (header_.version < first_pack_version || header_.version > newest_pack_version) {
    return fail(codes::pack_version,
                fmt::format("the pack is version {}, and this Kiln reads up to version {}: bake it again",
                            header_.version, newest_pack_version),
                file_name_);
  }
  if (header_.check != check_of(header_, 0) || Offsets(header_).data > header_.file_size)
    return damaged("its header fails its checksum");
  if (size != header_.file_size) {
    return damaged(fmt::format("it {}, with {} bytes instead of {}",
                               size < header_.file_size ? "is truncated" : "has grown", size,
                               header_.file_size));
  }
  target_.vulkan = {header_.vulkan[0], header_.vulkan[1]};
  if (header_.spirv[0] != 0) target_.spirv = Version{header_.spirv[0], header_.spirv[1]};
  target_.scalar_block_layout = header_.scalar_block_layout != 0;
  return {};
}

template <class Row>
Result<Row> Reader::row(std::uint64_t table, std::uint32_t count, std::uint64_t index) const {
  if (index >= count) return damaged("it refers to a row that it lacks");
  const std::uint64_t offset = table + index * sizeof(Row);
  Row found;
  KILN_CHECK(read(offset, {reinterpret_cast<char*>(&found), sizeof(Row)}));
  if (found.check != check_of(found, offset))
    return damaged(fmt::format("the row at byte {} fails its checksum", offset));
  return found;
}

Result<NameRow> Reader::name_row(std::uint64_t index) const {
  return row<NameRow>(Offsets(header_).names, header_.name_count, index);
}

Result<VariantRow> Reader::variant_row(std::uint64_t index) const {
  return row<VariantRow>(Offsets(header_).variants, header_.variant_count, index);
}

Result<ChunkRow> Reader::chunk_row(std::uint64_t index) const {
  return row<ChunkRow>(Offsets(header_).chunks, header_.chunk_count, index);
}

Result<std::string> Reader::chunk(std::uint32_t index) const {
  KILN_TRY(const ChunkRow place, chunk_row(index));
  if (place.offset > header_.file_size || place.size > header_.file_size - place.offset)
    return damaged("a chunk lies past its end");
  std::string bytes(place.size, '\0');
  KILN_CHECK(read(place.offset, bytes));
  if (hash64(bytes) != place.hash)
    return damaged(fmt::format("the chunk at byte {} fails its checksum", place.offset));
  return bytes;
}

Result<std::string> Reader::contents(std::uint32_t index, std::size_t limit) const {
  KILN_TRY(const std::string compressed, chunk(index));
  std::optional<std::string> bytes = decompress(compressed, limit);
  if (!bytes) return damaged("a chunk cannot be decompressed");
  return std::move(*bytes);
}

Result<ShaderMetadata> Reader::metadata(std::uint32_t index) const {
  KILN_TRY(const std::string bytes, contents(index, max_record_size));
  std::optional<ShaderMetadata> decoded = decode_metadata(bytes);
  if (!decoded) return damaged("a shader's reflection is malformed");
  return std::move(*decoded);
}

Result<NamedRecord> Reader::record(const NameRow& row) const {
  KILN_TRY(const std::string bytes, contents(row.record, max_record_size));
  std::optional<PackedShader> shader = decode_shader(bytes);
  if (!shader) return damaged("a shader's record is malformed");
  return NamedRecord{row, std::move(*shader)};
}

Result<std::vector<NamedRecord>> Reader::shaders_named(std::string_view name) const {
  const std::uint64_t hash = hash64(name);
  KILN_TRY(std::uint64_t index, first_not_before(header_.name_count, [&](std::uint64_t at) {
             return name_row(at).map([&](const NameRow& found) { return found.hash < hash; });
           }));
  std::vector<NamedRecord> records;
  for (; index < header_.name_count; ++index) {
    KILN_TRY(const NameRow found, name_row(index));
    if (found.hash != hash) break;
    KILN_TRY(NamedRecord named, record(found));
    if (named.shader.name == name || named.shader.file == name) records.push_back(std::move(named));
  }
  return records;
}

Result<std::vector<NamedRecord>> Reader::all_shaders() const {
  std::vector<NamedRecord> records;
  for (std::uint32_t index = 0; index < header_.name_count; ++index) {
    KILN_TRY(const NameRow found, name_row(index));
    KILN_TRY(NamedRecord named, record(found));
    if (hash64(named.shader.name) == found.hash) records.push_back(std::move(named));
  }
  std::ranges::sort(records, {},
                    [](const NamedRecord& named) { return std::string_view(named.shader.name); });
  return records;
}

Result<std::optional<VariantRow>> Reader::find_variant(const NameRow& shader, std::uint32_t number) const {
  KILN_TRY(const std::uint64_t index, first_not_before(shader.variant_count, [&](std::uint64_t at) {
             return variant_row(shader.first_variant + at).map([&](const VariantRow& found) {
               return found.number < number;
             });
           }));
  if (index == shader.variant_count) return std::nullopt;
  KILN_TRY(const VariantRow found, variant_row(shader.first_variant + index));
  return found.number == number ? std::optional(found) : std::nullopt;
}

Result<std::vector<VariantRow>> Reader::variants_of(const NamedRecord& record) const {
  const std::uint64_t combinations = combinations_of(record.shader.axes);
  std::vector<VariantRow> rows;
  for (std::uint64_t index = 0; index < record.row.variant_count; ++index) {
    KILN_TRY(const VariantRow found, variant_row(record.row.first_variant + index));
    const bool in_order = found.number < combinations && (rows.empty() || rows.back().number < found.number);
    if (!in_order || std::max(found.code, found.metadata) >= header_.chunk_count)
      return damaged("a shader's variants are malformed");
    rows.push_back(found);
  }
  return rows;
}

Result<void> Reader::verify() const {
  KILN_TRY(const std::vector<NamedRecord> records, all_shaders());
  for (const NamedRecord& named : records) KILN_CHECK(variants_of(named));
  for (std::uint32_t index = 0; index < header_.chunk_count; ++index) KILN_CHECK(chunk(index));
  return {};
}

}  // namespace kiln::pack
