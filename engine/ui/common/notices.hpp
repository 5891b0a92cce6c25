// What the window says over the picture, with or without the inspector.
#pragma once

#include <chrono>
#include <string>

#include <kiln/result.hpp>

namespace kiln::ui {

enum class Closing : std::uint8_t { undecided, save, discard, cancel };
enum class Restoring : std::uint8_t { undecided, restore, discard, later };

class Notices {
 public:
  /// Shows it for a few seconds.
  void flash(std::string text);

  /// At the bottom left, within `width`. Returns the diagnostic that was clicked, if any.
  const Diagnostic* draw(const Diagnostics& standing, float width);

 private:
  std::string flash_;
  std::chrono::steady_clock::time_point flash_until_;
};

/// Call it in each frame until it gives an answer. `unsaved` says what would be lost.
[[nodiscard]] Closing ask_before_closing(const std::string& unsaved);
/// Likewise. `kept` lists the files that an earlier run left.
[[nodiscard]] Restoring ask_to_restore(const std::string& kept);

}  // namespace kiln::ui
