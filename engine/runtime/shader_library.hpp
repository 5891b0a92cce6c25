// Compiles each source once, however many pipelines use it.
#pragma once

#include <atomic>

#include "engine/runtime/pipeline_config.hpp"
#include "engine/runtime/source_files.hpp"
#include "engine/runtime/source_save.hpp"
#include "engine/runtime/weak_cache.hpp"

namespace kiln::runtime {

/// A source with all that it is compiled with. Any thread may call it.
class SharedShader {
 public:
  using Clock = watch::Reloader::Clock;

  SharedShader(const FileOverlay& files, watch::Reloader::Key key, SourceCompiler::Desc desc)
      : files_(files), key_(key), compiler_(std::make_shared<SourceCompiler>(std::move(desc))) {}

  [[nodiscard]] watch::Reloader::Key key() const { return key_; }
  void load(watch::Reloader::Attempt& attempt);
  /// Null before the first load.
  [[nodiscard]] std::shared_ptr<const SourceSave> latest() const;

  /// Whether its files had changed by that time, unheard of. It looks only if nobody has since.
  [[nodiscard]] bool was_stale_at(Clock::time_point time);

 private:
  /// If it cannot, the save is left with the files that were read.
  bool take_shortcut(SourceSave& save, watch::Reloader::Attempt& attempt) const;
  void compile(SourceSave& save, watch::Reloader::Attempt& attempt) const;
  SavedFile read(const std::filesystem::path& file, bool& previewed) const;

  const FileOverlay& files_;
  watch::Reloader::Key key_;
  std::shared_ptr<SourceCompiler> compiler_;
  mutable std::mutex mutex_;
  std::shared_ptr<const SourceSave> latest_;
  Clock::time_point read_at_;
};

/// Any thread may call it.
class ShaderLibrary {
 public:
  ShaderLibrary(const Environment& environment, const FileOverlay& files)
      : environment_(environment), files_(files) {}

  /// `source` is one of the configuration's stages.
  [[nodiscard]] std::shared_ptr<SharedShader> get(const std::shared_ptr<const PipelineConfig>& config,
                                                  const ShaderSource& source);

 private:
  const Environment& environment_;
  const FileOverlay& files_;
  std::mutex mutex_;
  WeakCache<SharedShader> shaders_;
  /// They count down, away from the pipelines' ids.
  std::atomic<watch::Reloader::Key> next_key_ = UINT64_MAX;
};

}  // namespace kiln::runtime
