// The window of `kiln attach`. It shows the inspector that the layer draws in the program's process.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include <kiln/result.hpp>

namespace kiln::app {

struct AttachWindowDesc {
  /// The program's name, for the title.
  std::string program;
  /// Runs the window's own device under the Khronos validation layer. Any message makes `run` fail.
  bool validate = false;
  /// Hears where unsaved text was kept, and of errors that the window outlives.
  std::function<void(const Diagnostic&)> log;
};

class AttachWindow {
 public:
  /// On the main thread, before the program starts. Fails with "no-display", "no-device" or "attach-failed".
  [[nodiscard]] static Result<std::unique_ptr<AttachWindow>> open(AttachWindowDesc desc);
  ~AttachWindow();
  AttachWindow(const AttachWindow&) = delete;
  AttachWindow& operator=(const AttachWindow&) = delete;

  /// The name that the layer connects to.
  [[nodiscard]] const std::string& channel() const;

  /// Once, on the main thread. It returns when the user has closed the window, after `end`, or on an error.
  /// By then the window is gone and unsaved text is kept beside its file. The program is not affected.
  [[nodiscard]] Result<void> run();

  /// The program has ended. Any thread may call it, before, during or after `run`.
  void end();

 private:
  class Impl;
  explicit AttachWindow(std::unique_ptr<Impl> impl);

  std::unique_ptr<Impl> impl_;
};

}  // namespace kiln::app
