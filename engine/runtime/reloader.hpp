// Turns saves into builds, on workers, and decides when the render thread may have them.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "engine/runtime/build.hpp"
#include "engine/runtime/jobs.hpp"
#include "engine/watch/watcher.hpp"

namespace kiln::reload {

/// What came of a pipeline's saves since the render thread last asked.
struct Outcome {
  std::uint64_t id = 0;
  /// The last good one, if there was any.
  std::optional<Built> built;
  std::vector<StepTime> steps;
  Stopwatch::Clock::time_point built_at;
  /// These are of the newest.
  Diagnostics diagnostics;
  std::vector<std::filesystem::path> files;
  bool previewed = false;
};

/// Each change to a pipeline's files gets the next ticket and a job at once. A job whose ticket is no longer
/// the newest throws its work away. Pipelines that one change touched form a batch, which is handed over
/// whole.
class Reloader {
 public:
  explicit Reloader(const Context& context);
  ~Reloader();

  /// Or gives a pipeline another recipe.
  void add(std::uint64_t id, std::shared_ptr<const Recipe> recipe);
  void remove(std::uint64_t id);
  void file_changed(const std::filesystem::path& file) { watcher_.changed(file); }
  void follow_current_folder() { watcher_.follow_current_folder(); }
  /// Compiles see these bytes in place of the file's, until it is called with none.
  void preview(const std::filesystem::path& file, std::optional<std::string> bytes);

  /// The outcomes of every batch that is complete. Its cost does not grow with the number of idle pipelines.
  [[nodiscard]] std::vector<Outcome> take_finished();

  [[nodiscard]] Jobs& jobs() { return jobs_; }

 private:
  using Clock = Stopwatch::Clock;
  using Batch = std::vector<std::uint64_t>;

  struct Entry {
    std::shared_ptr<const Recipe> recipe;
    std::shared_ptr<const Build> latest;
    std::uint64_t ticket = 0;
    Clock::time_point changed_at;
    /// Its job has not started, and so serves any further change too.
    bool queued = false;
    /// `outcome` answers the newest ticket.
    bool settled = false;
    Outcome outcome;
  };

  /// What one compile has read.
  struct Reading {
    watch::Watcher::Trail trail;
    std::vector<std::filesystem::path> files;
    Diagnostics unwatched;
    bool previewed = false;
  };

  Result<std::string> watch_and_read(std::uint64_t id, const std::filesystem::path& file, Reading& reading);
  void start(const std::vector<std::uint64_t>& ids);
  void reload(std::uint64_t id);
  [[nodiscard]] bool is_newest(std::uint64_t id, std::uint64_t ticket) const;
  [[nodiscard]] bool is_complete(const Batch& batch) const;

  const Context& context_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<std::uint64_t, Entry> entries_;
  std::vector<Batch> batches_;
  /// By the path that was given, since the links on its way may change.
  std::map<std::filesystem::path, std::string> previews_;
  std::size_t queued_ = 0;
  bool stopping_ = false;
  /// Jobs use the watcher and the watcher starts jobs, so the destructor stops the jobs by hand.
  Jobs jobs_;
  watch::Watcher watcher_;
};

}  // namespace kiln::reload
