#include "shadergen/bake/baked_pack.hpp"

#include <algorithm>
#include <set>

#include "shadergen/base/files.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/pack/format.hpp"
#include "shadergen/pack/records.hpp"

namespace kiln::bake {
namespace {

std::optional<pack::ShaderMetadata> metadata_in(std::string_view chunk) {
  return pack::decode_metadata(pack::decompress(chunk, pack::max_record_size).value_or(""));
}

/// The lowest that can hold the shaders.
Result<std::uint32_t> version_for(const BakedPack& contents) {
  std::set<ChunkStore::Id> seen;
  for (const BakedShader& shader : contents.shaders) {
    for (const BakedVariant& variant : shader.variants) {
      if (!seen.insert(variant.metadata).second) continue;
      KILN_TRY(const std::string chunk, contents.chunks->get(variant.metadata));
      const std::optional<pack::ShaderMetadata> metadata = metadata_in(chunk);
      if (metadata && !pack::fits_first_version(*metadata)) return pack::newest_pack_version;
    }
  }
  return pack::first_pack_version;
}

/// The tables of a pack, whose chunks lie in the order of their first use.
class Tables {
 public:
  Tables(const BakedPack& contents, std::uint32_t version)
      : store_(*contents.chunks), header_{.version = version} {
    for (const BakedShader& shader : contents.shaders) add(shader);
    std::ranges::stable_sort(names_, {}, &pack::NameRow::hash);
    if (contents.shard) header_.shard = place(store_.add(compress(pack::encode(*contents.shard))));

    const Target& target = contents.target;
    pack::pack_magic.copy(header_.magic.data(), header_.magic.size());
    header_.vulkan = {target.vulkan.major, target.vulkan.minor};
    if (target.spirv) header_.spirv = {target.spirv->major, target.spirv->minor};
    header_.scalar_block_layout = target.scalar_block_layout ? 1 : 0;
    header_.name_count = static_cast<std::uint32_t>(names_.size());
    header_.variant_count = static_cast<std::uint32_t>(variants_.size());
    header_.chunk_count = static_cast<std::uint32_t>(order_.size());
    header_.file_size = pack::Offsets(header_).data;
    for (const ChunkStore::Id id : order_) {
      chunks_.push_back(
          {.offset = header_.file_size, .hash = store_.hash_of(id), .size = store_.size_of(id)});
      header_.file_size += store_.size_of(id);
    }
  }

  [[nodiscard]] std::string bytes() const {
    std::string out;
    const auto append = [&](auto row) {
      row.check = pack::check_of(row, out.size());
      out += pack::bytes_of(row);
    };
    append(header_);
    std::ranges::for_each(names_, append);
    std::ranges::for_each(variants_, append);
    std::ranges::for_each(chunks_, append);
    return out;
  }

  [[nodiscard]] std::span<const ChunkStore::Id> chunk_order() const { return order_; }
  [[nodiscard]] std::uint64_t file_size() const { return header_.file_size; }

 private:
  std::uint32_t place(ChunkStore::Id id) {
    places_.resize(store_.count(), pack::no_chunk);
    if (places_[id] == pack::no_chunk) {
      places_[id] = static_cast<std::uint32_t>(order_.size());
      order_.push_back(id);
    }
    return places_[id];
  }

  void add(const BakedShader& shader) {
    pack::NameRow row{.hash = pack::hash64(shader.record.name),
                      .record = place(store_.add(compress(pack::encode_record(shader.record)))),
                      .first_variant = static_cast<std::uint32_t>(variants_.size()),
                      .variant_count = static_cast<std::uint32_t>(shader.variants.size())};
    names_.push_back(row);
    row.hash = pack::hash64(shader.record.file);
    if (shader.record.file != shader.record.name) names_.push_back(row);
    for (const BakedVariant& variant : shader.variants)
      variants_.push_back({variant.number, place(variant.code), place(variant.metadata)});
  }

  ChunkStore& store_;
  pack::Header header_;
  std::vector<pack::NameRow> names_;
  std::vector<pack::VariantRow> variants_;
  std::vector<pack::ChunkRow> chunks_;
  std::vector<ChunkStore::Id> order_;
  /// By id, the position in `order_`.
  std::vector<std::uint32_t> places_;
};

}  // namespace

Result<Shader> BakedPack::shader(const BakedVariant& variant) const {
  KILN_TRY(const std::string code_chunk, chunks->get(variant.code));
  KILN_TRY(const std::string metadata_chunk, chunks->get(variant.metadata));
  const std::string code = pack::decompress(code_chunk, pack::max_code_size).value_or("");
  std::optional<pack::ShaderMetadata> metadata = metadata_in(metadata_chunk);
  std::optional<Shader> unpacked = metadata ? pack::unpack_shader(code, std::move(*metadata)) : std::nullopt;
  if (!unpacked) return fail(codes::pack_damaged, "the pack is damaged: a shader is malformed");
  return std::move(*unpacked);
}

Result<std::uint64_t> write_pack(const BakedPack& contents, const std::filesystem::path& file) {
  KILN_TRY(const std::uint32_t version, version_for(contents));
  const Tables tables(contents, version);
  KILN_CHECK(save_file(file, [&](const Append& append) -> Result<void> {
    append(tables.bytes());
    for (const ChunkStore::Id id : tables.chunk_order()) {
      KILN_TRY(const std::string chunk, contents.chunks->get(id));
      append(chunk);
    }
    return {};
  }));
  return tables.file_size();
}

}  // namespace kiln::bake
