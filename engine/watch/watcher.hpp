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

/// It watches every folder on the way to a file rather than the file. So it follows a file that is replaced,
/// deleted or not made yet, a folder that is renamed, and both ends of a symbolic link. Any thread may call
/// it.
class Watcher {
 public:
  using Dependant = std::uint64_t;
  /// Called on the watcher's thread, or by `changed`. One save may call it several times. It must not call
  /// `watch`.
  using Listener = std::function<void(const std::vector<Dependant>&)>;
  /// The directory entries that lead to some files.
  using Trail = std::set<std::string>;

  /// Without `watch_disk`, only `changed` calls the listener.
  explicit Watcher(Listener listener, bool watch_disk = true);

  /// Call this before reading the file, so that no save can fall between the two. It adds to `trail`.
  [[nodiscard]] Result<void> watch(Dependant dependant, const std::filesystem::path& file, Trail& trail);

  /// Forgets the dependant's files, but for those of the trail.
  void keep_only(Dependant dependant, const Trail& trail);

  void changed(const std::filesystem::path& file);

 private:
  void entry_changed(const std::string& entry);
  bool is_watched_by(Dependant dependant, const std::string& entry);

  Listener listener_;
  std::mutex mutex_;
  std::unordered_map<std::string, std::set<Dependant>> dependants_;
  std::unordered_map<Dependant, Trail> trails_;
  /// Last, so that its thread stops first.
  Result<std::unique_ptr<FolderEvents>> events_;
};

}  // namespace kiln::watch
