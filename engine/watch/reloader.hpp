// Loads things from files in the background, and again whenever those files change.
#pragma once

#include <chrono>
#include <condition_variable>
#include <map>
#include <set>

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
    /// Undoes those calls, for a load that starts over.
    void forget_dependencies() {
      trail_.clear();
      warnings.clear();
    }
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
    bool is_first_ = false;
    Watcher::Trail trail_;
    /// The assets that were waiting for this input alone.
    std::vector<Key> unblocked_;
  };

  /// Runs on a worker. An overtaken load may still be running when the next one starts.
  using Load = std::function<void(Attempt&)>;

  /// Work that assets share, as pipelines do a shader's compile. It lasts while any asset has its key.
  struct Input {
    Key key = 0;
    Load load;
  };

  struct Asset {
    Key key = 0;
    Load load;
    /// Hands over what `load` has published. `deliver_finished` calls it under the reloader's lock.
    std::function<void()> deliver;
    /// The asset loads after these, and again whenever one of them does.
    std::vector<Input> inputs;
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

  /// Adds or replaces assets, and starts to load them as one batch.
  void set(std::vector<Asset> assets);
  void remove(Key key);
  /// As if one of its files had changed.
  void reload(Key key) { start({key}); }

  /// Delivers every batch that has finished. Its cost does not grow with the number of idle assets.
  void deliver_finished();

  [[nodiscard]] Watcher& watcher() { return watcher_; }
  [[nodiscard]] JobQueue& jobs() { return jobs_; }

 private:
  struct Entry {
    std::shared_ptr<const Asset> asset;
    /// Of an input: the assets that have it.
    std::set<Key> dependants;
    /// The number of its last change. Only the load that answers that may publish.
    std::uint64_t change = 0;
    Clock::time_point changed_at;
    bool is_first = true;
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
  void start(const std::vector<Key>& keys, std::unique_lock<std::mutex> lock);
  void join(Key key, Entry& entry, std::uint64_t batch);
  void queue_if_unblocked(Key key, std::vector<Key>& queue);
  [[nodiscard]] bool is_blocked(const Entry& entry) const;
  void load(Key key);
  [[nodiscard]] std::vector<Key> attempt_load(Key key);
  void erase(Key key);
  void leave_inputs(Key key, const Asset& asset, const Asset* successor);
  [[nodiscard]] bool is_newest(const Attempt& attempt) const;

  std::function<void()> wake_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::unordered_map<Key, Entry> entries_;
  std::map<std::uint64_t, Batch> batches_;
  /// It numbers the batches too.
  std::uint64_t last_change_ = 0;
  std::size_t queued_ = 0;
  bool stopping_ = false;
  /// Jobs use the watcher and the watcher starts jobs, so the destructor stops the jobs by hand.
  JobQueue jobs_;
  Watcher watcher_;
};

}  // namespace kiln::watch
