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
  explicit LayoutFile(const std::filesystem::path& name);

  /// What was remembered, from 0 to 1, or else `usual`. The reference lasts as long as this does.
  [[nodiscard]] float& value(const std::string& name, float usual);
  /// Writes the file if a value has changed since it was read or written.
  [[nodiscard]] Result<void> save_changes();

 private:
  /// Empty when there is no home.
  std::filesystem::path file_;
  std::map<std::string, float> values_;
  std::map<std::string, float> saved_;
};

}  // namespace kiln::ui
