// Turns saves into versions of pipelines, on workers. A save is delivered as soon as it can be drawn. Its
// follow-up does the rest in the background: the twin, the check of the functions that are never reached, and
// the compile that a number edit skipped.
#pragma once

#include <optional>
#include <set>

#include "engine/runtime/shader_library.hpp"
#include "engine/runtime/version_twin.hpp"

namespace kiln::runtime {

/// What came of a pipeline's saves since the render thread last asked.
struct LoadResult {
  Pipeline pipeline;
  /// Otherwise there was only a follow-up.
  bool has_save = false;
  /// The last good one, if there was any.
  std::optional<LoadedVersion> loaded;
  std::vector<StepTime> steps;
  Stopwatch::Clock::time_point loaded_at;
  /// The version that the render thread has, with what its follow-up added. It draws the same picture.
  std::shared_ptr<const PipelineVersion> completed;
  /// These are of the newest.
  Diagnostics diagnostics;
  std::vector<std::filesystem::path> files;
  bool previewed = false;
  bool is_refused = false;
};

/// Any thread may call it, but only one may take results or wait.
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

  /// For the driver's work that no edit waits on. These jobs run one at a time, on a thread of their own.
  void run_in_background(JobQueue::Job job) { background_.run_in_background(std::move(job)); }
  void wait_until_idle();

  void file_changed(const std::filesystem::path& file) { reloader_.watcher().changed(file); }
  [[nodiscard]] SourceFiles& files() { return files_; }

 private:
  /// What lasts from one of a pipeline's loads to the next.
  struct Progress {
    /// These three are guarded by the loader's mutex.
    std::shared_ptr<const PipelineVersion> latest;
    LoadResult undelivered;
    std::uint64_t saves = 0;

    TwinTracker twins;
    std::atomic<bool> is_catching_up = false;
  };
  struct Task {
    std::shared_ptr<const PipelineConfig> config;
    std::vector<std::shared_ptr<SharedShader>> shaders;
    std::shared_ptr<Progress> progress;
    Stopwatch::Clock::time_point asked_at;
  };

  watch::Reloader::Asset describe(const Job& job);
  void run(const Task& task, watch::Reloader::Attempt& attempt);
  /// Returns how many saves have been published.
  std::uint64_t publish(Progress& progress, LoadResult& result,
                        std::shared_ptr<const PipelineVersion>& latest);
  void deliver(Progress& progress);
  [[nodiscard]] std::shared_ptr<const PipelineVersion> latest_of(const Progress& progress);

  // In follow_up.cpp. The diagnostics are replaced only while the save of that number is the newest.
  void follow_up_later(const std::shared_ptr<Progress>& progress,
                       const std::shared_ptr<const PipelineVersion>& version, std::uint64_t save);
  void follow_up(Progress& progress, const PipelineVersion& version, std::uint64_t save);
  [[nodiscard]] Result<LoadedVersion> complete(Progress& progress, const PipelineVersion& version);
  void catch_up_with_twin(const std::shared_ptr<Progress>& progress, const PipelineVersion& version);

  const Environment& environment_;
  FileOverlay files_;
  ShaderLibrary library_;
  /// It may be taken under the reloader's lock.
  std::mutex mutex_;
  std::map<Pipeline, std::shared_ptr<Progress>> progress_;
  /// Those for which a follow-up has left something to deliver.
  std::set<Pipeline> followed_up_;
  std::vector<LoadResult> finished_;
  std::atomic<bool> is_awaited_ = false;
  /// These three are last, so that their jobs stop first. Follow-ups have a queue of their own, since a
  /// driver may take seconds over a twin.
  JobQueue background_;
  JobQueue follow_ups_;
  watch::Reloader reloader_;
};

}  // namespace kiln::runtime
