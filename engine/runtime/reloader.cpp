#include "engine/runtime/reloader.hpp"

#include <algorithm>

#include "engine/runtime/stages.hpp"

namespace kiln::reload {
namespace {

/// An editor's save passes through states in which the file is empty, partial or gone. So an error is held
/// back this long, in case another change follows. Good saves never wait.
constexpr std::chrono::milliseconds error_grace{150};

auto is_preview_of(const std::filesystem::path& file) {
  return [file, real = watch::real_path(file)](const auto& preview) {
    return preview.first == file || (!real.empty() && watch::real_path(preview.first) == real);
  };
}

}  // namespace

Reloader::Reloader(const Context& context)
    : context_(context),
      jobs_(context.desc.run_job),
      watcher_([this](const std::vector<std::uint64_t>& ids) { start(ids); }, context.desc.watch_files) {}

Reloader::~Reloader() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_all();
  jobs_.stop();
}

void Reloader::add(std::uint64_t id, std::shared_ptr<const Recipe> recipe) {
  {
    const std::lock_guard lock(mutex_);
    entries_[id].recipe = std::move(recipe);
  }
  start({id});
}

void Reloader::remove(std::uint64_t id) {
  const std::lock_guard lock(mutex_);
  const auto entry = entries_.extract(id);
  if (entry && entry.mapped().queued) --queued_;
  for (Batch& batch : batches_) std::erase(batch, id);
  watcher_.keep_only(id, {});
}

void Reloader::preview(const std::filesystem::path& file, std::optional<std::string> bytes) {
  {
    const std::lock_guard lock(mutex_);
    const std::size_t ended = std::erase_if(previews_, is_preview_of(file));
    if (!bytes && ended == 0) return;
    if (bytes) previews_[file] = std::move(*bytes);
  }
  watcher_.changed(file);
}

Result<std::string> Reloader::watch_and_read(std::uint64_t id, const std::filesystem::path& file,
                                             Reading& reading) {
  if (Result<void> watched = watcher_.watch(id, file, reading.trail); !watched)
    reading.unwatched = std::move(watched.error());
  Result<std::string> bytes = context_.read(file);
  if (const std::lock_guard lock(mutex_); !previews_.empty()) {
    if (const auto found = std::ranges::find_if(previews_, is_preview_of(file)); found != previews_.end()) {
      bytes = found->second;
      reading.previewed = true;
    }
  }
  if (bytes && std::ranges::count(reading.files, file) == 0) reading.files.push_back(file);
  return bytes;
}

std::vector<Outcome> Reloader::take_finished() {
  std::vector<Outcome> outcomes;
  const std::lock_guard lock(mutex_);
  std::erase_if(batches_, [&](const Batch& batch) {
    if (!is_complete(batch)) return false;
    for (const std::uint64_t id : batch)
      outcomes.emplace_back(std::exchange(entries_[id].outcome, {})).id = id;
    return true;
  });
  return outcomes;
}

void Reloader::start(const std::vector<std::uint64_t>& ids) {
  std::vector<std::uint64_t> to_queue;
  {
    const std::lock_guard lock(mutex_);
    Batch batch;
    for (const std::uint64_t id : ids) {
      const auto found = entries_.find(id);
      if (found == entries_.end()) continue;
      Entry& entry = found->second;
      ++entry.ticket;
      entry.changed_at = Clock::now();
      entry.settled = false;
      if (!std::exchange(entry.queued, true)) to_queue.push_back(id);
      batch.push_back(id);
    }
    queued_ += to_queue.size();
    // A pipeline is in one batch at most, so those that share one merge. Batches stay sorted.
    std::erase_if(batches_, [&](const Batch& older) {
      Batch both;
      std::ranges::set_union(batch, older, std::back_inserter(both));
      const bool overlap = both.size() < batch.size() + older.size();
      if (overlap) batch = std::move(both);
      return overlap;
    });
    batches_.push_back(std::move(batch));
  }
  changed_.notify_all();
  for (const std::uint64_t id : to_queue) jobs_.run([this, id] { reload(id); });
}

void Reloader::reload(std::uint64_t id) {
  std::unique_lock lock(mutex_);
  const auto found = entries_.find(id);
  if (found == entries_.end()) return;
  found->second.queued = false;
  --queued_;
  const std::uint64_t ticket = found->second.ticket;
  const Clock::time_point changed_at = found->second.changed_at;
  const std::shared_ptr<const Recipe> recipe = found->second.recipe;
  const std::shared_ptr<const Build> previous = found->second.latest;
  lock.unlock();

  std::vector<StepTime> steps{{"queue", Clock::now() - changed_at}};
  Reading reading;
  const FileReader read = [&](const std::filesystem::path& file) {
    return watch_and_read(id, file, reading);
  };
  const auto wanted = [&] {
    const std::lock_guard guard(mutex_);
    return is_newest(id, ticket);
  };
  Result<Built> built =
      compile_stages(context_, *recipe, read, steps).and_then([&](std::vector<Shader> shaders) {
        Stopwatch stopwatch(steps);
        return build(context_, recipe, std::move(shaders), previous.get(), wanted, stopwatch);
      });
  Diagnostics diagnostics = std::move(built ? built->warnings : built.error());
  blame(diagnostics, main_file(*recipe));
  for (Diagnostic& warning : reading.unwatched)
    diagnostics.emplace_back(std::move(warning)).severity = Severity::warning;

  // Declared here, to be destroyed outside the lock.
  std::optional<Built> displaced;
  lock.lock();
  if (!built && ticket > 1) {
    // The wait holds a thread, so it gives way to any other work.
    changed_.wait_until(lock, changed_at + error_grace,
                        [&] { return queued_ != 0 || !is_newest(id, ticket); });
  }
  if (!entries_.contains(id)) watcher_.keep_only(id, {});
  if (is_newest(id, ticket)) {
    watcher_.keep_only(id, reading.trail);
    Entry& entry = entries_[id];
    entry.settled = true;
    entry.outcome.diagnostics = std::move(diagnostics);
    entry.outcome.files = std::move(reading.files);
    entry.outcome.previewed = reading.previewed;
    if (built) {
      // The render thread has not seen the displaced save, so its road counts towards this one's.
      if (entry.outcome.built) built->road = std::min(built->road, entry.outcome.built->road);
      entry.latest = built->build;
      displaced = std::exchange(entry.outcome.built, std::move(*built));
      entry.outcome.steps = std::move(steps);
      entry.outcome.built_at = Clock::now();
    }
  }
  const bool ready = std::ranges::any_of(batches_, [&](const Batch& batch) { return is_complete(batch); });
  lock.unlock();
  if (ready && context_.desc.wake) context_.desc.wake();
}

bool Reloader::is_newest(std::uint64_t id, std::uint64_t ticket) const {
  const auto found = entries_.find(id);
  return !stopping_ && found != entries_.end() && found->second.ticket == ticket;
}

bool Reloader::is_complete(const Batch& batch) const {
  // Jobs finish roughly in order, so the last is the quickest to say no.
  return std::all_of(batch.rbegin(), batch.rend(), [&](std::uint64_t id) { return entries_.at(id).settled; });
}

}  // namespace kiln::reload
