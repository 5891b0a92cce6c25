#include "engine/watch/reloader.hpp"

#include <utility>

namespace kiln::watch {
namespace {

/// An editor's save passes through states in which the file is empty, partial or gone. So an error is held
/// back this long, in case another change follows. Good saves never wait.
constexpr std::chrono::milliseconds error_grace{150};

}  // namespace

void Reloader::Attempt::depend_on(const std::filesystem::path& file) {
  Result<void> watched = reloader_.watcher_.watch(key_, file, trail_);
  if (watched) return;
  warnings = std::move(watched.error());
  for (Diagnostic& warning : warnings) warning.severity = Severity::warning;
}

bool Reloader::Attempt::is_newest() const {
  const std::lock_guard lock(reloader_.mutex_);
  return reloader_.is_newest(*this);
}

void Reloader::Attempt::finish(bool succeeded, const std::function<void()>& publish) {
  std::unique_lock lock(reloader_.mutex_);
  if (!succeeded && change_ > 1) {
    // The wait holds a thread, so it gives way to any other work.
    reloader_.changed_.wait_until(lock, changed_at + error_grace,
                                  [&] { return reloader_.queued_ != 0 || !reloader_.is_newest(*this); });
  }
  if (!reloader_.entries_.contains(key_)) reloader_.watcher_.keep_only(key_, {});
  if (!reloader_.is_newest(*this)) return;
  reloader_.watcher_.keep_only(key_, trail_);
  publish();
  Entry& entry = reloader_.entries_.at(key_);
  entry.loading = false;
  const bool is_last = --reloader_.batches_.at(entry.batch).loading == 0;
  lock.unlock();
  if (is_last && reloader_.wake_) reloader_.wake_();
}

Reloader::Reloader(Desc desc)
    : wake_(std::move(desc.wake)),
      jobs_(desc.thread_count, std::move(desc.scheduler)),
      watcher_([this](const std::vector<Key>& keys) { start(keys); }, desc.watch_disk) {}

Reloader::~Reloader() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_all();
  jobs_.stop();
}

void Reloader::set(Key key, Asset asset) {
  {
    const std::lock_guard lock(mutex_);
    entries_[key].asset = std::make_shared<const Asset>(std::move(asset));
  }
  start({key});
}

void Reloader::remove(Key key) {
  std::unique_lock lock(mutex_);
  const auto removed = entries_.extract(key);
  if (!removed) return;
  const Entry& entry = removed.mapped();
  if (entry.queued) --queued_;
  const bool was_last = entry.loading && --batches_.at(entry.batch).loading == 0;
  watcher_.keep_only(key, {});
  lock.unlock();
  if (was_last && wake_) wake_();
}

void Reloader::deliver_finished() {
  const std::lock_guard lock(mutex_);
  std::erase_if(batches_, [&](const auto& numbered) {
    if (numbered.second.loading != 0) return false;
    for (const Key key : numbered.second.keys) {
      const auto found = entries_.find(key);
      if (found == entries_.end()) continue;
      found->second.batch = 0;
      found->second.asset->deliver();
    }
    return true;
  });
}

void Reloader::start(const std::vector<Key>& keys) {
  std::vector<Key> to_queue;
  {
    const std::lock_guard lock(mutex_);
    const std::uint64_t batch = ++last_batch_;
    for (const Key key : keys) {
      const auto found = entries_.find(key);
      if (found == entries_.end()) continue;
      Entry& entry = found->second;
      join(key, entry, batch);
      ++entry.change;
      entry.changed_at = Clock::now();
      if (!std::exchange(entry.loading, true)) ++batches_[batch].loading;
      if (!std::exchange(entry.queued, true)) to_queue.push_back(key);
    }
    queued_ += to_queue.size();
  }
  changed_.notify_all();
  for (const Key key : to_queue) jobs_.run([this, key] { load(key); });
}

/// An asset is in one batch at most, so the rest of its earlier batch comes with it.
void Reloader::join(Key key, Entry& entry, std::uint64_t batch) {
  if (entry.batch == batch) return;
  const auto earlier = batches_.extract(entry.batch);
  const Batch joining = earlier ? std::move(earlier.mapped()) : Batch{{key}};
  batches_[batch].loading += joining.loading;
  for (const Key member : joining.keys) {
    const auto found = entries_.find(member);
    if (found == entries_.end()) continue;
    found->second.batch = batch;
    batches_[batch].keys.push_back(member);
  }
}

void Reloader::load(Key key) {
  std::unique_lock lock(mutex_);
  const auto found = entries_.find(key);
  if (found == entries_.end()) return;
  Entry& entry = found->second;
  entry.queued = false;
  --queued_;
  Attempt attempt(*this, key);
  attempt.change_ = entry.change;
  attempt.changed_at = entry.changed_at;
  const std::shared_ptr<const Asset> asset = entry.asset;
  lock.unlock();
  asset->load(attempt);
}

bool Reloader::is_newest(const Attempt& attempt) const {
  const auto found = entries_.find(attempt.key_);
  return !stopping_ && found != entries_.end() && found->second.change == attempt.change_;
}

}  // namespace kiln::watch
