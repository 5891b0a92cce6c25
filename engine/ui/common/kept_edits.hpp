// Unsaved edits between two runs. They wait beside their file: the text in FILE.unsaved, or FILE.2.unsaved
// if that is taken, and what it was made from in FILE.unsaved.base.
#pragma once

#include <optional>

#include <kiln/result.hpp>
#include <kiln/unsaved_edit.hpp>

namespace kiln::ui {

struct KeptEdit {
  UnsavedEdit edit;
  /// The file that holds its text.
  std::filesystem::path copy;
};

/// Replaces no file. Returns where the text is.
[[nodiscard]] Result<std::filesystem::path> keep_edit(const UnsavedEdit& edit);

/// The newest that is kept for the file.
[[nodiscard]] std::optional<KeptEdit> find_kept_edit(const std::filesystem::path& file);

[[nodiscard]] Result<void> remove_kept_edit(const KeptEdit& kept);

}  // namespace kiln::ui
