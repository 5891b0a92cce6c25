// Where a window's dividers were left, and which of its panes were open.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include <kiln/result.hpp>

namespace kiln::ui {

/// Lines of `name=number`, in the user's state folder. A line that cannot be read counts as absent.
class LayoutFile {
 public:
  /// With an empty name, nothing is read or written.
  explicit LayoutFile(const std::filesystem::path& name);

  /// From 0 to 1. It is `usual` until the user has set one.
  [[nodiscard]] float value(const std::string& name, float usual) const;
  void set(const std::string& name, float value);
  /// Writes the file if something was set since the last call. It waits for a drag to end, so call it in each
  /// of ImGui's frames.
  [[nodiscard]] Result<void> save_changes();

 private:
  /// Empty when there is no name or no home.
  std::filesystem::path file_;
  std::map<std::string, float> values_;
  bool has_changed_ = false;
};

}  // namespace kiln::ui
