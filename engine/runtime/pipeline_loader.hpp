// Turns saves into versions of pipelines, on workers.
#pragma once

#include <optional>

#include "engine/runtime/pipeline_version.hpp"

namespace kiln::runtime {

/// What came of a pipeline's saves since the render thread last asked.
struct LoadResult {
  Pipeline pipeline;
  /// The last good one, if there was any.
  std::optional<LoadedVersion> loaded;
  std::vector<StepTime> steps;
  Stopwatch::Clock::time_point loaded_at;
  /// These are of the newest.
  Diagnostics diagnostics;
  std::vector<std::filesystem::path> files;
  bool previewed = false;
};

/// Any thread may call it, but only one may take results.
class PipelineLoader {
 public:
  struct Job {
    Pipeline pipeline;
    std::shared_ptr<const PipelineConfig> config;
  };

  explicit PipelineLoader(const Environment& environment);

  /// Adds pipelines, or gives them other configurations. Their results come together.
  void load(std::span<const Job> jobs);
  void remove(Pipeline pipeline);
  [[nodiscard]] std::vector<LoadResult> take_finished();

  void file_changed(const std::filesystem::path& file) { reloader_.watcher().changed(file); }
  [[nodiscard]] SourceFiles& files() { return files_; }
  [[nodiscard]] JobQueue& jobs() { return reloader_.jobs(); }

 private:
  /// What lasts from one of a pipeline's loads to the next.
  struct Progress {
    std::shared_ptr<const PipelineVersion> latest;
    /// Guarded by the reloader's lock.
    LoadResult undelivered;
  };
  struct Task {
    std::shared_ptr<const PipelineConfig> config;
    std::vector<std::shared_ptr<SharedShader>> shaders;
    std::shared_ptr<Progress> progress;
    Stopwatch::Clock::time_point asked_at;
  };

  watch::Reloader::Asset describe(const Job& job);
  void run(const Task& task, watch::Reloader::Attempt& attempt);
  void publish(Progress& progress, LoadResult& result, std::shared_ptr<const PipelineVersion>& latest);

  const Environment& environment_;
  FileOverlay files_;
  ShaderLibrary library_;
  /// Guards the map, and each `latest` in it.
  std::mutex mutex_;
  std::map<Pipeline, std::shared_ptr<Progress>> progress_;
  std::vector<LoadResult> finished_;
  /// Last, so that its jobs stop first.
  watch::Reloader reloader_;
};

}  // namespace kiln::runtime
