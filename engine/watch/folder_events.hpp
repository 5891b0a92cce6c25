// The operating system's file notifications, through libuv.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <kiln/result.hpp>

namespace kiln::watch {

class FolderEvents {
 public:
  /// Hears, on a thread of this object's, the path of each entry that is written, made, renamed or deleted.
  using Listener = std::function<void(const std::string& entry)>;
  /// Heard in place of a path when events may have been lost. Every watch has then ended.
  static constexpr std::string_view anything{};

  [[nodiscard]] static Result<std::unique_ptr<FolderEvents>> start(Listener listener);
  ~FolderEvents();

  /// Changes made after this returns are heard. A folder that is absent or private is passed over; the error
  /// "watch-failed" means that the system refused. A watch ends when its folder is heard to change, since the
  /// path may then name another. It must not be called by the listener.
  [[nodiscard]] Result<void> watch(const std::vector<std::string>& folders);

  /// Ends a watch, of which a user may have only so many. It never waits.
  void forget(const std::string& folder);

  /// Waits for a turn of the loop, which tells the listener of earlier events first.
  void catch_up();

 private:
  class Loop;
  explicit FolderEvents(std::unique_ptr<Loop> loop);
  std::unique_ptr<Loop> loop_;
};

}  // namespace kiln::watch
