#include "engine/watch/watcher.hpp"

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

Watcher::Watcher(Listener listener, bool watch_disk) : listener_(std::move(listener)) {
  if (watch_disk) events_ = FolderEvents::start([this](const std::string& entry) { entry_changed(entry); });
}

Result<void> Watcher::watch(Dependant dependant, const fs::path& file, Trail& trail) {
  std::vector<fs::path> entries;
  walk(file, entries);
  // Otherwise a file that was written just before it was first read would be read twice.
  if (events_ && *events_ && !entries.empty() && !is_watched_by(dependant, entries.back().string()))
    (*events_)->catch_up();
  std::vector<std::string> folders;
  {
    const std::lock_guard lock(mutex_);
    for (const fs::path& entry : entries) {
      if (!trail.insert(entry.string()).second) continue;
      folders.push_back(entry.parent_path().string());
      trails_[dependant].insert(entry.string());
      dependants_[entry.string()].insert(dependant);
    }
  }
  if (!events_) return tl::unexpected(events_.error());
  return *events_ && !folders.empty() ? (*events_)->watch(folders) : Result<void>();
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
    if (dependants_[entry].empty()) dependants_.erase(entry);
    return true;
  });
  if (trail.empty()) trails_.erase(dependant);
}

void Watcher::changed(const fs::path& file) { entry_changed(real_path(file).string()); }

void Watcher::entry_changed(const std::string& entry) {
  std::unique_lock lock(mutex_);
  const auto found = dependants_.find(entry);
  if (found == dependants_.end()) return;
  const std::vector<Dependant> affected(found->second.begin(), found->second.end());
  lock.unlock();
  listener_(affected);
}

}  // namespace kiln::watch
