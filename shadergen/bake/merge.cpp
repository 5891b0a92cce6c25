#include <algorithm>
#include <unordered_map>

#include <fmt/core.h>

#include "shadergen/bake/baked_pack.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/pack/reader.hpp"

namespace kiln::bake {
namespace {

class Merger {
 public:
  Result<void> add(const std::filesystem::path& file) {
    KILN_TRY(const pack::Reader reader, pack::Reader::open(file));
    KILN_TRY(const ShardNote note, note_of(reader));
    KILN_TRY(const std::vector<pack::NamedRecord> records, reader.all_shaders());
    if (names_.empty()) {
      first_ = note;
      pack_.target = reader.target();
      for (const pack::NamedRecord& record : records) pack_.shaders.push_back({.record = record.shader});
    }
    KILN_CHECK(admit(reader.file_name(), note, records));

    std::unordered_map<std::uint32_t, ChunkStore::Id> ids;
    const auto copy = [&](std::uint32_t index) -> Result<ChunkStore::Id> {
      if (const auto found = ids.find(index); found != ids.end()) return found->second;
      KILN_TRY(std::string chunk, reader.chunk(index));
      return ids[index] = pack_.chunks->add(std::move(chunk));
    };
    for (std::size_t at = 0; at < records.size(); ++at) {
      KILN_TRY(const std::vector<pack::VariantRow> rows, reader.variants_of(records[at]));
      for (const pack::VariantRow& row : rows) {
        KILN_TRY(const ChunkStore::Id code, copy(row.code));
        KILN_TRY(const ChunkStore::Id metadata, copy(row.metadata));
        pack_.shaders[at].variants.push_back({row.number, code, metadata});
      }
    }
    return {};
  }

  Result<BakedPack> finish() {
    for (std::uint32_t index = 1; index <= first_.shard.count; ++index) {
      if (!names_.contains(index))
        return fail(codes::shard_mismatch, fmt::format("shard {}/{} is missing", index, first_.shard.count));
    }
    for (BakedShader& shader : pack_.shaders) std::ranges::sort(shader.variants, {}, &BakedVariant::number);
    return std::move(pack_);
  }

 private:
  /// A whole pack is the only shard of its bake.
  static Result<ShardNote> note_of(const pack::Reader& reader) {
    if (reader.header().shard == pack::no_chunk) return ShardNote();
    KILN_TRY(const std::string bytes, reader.contents(reader.header().shard, pack::max_code_size));
    std::optional<ShardNote> note = pack::decode<ShardNote>(bytes);
    if (!note) return reader.damaged("its note on shards is malformed");
    return std::move(*note);
  }

  Result<void> admit(const std::string& name, const ShardNote& note,
                     std::span<const pack::NamedRecord> records) {
    const auto mismatch = [&](const std::string& cause) { return fail(codes::shard_mismatch, cause, name); };
    const auto [index, count] = note.shard;
    if (!names_.empty() && (note.plan == Digest() || first_.plan == Digest()))
      return mismatch("only the shards of one bake can be merged, and a whole pack was given");
    if (count != first_.shard.count || note.plan != first_.plan ||
        !std::ranges::equal(records, pack_.shaders, {}, &pack::NamedRecord::shader, &BakedShader::record)) {
      return mismatch(
          fmt::format("it is not from the same bake as {}: their shaders, options, tools or counts "
                      "of shards differ",
                      names_.begin()->second));
    }
    if (const auto [earlier, is_new] = names_.try_emplace(index, name); !is_new)
      return mismatch(fmt::format("it is shard {}/{}, and so is {}", index, count, earlier->second));
    for (const FileDigest& file : note.files) {
      const auto& [digest, witness] = files_.try_emplace(file.path, file.digest, index).first->second;
      if (digest != file.digest)
        return mismatch(fmt::format("it was baked from another {} than {} was", file.path, names_[witness]));
    }
    return {};
  }

  BakedPack pack_;
  ShardNote first_;
  /// By shard.
  std::map<std::uint32_t, std::string> names_;
  /// With the first shard to have read each.
  std::map<std::string, std::pair<Digest, std::uint32_t>> files_;
};

}  // namespace

Result<BakedPack> merge(std::span<const std::filesystem::path> files) {
  Merger merger;
  for (const std::filesystem::path& file : files) KILN_CHECK(merger.add(file));
  return merger.finish();
}

}  // namespace kiln::bake
