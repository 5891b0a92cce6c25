#include "engine/watch/watcher.hpp"

#include <algorithm>

#include <kiln/utf8_path.hpp>

namespace kiln::watch {
namespace {

namespace fs = std::filesystem;

/// Resolves a path as the system does, and appends every entry that it passes through. Their folders hold no
/// links, so each entry has one spelling.
fs::path walk(fs::path reached, const fs::path& rest, std::vector<fs::path>& entries) {
  constexpr std::size_t cyclic_links = 1024;
  for (const fs::path& part : rest) {
    if (part.empty() || part == ".") continue;
    if (part == ".." || part.has_root_path()) {
      reached = part == ".." ? reached.parent_path() : part;
      continue;
    }
    reached = entries.emplace_back(reached / part);
    std::error_code not_a_link;
    const fs::path target = fs::read_symlink(reached, not_a_link);
    if (!not_a_link && entries.size() < cyclic_links) reached = walk(reached.parent_path(), target, entries);
  }
  return reached;
}

fs::path walk(const fs::path& file, std::vector<fs::path>& entries) {
  std::error_code ignored;
  return walk({}, fs::absolute(file, ignored), entries);
}

}  // namespace

fs::path real_path(const fs::path& file) {
  std::vector<fs::path> entries;
  return walk(file, entries);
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
  if (!entries.empty() && !is_watched_by(dependant, to_utf8(entries.back()))) (*events_)->catch_up();
  // A link may have turned elsewhere before its folder was watched, so the way is walked until nothing is
  // new.
  Result<void> result;
  for (;; entries = entries_to(from_current_folder(file))) {
    const std::vector<std::string> folders = add_entries(dependant, entries, trail);
    if (folders.empty()) return result;
    if (Result<void> watched = (*events_)->watch(folders); !watched) result = std::move(watched);
  }
}

void Watcher::follow_current_folder() {
  const std::lock_guard lock(mutex_);
  may_move_process_ = true;
}

fs::path Watcher::from_current_folder(const fs::path& file) {
  if (file.empty() || file.is_absolute()) return file;
  const std::lock_guard lock(mutex_);
  std::error_code deleted;
  if (fs::path now = fs::current_path(deleted); !deleted) current_folder_ = std::move(now);
  if (deleted && may_move_process_) fs::current_path(current_folder_, deleted);
  return current_folder_ / file;
}

/// Returns the folders of those that are new to the trail.
std::vector<std::string> Watcher::add_entries(Dependant dependant, const std::vector<fs::path>& entries,
                                              Trail& trail) {
  std::vector<std::string> folders;
  const std::lock_guard lock(mutex_);
  for (const fs::path& entry : entries) {
    if (!trail.insert(to_utf8(entry)).second) continue;
    folders.push_back(to_utf8(entry.parent_path()));
    trails_[dependant].insert(to_utf8(entry));
    std::set<Dependant>& dependants = dependants_[to_utf8(entry)];
    if (dependants.empty()) ++folder_uses_[folders.back()];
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
  const std::string folder = to_utf8(utf8_path(entry).parent_path());
  if (--folder_uses_[folder] != 0) return;
  folder_uses_.erase(folder);
  if (events_ && *events_) (*events_)->forget(folder);
}

void Watcher::changed(const fs::path& file) {
  if (const fs::path real = real_path(file); !real.empty()) entry_changed(to_utf8(real));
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
