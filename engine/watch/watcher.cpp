#include "engine/watch/watcher.hpp"

#include <algorithm>

#include <kiln/utf8_path.hpp>

#include "shadergen/platform/file.hpp"
#include "shadergen/platform/folders.hpp"
#include "shadergen/platform/paths.hpp"

namespace kiln::watch {
namespace {

namespace fs = std::filesystem;

/// Resolves a path as the system does, and appends every entry that it passes through. Their folders hold no
/// links, so each entry has one spelling.
fs::path walk(fs::path reached, const fs::path& rest, std::vector<fs::path>& entries) {
  constexpr std::size_t cyclic_links = 1024;
  if (const fs::path root = platform::root_of(rest); !root.empty()) reached = platform::joined(reached, root);
  for (const fs::path& part : platform::below_root(rest)) {
    if (part.empty() || part == ".") continue;
    if (part == "..") {
      reached = reached.parent_path();
      continue;
    }
    reached = entries.emplace_back(reached / part);
    const std::optional<fs::path> target = platform::link_target(reached);
    if (target && entries.size() < cyclic_links) reached = walk(reached.parent_path(), *target, entries);
  }
  return reached;
}

fs::path walk(const fs::path& file, std::vector<fs::path>& entries) {
  return walk({}, platform::absolute_path(file), entries);
}

}  // namespace

fs::path real_path(const fs::path& file) {
  std::vector<fs::path> entries;
  return platform::joined_as_on_disk({}, walk(file, entries));
}

std::vector<fs::path> entries_to(const fs::path& file) {
  std::vector<fs::path> entries;
  walk(file, entries);
  return entries;
}

Watcher::Watcher(Listener listener, bool watch_disk) : listener_(std::move(listener)) {
  if (watch_disk) events_ = FolderEvents::start([this](const std::string& entry) { entry_changed(entry); });
}

Result<void> Watcher::watch(Dependant dependant, const fs::path& file, Trail& trail) {
  std::vector<fs::path> entries = entries_to(from_current_folder(file));
  if (!events_ || !*events_) {
    add_entries(dependant, entries, trail);
    return events_ ? Result<void>() : tl::unexpected(events_.error());
  }
  // Otherwise a file that was written just before it was first read would be read twice.
  if (!entries.empty() && !is_watched_by(dependant, entry_key(entries.back()))) (*events_)->catch_up();
  // A link may have turned elsewhere before its folder was watched, so the way is walked until nothing is
  // new.
  Result<void> result;
  for (;; entries = entries_to(from_current_folder(file))) {
    const std::vector<fs::path> folders = add_entries(dependant, entries, trail);
    if (folders.empty()) break;
    if (Result<void> watched = (*events_)->watch(folders); !watched) result = std::move(watched);
  }
  if (!entries.empty() && platform::is_locked(entries.back())) (*events_)->await_unlocking(entries.back());
  return result;
}

void Watcher::follow_current_folder() {
  const std::lock_guard lock(mutex_);
  may_move_process_ = true;
}

fs::path Watcher::from_current_folder(const fs::path& file) {
  if (file.empty() || !platform::root_of(file).empty()) return file;
  const std::lock_guard lock(mutex_);
  std::error_code deleted;
  if (fs::path now = fs::current_path(deleted); !deleted) current_folder_ = std::move(now);
  if (deleted && may_move_process_) fs::current_path(current_folder_, deleted);
  return current_folder_ / file;
}

/// Returns the folders of those that are new to the trail.
std::vector<fs::path> Watcher::add_entries(Dependant dependant, const std::vector<fs::path>& entries,
                                           Trail& trail) {
  std::vector<fs::path> folders;
  const std::lock_guard lock(mutex_);
  for (const fs::path& entry : entries) {
    const std::string key = entry_key(entry);
    if (!trail.insert(key).second) continue;
    folders.push_back(entry.parent_path());
    trails_[dependant].insert(key);
    std::set<Dependant>& dependants = dependants_[key];
    if (dependants.empty()) ++folder_uses_[entry_key(folders.back())];
    dependants.insert(dependant);
  }
  return folders;
}

bool Watcher::is_watched_by(Dependant dependant, const std::string& entry) {
  const std::lock_guard lock(mutex_);
  const auto trail = trails_.find(dependant);
  return trail != trails_.end() && trail->second.contains(entry);
}

void Watcher::keep_only(Dependant dependant, const Trail& trail) {
  const std::lock_guard lock(mutex_);
  std::erase_if(trails_[dependant], [&](const std::string& entry) {
    if (trail.contains(entry)) return false;
    dependants_[entry].erase(dependant);
    if (dependants_[entry].empty()) drop_entry(entry);
    return true;
  });
  if (trail.empty()) trails_.erase(dependant);
}

void Watcher::drop_entry(const std::string& entry) {
  dependants_.erase(entry);
  const std::string folder = entry_key(utf8_path(entry).parent_path());
  if (--folder_uses_[folder] != 0) return;
  folder_uses_.erase(folder);
  if (events_ && *events_) (*events_)->forget(folder);
}

void Watcher::changed(const fs::path& file) {
  if (const fs::path real = real_path(file); !real.empty()) entry_changed(entry_key(real));
}

void Watcher::entry_changed(const std::string& entry) {
  std::unique_lock lock(mutex_);
  std::vector<Dependant> affected;
  if (entry == FolderEvents::anything) {
    for (const auto& [dependant, trail] : trails_) affected.push_back(dependant);
    std::ranges::sort(affected);
  } else if (const auto found = dependants_.find(entry); found != dependants_.end()) {
    affected.assign(found->second.begin(), found->second.end());
  }
  lock.unlock();
  if (!affected.empty()) listener_(affected);
}

}  // namespace kiln::watch
