// Compiles each source once, however many pipelines use it.
#pragma once

#include <atomic>

#include "engine/runtime/entry_points.hpp"
#include "engine/runtime/instrumenter.hpp"
#include "engine/runtime/pipeline_config.hpp"
#include "engine/runtime/source_files.hpp"
#include "engine/runtime/weak_cache.hpp"

namespace kiln::runtime {

/// One save of a source.
struct CompiledSource {
  Result<Shader> shader;
  std::vector<EntryPointName> entry_points;
  /// Null if it failed, or is not meant for a driver.
  std::shared_ptr<const InstrumentedCode> code;

  /// Each file that was asked for, with a hash of its bytes if it could be read.
  std::vector<std::pair<std::filesystem::path, std::optional<std::size_t>>> files;
  bool previewed = false;
  /// Of files that cannot be watched.
  Diagnostics warnings;
  std::vector<StepTime> steps;
  watch::Reloader::Clock::time_point changed_at;
};

/// A source with all that it is compiled with. Any thread may call it.
class SharedShader {
 public:
  using Clock = watch::Reloader::Clock;
  /// Reads any files through the reader.
  using Compile = std::function<Compilation(const FileReader&)>;

  struct Desc {
    watch::Reloader::Key key = 0;
    Compile compile;
    /// A file whose text the host has given.
    std::optional<std::pair<std::filesystem::path, std::string>> text;
    /// Null for shaders that are only handed over.
    std::unique_ptr<Instrumenter> instrumenter;
    bool is_validated = true;
  };

  SharedShader(const FileOverlay& files, Desc desc) : files_(files), desc_(std::move(desc)) {}

  [[nodiscard]] watch::Reloader::Key key() const { return desc_.key; }
  void load(watch::Reloader::Attempt& attempt);
  /// Null before the first load.
  [[nodiscard]] std::shared_ptr<const CompiledSource> latest() const;

  /// Whether its files had changed by that time, unheard of. It looks only if nobody has since.
  [[nodiscard]] bool was_stale_at(Clock::time_point time);

 private:
  Result<std::string> read(const std::filesystem::path& file, bool& previewed) const;

  const FileOverlay& files_;
  Desc desc_;
  mutable std::mutex mutex_;
  std::shared_ptr<const CompiledSource> latest_;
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
