// Loads things from files in the background, and again whenever those files change.
#pragma once

#include <chrono>
#include <condition_variable>
#include <map>

#include "engine/watch/watcher.hpp"
#include "shadergen/base/job_queue.hpp"

namespace kiln::watch {

/// Each change starts a load at once, and the newest wins: one that has been overtaken is thrown away. The
/// assets that one change touched form a batch, which is delivered whole. Any thread may call it.
class Reloader {
 public:
  using Key = Watcher::Dependant;
  using Clock = std::chrono::steady_clock;

  /// One run of an asset's `load`.
  class Attempt {
   public:
    /// Call it before reading the file, so that no save can fall between the two.
    void depend_on(const std::filesystem::path& file);
    /// False once a later change has overtaken it, and further work would be wasted.
    [[nodiscard]] bool is_newest() const;
    /// Every load ends with this. It calls `publish`, under the reloader's lock, unless it has been
    /// overtaken.
    void finish(bool succeeded, const std::function<void()>& publish);

    /// When the change was heard of.
    Clock::time_point changed_at;
    /// Of files that cannot be watched.
    Diagnostics warnings;

   private:
    friend Reloader;
    Attempt(Reloader& reloader, Key key) : reloader_(reloader), key_(key) {}

    Reloader& reloader_;
    Key key_;
    std::uint64_t change_ = 0;
    Watcher::Trail trail_;
  };

  struct Asset {
    /// Runs on a worker. An overtaken load may still be running when the next one starts.
    std::function<void(Attempt&)> load;
    /// Hands over what `load` has published. `deliver_finished` calls it under the reloader's lock.
    std::function<void()> deliver;
  };

  struct Desc {
    bool watch_disk = true;
    /// As for JobQueue.
    std::size_t thread_count = 1;
    JobQueue::Scheduler scheduler;
    /// Called on a worker when there is something to deliver.
    std::function<void()> wake;
  };

  explicit Reloader(Desc desc);
  ~Reloader();

  /// Adds an asset or replaces it, and starts to load it.
  void set(Key key, Asset asset);
  void remove(Key key);

  /// Delivers every batch that has finished. Its cost does not grow with the number of idle assets.
  void deliver_finished();

  [[nodiscard]] Watcher& watcher() { return watcher_; }
  [[nodiscard]] JobQueue& jobs() { return jobs_; }

 private:
  struct Entry {
    std::shared_ptr<const Asset> asset;
    /// Counts the changes. Only the load that answers the last may publish.
    std::uint64_t change = 0;
    Clock::time_point changed_at;
    /// Its job has not started, and so serves any further change too.
    bool queued = false;
    /// The last change has yet to be answered.
    bool loading = false;
    /// 0 when there is nothing to deliver.
    std::uint64_t batch = 0;
  };
  struct Batch {
    std::vector<Key> keys;
    std::size_t loading = 0;
  };

  void start(const std::vector<Key>& keys);
  void join(Key key, Entry& entry, std::uint64_t batch);
  void load(Key key);
  [[nodiscard]] bool is_newest(const Attempt& attempt) const;

  std::function<void()> wake_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::unordered_map<Key, Entry> entries_;
  std::map<std::uint64_t, Batch> batches_;
  std::uint64_t last_batch_ = 0;
  std::size_t queued_ = 0;
  bool stopping_ = false;
  /// Jobs use the watcher and the watcher starts jobs, so the destructor stops the jobs by hand.
  JobQueue jobs_;
  Watcher watcher_;
};

}  // namespace kiln::watch
