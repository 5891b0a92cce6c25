// One thread searches, and another follows saves, so that a long search delays no save.
#include "engine/layer/sources/module_sources.hpp"

#include <array>
#include <atomic>
#include <deque>
#include <mutex>
#include <set>

#include "engine/layer/sources/followed_module.hpp"
#include "engine/layer/sources/source_search.hpp"
#include "engine/watch/watcher.hpp"
#include "shadergen/base/job_queue.hpp"
#include "shadergen/spirv/module.hpp"

namespace kiln::layer {

std::string_view to_string(Evidence evidence) {
  constexpr std::array<std::string_view, 6> names{"found by debug information",
                                                  "found by Kiln's compile record",
                                                  "found by the name of its .spv",
                                                  "found by compiling it",
                                                  "an equal .spv",
                                                  "decompiled"};
  return names[static_cast<std::size_t>(evidence)];
}

class ModuleSources::Impl {
 public:
  explicit Impl(Desc desc) : desc_(std::move(desc)), search_(desc_.settings, stopping_) {
    run_on(searches_, [this] { tell_later(search_.read_folders()); });
  }

  ~Impl() {
    stopping_ = true;
    searches_.stop();
    saves_.stop();
  }

  Id add(ModuleDesc module) {
    const bake::Digest key =
        bake::digest_of(bake::digest_bytes(spirv::to_bytes(module.words)), module.stage, module.entry_point);
    std::unique_lock lock(mutex_);
    const auto [known, is_new] = ids_.try_emplace(key, static_cast<Id>(ids_.size()));
    const Id id = known->second;
    if (!is_new) return id;
    waiting_.emplace(id, Waiting{std::move(module), SourceSearch::Clock::now()});
    lock.unlock();
    run_on(searches_, [this] { search_next(); });
    return id;
  }

  void hurry(Id id) {
    const std::lock_guard lock(mutex_);
    if (waiting_.contains(id)) hurried_.insert(id);
  }

  std::optional<SourceMatch> match(Id id) const {
    const std::lock_guard lock(mutex_);
    const auto found = matches_.find(id);
    return found != matches_.end() ? std::optional(found->second) : std::nullopt;
  }

  bool has_earlier_edit(const ModuleDesc& module) const {
    return search_.out_folder().has_edited_file(module);
  }

  void wait() {
    searches_.wait_until_idle();
    saves_.wait_until_idle();
  }

 private:
  struct Waiting {
    ModuleDesc module;
    SourceSearch::Clock::time_point made_at;
  };

  void run_on(JobQueue& queue, JobQueue::Job job) {
    queue.run([this, kept = std::move(job)] { desc_.guard(kept); });
  }

  void search_next() {
    std::unique_lock lock(mutex_);
    const Id id = hurried_.empty() ? waiting_.begin()->first : *hurried_.begin();
    hurried_.erase(id);
    const Waiting next = std::move(waiting_.extract(id).mapped());
    lock.unlock();
    // Every module must get an answer, since the program may be waiting for it.
    SearchResult result{.refusal = "Kiln failed as it sought the source"};
    desc_.guard([&] { result = search_.find(next.module, next.made_at); });
    if (!stopping_)
      run_on(saves_, [this, id, found = std::move(result)]() mutable { follow(id, std::move(found)); });
  }

  void follow(Id id, SearchResult found) {
    tell(found.notes);
    if (found.candidates.empty()) return publish(id, {.refusal = std::move(found.refusal)});
    FollowedModule& module =
        followed_.try_emplace(id, std::move(found.candidates), desc_.settings.start).first->second;
    watch_files(id, module);
    FileStates disk;
    module.update(disk);
    publish(id, module.match());
  }

  /// A watch ends when its folder is replaced, so this comes before each reading of the files.
  void watch_files(Id id, const FollowedModule& module) {
    watch::Watcher::Trail trail;
    for (const std::filesystem::path& file : module.files()) {
      const Result<void> watched = watcher_.watch(id, file, trail);
      if (!watched && !std::exchange(told_of_watches_, true)) tell(watched.error());
    }
    watcher_.keep_only(id, trail);
  }

  void on_files_changed(const std::vector<watch::Watcher::Dependant>& dependants) {
    std::unique_lock lock(mutex_);
    const bool is_queued = !changed_.empty();
    for (const watch::Watcher::Dependant dependant : dependants) changed_.insert(static_cast<Id>(dependant));
    lock.unlock();
    if (!is_queued) run_on(saves_, [this] { look_at_changes(); });
  }

  void look_at_changes() {
    std::unique_lock lock(mutex_);
    const std::set<Id> changed = std::exchange(changed_, {});
    lock.unlock();
    for (const Id id : changed) watch_files(id, followed_.at(id));
    FileStates disk;
    for (const Id id : changed) {
      if (FollowedModule& module = followed_.at(id); module.update(disk)) publish(id, module.match());
    }
  }

  void publish(Id id, const SourceMatch& match) {
    std::unique_lock lock(mutex_);
    matches_[id] = match;
    lock.unlock();
    if (desc_.on_match) desc_.on_match(id, match);
  }

  void tell(const Diagnostics& notes) const {
    for (const Diagnostic& note : notes) {
      if (desc_.log) desc_.log(note);
    }
  }

  void tell_later(Diagnostics notes) {
    run_on(saves_, [this, kept = std::move(notes)] { tell(kept); });
  }

  const Desc desc_;
  std::atomic<bool> stopping_ = false;

  mutable std::mutex mutex_;
  std::map<bake::Digest, Id> ids_;
  std::map<Id, Waiting> waiting_;
  std::set<Id> hurried_;
  std::set<Id> changed_;
  std::map<Id, SourceMatch> matches_;

  /// Only for the thread that searches.
  SourceSearch search_;
  /// Only for the thread that follows saves.
  std::map<Id, FollowedModule> followed_;
  bool told_of_watches_ = false;

  JobQueue searches_{1};
  JobQueue saves_{1};
  /// Last, so that its thread stops while the queues still exist.
  watch::Watcher watcher_{
      [this](const auto& dependants) { desc_.guard([&] { on_files_changed(dependants); }); }};
};

ModuleSources::ModuleSources(Desc desc) : impl_(std::make_unique<Impl>(std::move(desc))) {}
ModuleSources::~ModuleSources() = default;

ModuleSources::Id ModuleSources::add(ModuleDesc module) { return impl_->add(std::move(module)); }
void ModuleSources::hurry(Id id) { impl_->hurry(id); }
std::optional<SourceMatch> ModuleSources::match(Id id) const { return impl_->match(id); }
bool ModuleSources::has_earlier_edit(const ModuleDesc& module) const {
  return impl_->has_earlier_edit(module);
}
void ModuleSources::wait() { impl_->wait(); }

}  // namespace kiln::layer
