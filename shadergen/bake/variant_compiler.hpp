// Compiles variants, and shares work between them at three points:
//
//   1. A variant whose files have not changed takes its module from the cache.
//   2. Variants that preprocess to the same tokens go through glslang once.
//   3. Variants whose front end gives the same words are legalized and optimized once, or found in the cache.
//
// No thread waits for another's work. It keeps a pointer to where the result will be, and takes the next
// variant.
#pragma once

#include <atomic>
#include <deque>

#include "shadergen/bake/bake.hpp"
#include "shadergen/bake/cache.hpp"
#include "shadergen/compile/draft.hpp"
#include "shadergen/pack/records.hpp"

namespace kiln::bake {

struct BakedModule {
  bool good = false;
  ChunkStore::Id code = 0;
  ChunkStore::Id metadata = 0;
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

/// A source, with the part of the cache key that all its variants share.
struct KeyedSource {
  const BakeSource* source = nullptr;
  /// Of the options and the tools. It holds no path.
  Digest settings;
  /// Looking for equal preprocessed text pays only if there are several.
  bool has_variants = false;
};

/// Reflects the shader again with another value for each constant, and sees what moves.
[[nodiscard]] std::vector<pack::SpecEffect> find_spec_effects(const Shader& shader, const Target& target);

class VariantCompiler {
 public:
  VariantCompiler(const Settings& settings, InputFiles& inputs, Cache& cache, ChunkStore& chunks)
      : settings_(settings), inputs_(inputs), cache_(cache), chunks_(chunks) {}

  /// Any number of threads may call it. The result may be read once all the calls have returned.
  [[nodiscard]] const Translated* bake(const KeyedSource& keyed, std::uint32_t variant);

  /// Caches the variants whose text another thread was still compiling. Call it after the last `bake`.
  void store_pending();

  /// A module's errors, at their lines in one of the variants that came to it. Any thread may call it.
  [[nodiscard]] const Diagnostics* explain(const BakeSource& source, std::uint32_t variant,
                                           const BakedModule& refused);

  [[nodiscard]] std::size_t compiled() const { return compiled_; }
  [[nodiscard]] std::size_t cached() const { return cached_; }

 private:
  struct PendingEntry {
    Digest key;
    std::vector<FileDigest> files;
    const Translated* translated;
  };

  [[nodiscard]] CompileOptions options_for(const BakeSource& source, std::vector<Define> defines);
  [[nodiscard]] std::vector<FileDigest> digests_of(const Compilation& record);
  const Translated* load_variant(Digest key);
  void store_variant(Digest key, std::vector<FileDigest> files, const Translated& translated);
  const Translated* compile_once_per_text(const KeyedSource& keyed, const CompileOptions& options,
                                          Digest key);
  Translated translate(const KeyedSource& keyed, const CompileOptions& options, Digest key);
  Translated complete(const Result<Draft>& draft, const Compilation& record, const KeyedSource& keyed,
                      const CompileOptions& options, Digest key);
  const BakedModule* load_module(Digest key);
  const BakedModule* make_module(Digest key, const Draft& draft, const CompileOptions& options);
  const Diagnostics* intern(const Diagnostics& diagnostics);
  const Translated* keep(const Translated& translated);

  const Settings& settings_;
  InputFiles& inputs_;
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
  std::vector<PendingEntry> pending_;
};

}  // namespace kiln::bake
