// Takes one variant to its module, doing each step at most once for all that share it:
//
//   variant, and the files that it read last time --cache--> module
//   variant --preprocess--> text, compiled once --front end--> draft, completed once or --cache--> module
//
// No thread waits for another's work. It notes where the result will be, and takes the next variant.
#pragma once

#include <atomic>
#include <deque>

#include "shadergen/bake/bake.hpp"
#include "shadergen/bake/cache.hpp"
#include "shadergen/compile/draft.hpp"

namespace kiln::bake {

struct BakedModule {
  bool good = false;
  ChunkStore::Id code = 0;
  ChunkStore::Id facts = 0;
  /// They name no file, since several files may come to one module.
  const Diagnostics* diagnostics = nullptr;
};

/// What a front end made of a variant.
struct Translated {
  /// Null if it failed.
  const BakedModule* module = nullptr;
  Digest module_key;
  const Diagnostics* diagnostics = nullptr;
};

/// A source, with what is the same for all its variants.
struct Recipe {
  const Source* source = nullptr;
  /// Of the options and the tools. It holds no path.
  Digest settings;
  /// Only then is it worth preprocessing them.
  bool has_variants = false;
};

class Oven {
 public:
  Oven(const Settings& settings, Snapshot& snapshot, Cache& cache, ChunkStore& chunks);

  /// Any number of threads may call it. The result may be read once all the calls have returned.
  [[nodiscard]] const Translated* bake(const Recipe& recipe, std::uint32_t variant);

  /// Caches the variants that met a compile of their text in progress. Call it after the last `bake`.
  void cache_latecomers();

  [[nodiscard]] std::size_t compiled() const { return compiled_; }
  [[nodiscard]] std::size_t cached() const { return cached_; }

 private:
  struct Latecomer {
    Digest key;
    std::vector<Seen> files;
    const Translated* translated;
  };

  [[nodiscard]] CompileOptions options_for(const Source& source, std::vector<Define> defines) const;
  [[nodiscard]] std::vector<Seen> seen_by(const Compilation& record);
  const Translated* recall(Digest key);
  void remember(Digest key, std::vector<Seen> files, const Translated& translated);
  const Translated* bake_by_text(const Recipe& recipe, const CompileOptions& options, Digest key);
  Translated translate(const Recipe& recipe, const CompileOptions& options, Digest key);
  const BakedModule* recall_module(Digest key);
  const BakedModule* make_module(Digest key, const Draft& draft, const CompileOptions& options);
  const Diagnostics* intern(const Diagnostics& diagnostics);
  const Translated* keep(const Translated& translated);

  const Settings& settings_;
  Snapshot& snapshot_;
  Cache& cache_;
  ChunkStore& chunks_;
  Digest builds_ = digest_builds();
  std::chrono::system_clock::time_point start_ = std::chrono::system_clock::now();
  std::atomic<std::size_t> compiled_ = 0;
  std::atomic<std::size_t> cached_ = 0;

  std::mutex mutex_;
  /// Whoever inserts an entry fills it in. An entry of `texts_` has no diagnostics until then.
  std::map<Digest, Translated> texts_;
  std::map<Digest, BakedModule> modules_;
  std::map<Digest, Diagnostics> diagnostics_;
  std::deque<Translated> others_;
  std::vector<Latecomer> latecomers_;
};

}  // namespace kiln::bake
