// What a window tells its user for a moment, and what it asks.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>

#include <imgui.h>

#include <kiln/result.hpp>

namespace kiln::ui {

enum class Closing : std::uint8_t { undecided, save, discard, cancel };
enum class Restoring : std::uint8_t { undecided, restore, discard, later };

struct Notice {
  std::string text;
  ImU32 colour = 0;
};

class Notices {
 public:
  /// These show it for a few seconds.
  void flash(std::string text);
  void flash(const Diagnostic& failure);

  [[nodiscard]] std::optional<Notice> current() const;
  /// At the top right, for a window that has no bar to show it in.
  void draw() const;

 private:
  Notice latest_;
  std::chrono::steady_clock::time_point shown_until_;
};

/// A window along the bottom of the display, as high as its contents.
void draw_banner(const std::function<void()>& contents);

/// Call it in each frame until it gives an answer. `unsaved` says what would be lost.
[[nodiscard]] Closing ask_before_closing(const std::string& unsaved);
/// Likewise. `kept` lists the files that an earlier run left.
[[nodiscard]] Restoring ask_to_restore(const std::string& kept);

}  // namespace kiln::ui
