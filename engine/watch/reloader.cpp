#include "engine/watch/reloader.hpp"

#include <algorithm>
#include <span>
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
  if (!succeeded && !is_first_) {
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
  for (const Key dependant : entry.dependants) reloader_.queue_if_unblocked(dependant, unblocked_);
  const bool is_last = --reloader_.batches_.at(entry.batch).loading == 0;
  lock.unlock();
  if (!unblocked_.empty()) reloader_.changed_.notify_all();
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

void Reloader::set(std::vector<Asset> assets) {
  // Assets hold the host's callbacks, so they are destroyed outside the lock.
  std::vector<std::shared_ptr<const Asset>> replaced;
  std::vector<Key> keys;
  std::unique_lock lock(mutex_);
  for (Asset& asset : assets) {
    const Key key = keys.emplace_back(asset.key);
    for (const Input& input : asset.inputs) {
      const auto [entry, is_new] = entries_.try_emplace(input.key);
      entry->second.dependants.insert(key);
      if (!is_new) continue;
      entry->second.asset = std::make_shared<const Asset>(Asset{input.key, input.load});
      keys.push_back(input.key);
    }
    Entry& entry = entries_[key];
    replaced.push_back(std::exchange(entry.asset, std::make_shared<const Asset>(std::move(asset))));
    if (replaced.back()) leave_inputs(key, *replaced.back(), entry.asset.get());
  }
  start(keys, std::move(lock));
}

void Reloader::remove(Key key) {
  std::unique_lock lock(mutex_);
  const auto found = entries_.find(key);
  if (found == entries_.end()) return;
  const std::shared_ptr<const Asset> asset = found->second.asset;
  const std::uint64_t batch = found->second.loading ? found->second.batch : 0;
  leave_inputs(key, *asset, nullptr);
  erase(key);
  const bool was_last = batch != 0 && batches_.at(batch).loading == 0;
  lock.unlock();
  if (was_last && wake_) wake_();
}

void Reloader::leave_inputs(Key key, const Asset& asset, const Asset* successor) {
  for (const Input& input : asset.inputs) {
    if (successor != nullptr && std::ranges::count(successor->inputs, input.key, &Input::key) != 0) continue;
    const auto found = entries_.find(input.key);
    if (found == entries_.end()) continue;
    found->second.dependants.erase(key);
    if (found->second.dependants.empty()) erase(input.key);
  }
}

void Reloader::erase(Key key) {
  const Entry entry = std::move(entries_.extract(key).mapped());
  if (entry.queued) --queued_;
  if (entry.loading) --batches_.at(entry.batch).loading;
  watcher_.keep_only(key, {});
}

void Reloader::deliver_finished() {
  const std::lock_guard lock(mutex_);
  std::erase_if(batches_, [&](const auto& numbered) {
    if (numbered.second.loading != 0) return false;
    for (const Key key : numbered.second.keys) {
      const auto found = entries_.find(key);
      if (found == entries_.end() || found->second.batch != numbered.first) continue;
      found->second.batch = 0;
      if (found->second.asset->deliver) found->second.asset->deliver();
    }
    return true;
  });
}

void Reloader::start(const std::vector<Key>& keys) { start(keys, std::unique_lock(mutex_)); }

void Reloader::start(const std::vector<Key>& keys, std::unique_lock<std::mutex> lock) {
  std::set<Key> touched;
  for (const Key key : keys) {
    const auto found = entries_.find(key);
    if (found == entries_.end()) continue;
    touched.insert(key);
    touched.insert(found->second.dependants.begin(), found->second.dependants.end());
  }
  const std::uint64_t change = ++last_change_;
  const Clock::time_point now = Clock::now();
  for (const Key key : touched) {
    Entry& entry = entries_.at(key);
    join(key, entry, change);
    entry.is_first = std::exchange(entry.change, change) == 0;
    entry.changed_at = now;
    if (!std::exchange(entry.loading, true)) ++batches_[change].loading;
  }
  std::vector<Key> queue;
  for (const Key key : touched) queue_if_unblocked(key, queue);
  lock.unlock();
  changed_.notify_all();
  for (const Key key : queue) jobs_.run([this, key] { load(key); });
}

/// An entry is in one batch at most, so the rest of its earlier batch comes with it.
void Reloader::join(Key key, Entry& entry, std::uint64_t batch) {
  const std::uint64_t earlier = entry.batch;
  if (earlier == batch) return;
  const Batch joining = earlier != 0 ? std::move(batches_.extract(earlier).mapped()) : Batch{{key}};
  batches_[batch].loading += joining.loading;
  for (const Key member : joining.keys) {
    const auto found = entries_.find(member);
    if (found == entries_.end() || found->second.batch != earlier) continue;
    found->second.batch = batch;
    batches_[batch].keys.push_back(member);
  }
}

void Reloader::queue_if_unblocked(Key key, std::vector<Key>& queue) {
  Entry& entry = entries_.at(key);
  if (is_blocked(entry) || std::exchange(entry.queued, true)) return;
  ++queued_;
  queue.push_back(key);
}

bool Reloader::is_blocked(const Entry& entry) const {
  return std::ranges::any_of(entry.asset->inputs,
                             [&](const Input& input) { return entries_.at(input.key).loading; });
}

/// The first asset that an input unblocks stays on this thread, which saves a wait for another.
void Reloader::load(Key key) {
  for (std::vector<Key> next = attempt_load(key); !next.empty(); next = attempt_load(next.front())) {
    for (const Key other : std::span(next).subspan(1)) jobs_.run([this, other] { load(other); });
  }
}

std::vector<Reloader::Key> Reloader::attempt_load(Key key) {
  std::unique_lock lock(mutex_);
  const auto found = entries_.find(key);
  if (found == entries_.end() || !std::exchange(found->second.queued, false)) return {};
  const Entry& entry = found->second;
  --queued_;
  // An input has changed again since this was queued, and will queue it anew.
  if (is_blocked(entry)) return {};
  Attempt attempt(*this, key);
  attempt.change_ = entry.change;
  attempt.is_first_ = entry.is_first;
  attempt.changed_at = entry.changed_at;
  const std::shared_ptr<const Asset> asset = entry.asset;
  lock.unlock();
  asset->load(attempt);
  return std::move(attempt.unblocked_);
}

bool Reloader::is_newest(const Attempt& attempt) const {
  const auto found = entries_.find(attempt.key_);
  return !stopping_ && found != entries_.end() && found->second.change == attempt.change_;
}

}  // namespace kiln::watch
