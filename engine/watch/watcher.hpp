// Who depends on which file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "engine/watch/folder_events.hpp"

namespace kiln::watch {

/// One spelling for each file, whether or not it exists.
[[nodiscard]] std::filesystem::path real_path(const std::filesystem::path& file);

/// Every directory entry that the system passes through to reach a file, links among them.
[[nodiscard]] std::vector<std::filesystem::path> entries_to(const std::filesystem::path& file);

/// It watches every folder on the way to a file rather than the file. So it follows a file that is replaced,
/// deleted or not made yet, a folder that is renamed, and both ends of a symbolic link. Any thread may call
/// it.
class Watcher {
 public:
  using Dependant = std::uint64_t;
  /// Called on the watcher's thread, or by `changed`. One save may call it several times. It must not call
  /// `watch`.
  using Listener = std::function<void(const std::vector<Dependant>&)>;
  /// The keys of the directory entries that lead to some files.
  using Trail = std::set<std::string>;

  /// Without `watch_disk`, only `changed` calls the listener.
  explicit Watcher(Listener listener, bool watch_disk = true);

  /// Call this before reading the file, so that no save can fall between the two. It adds to `trail`.
  [[nodiscard]] Result<void> watch(Dependant dependant, const std::filesystem::path& file, Trail& trail);

  /// Forgets the dependant's files, but for those of the trail.
  void keep_only(Dependant dependant, const Trail& trail);

  void changed(const std::filesystem::path& file);

  /// A process stays in its current folder even when a branch switch deletes that, and then finds no relative
  /// path. From now on `watch` moves it to the folder that has taken its place. Only for a process that is
  /// Kiln's own.
  void follow_current_folder();

 private:
  std::filesystem::path from_current_folder(const std::filesystem::path& file);
  std::vector<std::filesystem::path> add_entries(Dependant dependant,
                                                 const std::vector<std::filesystem::path>& entries,
                                                 Trail& trail);
  void drop_entry(const std::string& entry);
  void entry_changed(const std::string& entry);
  bool is_watched_by(Dependant dependant, const std::string& entry);

  Listener listener_;
  std::mutex mutex_;
  std::unordered_map<std::string, std::set<Dependant>> dependants_;
  std::unordered_map<Dependant, Trail> trails_;
  /// For each folder, how many of its entries have dependants.
  std::unordered_map<std::string, std::size_t> folder_uses_;
  /// As it was last seen to exist.
  std::filesystem::path current_folder_;
  bool may_move_process_ = false;
  /// Last, so that its thread stops first.
  Result<std::unique_ptr<FolderEvents>> events_;
};

}  // namespace kiln::watch
