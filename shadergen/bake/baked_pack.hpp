// The result of a bake or a merge, and how it is written as a pack.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include <kiln/pack.hpp>

#include "shadergen/bake/chunk_store.hpp"
#include "shadergen/bake/input_files.hpp"

namespace kiln::bake {

struct BakedVariant {
  std::uint32_t number = 0;
  ChunkStore::Id code = 0;
  ChunkStore::Id metadata = 0;
};

struct BakedShader {
  PackedShader record;
  /// By number.
  std::vector<BakedVariant> variants;
};

/// Part `index` of `count`, from 1.
struct Shard {
  std::uint32_t index = 1;
  std::uint32_t count = 1;
};

/// What lets `merge` tell that shards belong together.
struct ShardNote {
  Shard shard;
  /// Of the shaders, their variants, the options and the tools' versions.
  Digest plan;
  /// The files that this shard read, by their paths from the root.
  std::vector<FileDigest> files;
};

void fields(auto& archive, ShardNote& value) {
  archive(value.shard.index, value.shard.count, value.plan, value.files);
}

struct BakedPack {
  Target target;
  /// By name.
  std::vector<BakedShader> shaders;
  std::unique_ptr<ChunkStore> chunks = std::make_unique<ChunkStore>();
  std::optional<ShardNote> shard;

  [[nodiscard]] Result<Shader> shader(const BakedVariant& variant) const;
};

/// Replaces the file whole or leaves it alone. The bytes do not depend on the chunks' ids. Returns their
/// count.
[[nodiscard]] Result<std::uint64_t> write_pack(const BakedPack& contents, const std::filesystem::path& file);

/// Takes every shard of one bake, in any order, or one whole pack. Fails with "shard-mismatch" otherwise.
[[nodiscard]] Result<BakedPack> merge(std::span<const std::filesystem::path> files);

}  // namespace kiln::bake
