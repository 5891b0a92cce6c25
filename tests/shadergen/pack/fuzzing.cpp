#include "tests/shadergen/pack/fuzzing.hpp"

#include <algorithm>

#include <zstd.h>

#include <kiln/pack.hpp>

#include "shadergen/pack/format.hpp"

namespace kiln::test {
namespace {

/// Leaves alone a row that lies past the end.
template <class Row, class Edit>
void edit_row(std::string& bytes, std::uint64_t offset, const Edit& edit) {
  if (offset + sizeof(Row) > bytes.size()) return;
  Row row;
  bytes.copy(reinterpret_cast<char*>(&row), sizeof(Row), offset);
  edit(row);
  row.check = pack::check_of(row, offset);
  bytes.replace(offset, sizeof(Row), pack::bytes_of(row));
}

template <class Row, class Edit>
void edit_rows(std::string& bytes, std::uint64_t from, std::uint64_t to, const Edit& edit) {
  for (; from < std::min<std::uint64_t>(to, bytes.size()); from += sizeof(Row))
    edit_row<Row>(bytes, from, edit);
}

std::string_view chunk_at(std::string_view bytes, const pack::ChunkRow& row) {
  return bytes.substr(std::min<std::uint64_t>(row.offset, bytes.size()), row.size);
}

pack::Header sealed_header(std::string& bytes) {
  pack::Header header;
  edit_row<pack::Header>(bytes, 0, [&](pack::Header& row) {
    row.file_size = bytes.size();
    header = row;
  });
  return header;
}

}  // namespace

void reseal(std::string& pack) {
  const pack::Offsets at(sealed_header(pack));
  edit_rows<pack::NameRow>(pack, at.names, at.variants, [](auto&) {});
  edit_rows<pack::VariantRow>(pack, at.variants, at.chunks, [](auto&) {});
  edit_rows<pack::ChunkRow>(pack, at.chunks, at.data,
                            [&](auto& row) { row.hash = pack::hash64(chunk_at(pack, row)); });
}

void edit_chunk(std::string& pack, std::size_t choice, const std::function<void(std::string&)>& edit) {
  const pack::Header header = sealed_header(pack);
  const std::uint64_t offset =
      pack::Offsets(header).chunks + choice % std::max(header.chunk_count, 1U) * sizeof(pack::ChunkRow);
  edit_row<pack::ChunkRow>(pack, offset, [&](pack::ChunkRow& row) {
    std::string contents = pack::decompress(chunk_at(pack, row), 1 << 16).value_or("");
    edit(contents);
    std::string chunk(ZSTD_compressBound(contents.size()), '\0');
    chunk.resize(ZSTD_compress(chunk.data(), chunk.size(), contents.data(), contents.size(), 1));
    row = {.offset = pack.size(), .size = static_cast<std::uint32_t>(chunk.size())};
    pack += chunk;
  });
}

bool read_whole_pack(std::string_view pack) {
  const Result<Pack> opened = Pack::from_memory(std::as_bytes(std::span(pack)));
  if (!opened) return false;
  bool good = opened->verify().has_value();
  for (const PackedShader& shader : opened->shaders().value_or(std::vector<PackedShader>(1))) {
    (void)opened->find(shader.file, shader.defines, std::vector<SpecValue>{{0, 4}, {1, 4}});
    for (const auto& variant : opened->variants(shader.name).value_or(std::vector<std::vector<Define>>(1)))
      good &= opened->find(shader.name, variant).has_value();
  }
  return good;
}

}  // namespace kiln::test
