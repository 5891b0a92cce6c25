// The operating system's file notifications, through libuv.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <kiln/result.hpp>
#include <kiln/utf8_path.hpp>

#include "shadergen/platform/paths.hpp"

namespace kiln::watch {

/// The same for each letter case in which the system takes a path.
[[nodiscard]] inline std::string entry_key(const std::filesystem::path& path) {
  return platform::name_key(to_utf8(path));
}

class FolderEvents {
 public:
  /// Hears, on a thread of this object's, the key of each entry that is written, made, renamed or deleted.
  using Listener = std::function<void(const std::string& entry)>;
  /// Heard in place of a key when events may have been lost. Every watch has then ended.
  static constexpr std::string_view anything{};

  [[nodiscard]] static Result<std::unique_ptr<FolderEvents>> start(Listener listener);
  ~FolderEvents();

  /// Changes made after this returns are heard. A folder that is absent or private is passed over; the error
  /// "watch-failed" means that the system refused. A watch ends when its folder is heard to change, since the
  /// path may then name another. It must not be called by the listener.
  [[nodiscard]] Result<void> watch(const std::vector<std::filesystem::path>& folders);

  /// The listener hears of the file once no other program locks it, of which the system gives no notice.
  void await_unlocking(const std::filesystem::path& file);

  /// Ends a watch by its folder's key, since a user may have only so many. It never waits.
  void forget(const std::string& folder);

  /// Waits for a turn of the loop, which tells the listener of earlier events first.
  void catch_up();

 private:
  class Loop;
  explicit FolderEvents(std::unique_ptr<Loop> loop);
  std::unique_ptr<Loop> loop_;
};

}  // namespace kiln::watch
