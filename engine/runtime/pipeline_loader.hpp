// Turns saves into versions of pipelines, on workers.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "engine/runtime/pipeline_version.hpp"
#include "engine/runtime/source_files.hpp"
#include "engine/watch/reloader.hpp"

namespace kiln::runtime {

/// What came of a pipeline's saves since the render thread last asked.
struct LoadResult {
  std::uint64_t id = 0;
  /// The last good one, if there was any.
  std::optional<LoadedVersion> built;
  std::vector<StepTime> steps;
  Stopwatch::Clock::time_point built_at;
  /// These are of the newest.
  Diagnostics diagnostics;
  std::vector<std::filesystem::path> files;
  bool previewed = false;
};

class PipelineLoader {
 public:
  explicit PipelineLoader(const Environment& environment);

  /// Adds a pipeline, or gives it another configuration.
  void add(std::uint64_t id, std::shared_ptr<const PipelineConfig> config);
  void remove(std::uint64_t id);
  void file_changed(const std::filesystem::path& file) { reloader_.watcher().changed(file); }
  [[nodiscard]] SourceFiles& files() { return files_; }

  [[nodiscard]] std::vector<LoadResult> take_finished();
  [[nodiscard]] JobQueue& jobs() { return reloader_.jobs(); }

 private:
  struct Progress {
    std::shared_ptr<const PipelineVersion> latest;
    LoadResult outcome;
  };

  void load(watch::Reloader::Attempt& attempt, const std::shared_ptr<const PipelineConfig>& config,
            Progress& progress);
  Result<std::string> read(const std::filesystem::path& file, LoadResult& outcome);

  const Environment& environment_;
  std::map<std::uint64_t, std::shared_ptr<Progress>> progress_;
  std::vector<LoadResult> finished_;
  /// Guards each `Progress::latest`.
  std::mutex mutex_;
  FileOverlay files_;
  /// Last, so that its jobs stop first.
  watch::Reloader reloader_;
};

}  // namespace kiln::runtime
