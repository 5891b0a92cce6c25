// Work that a host keeps when it has to stop, and gives back to the editors in a later run.
#pragma once

#include <filesystem>
#include <string>

namespace kiln {

struct UnsavedEdit {
  std::filesystem::path file;
  /// What saving would have written.
  std::string text;
  /// What the file held when the edits began. If it holds something else when they are restored, the user
  /// chooses between the two before anything is saved.
  std::string base;
};

}  // namespace kiln
