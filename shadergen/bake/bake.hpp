// Compiles every variant of many shaders, on all cores, through a cache. docs/baking.md is the manual.
#pragma once

#include <functional>

#include "shadergen/bake/baked_pack.hpp"
#include "shadergen/project/sources.hpp"

namespace kiln::bake {

/// In all shaders together.
inline constexpr std::size_t max_variants = 1 << 20;

using project::BakeSource;

struct Settings {
  project::CodeSettings code;
  /// 0 for one to each core.
  std::uint32_t jobs = 0;
  /// Empty for none.
  std::filesystem::path cache;
  std::uint64_t max_cache_bytes = std::uint64_t{2} << 30;
  /// Where to keep a CompileRecord of the modules. Empty for none.
  std::filesystem::path record;
  std::optional<Shard> shard;
  /// Where the paths in a ShardNote start.
  std::filesystem::path root;
  /// Called by the workers, several at once.
  std::function<void(std::size_t done, std::size_t total)> progress;
  /// Reads from disk when empty. The workers call it, as they do the next.
  FileReader read_file;
  /// Once it is true, no further variant is compiled, and the outcome is empty.
  std::function<bool()> is_cancelled;
};

struct Counts {
  std::size_t variants = 0;
  /// Those that a front end ran for. The others were cached, or expanded to the same text as one of these.
  std::size_t compiled = 0;
  std::size_t cached = 0;
  std::size_t failed = 0;
};

/// A diagnostic, and the variants that gave it.
struct AttributedDiagnostic {
  Diagnostic diagnostic;
  /// As in "2 variants of lit, all with FOG=1".
  std::string variants;
  std::size_t variant_count = 0;
};

struct Outcome {
  /// Absent after any error.
  std::optional<BakedPack> contents;
  /// Each once, with a note on the variants that share it.
  Diagnostics diagnostics;
  /// Those of them that a variant gave, without the notes on variants.
  std::vector<AttributedDiagnostic> attributed;
  Counts counts;
  /// The files that were read, and the absent ones that would have been.
  std::vector<std::filesystem::path> dependencies;
  std::vector<std::filesystem::path> missing;
};

/// The contents depend on neither the order of the sources, nor the jobs, nor what the cache holds.
[[nodiscard]] Outcome bake(std::vector<BakeSource> sources, const Settings& settings);

}  // namespace kiln::bake
