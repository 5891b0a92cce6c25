// A popup in which the user finds a file, by clicking or by typing.
#pragma once

#include <array>
#include <optional>

#include <kiln/detail/picture_folders.hpp>
#include <kiln/file_drop.hpp>

namespace kiln::inspector {

/// One may serve many buttons, each of which calls both functions under an ImGui id of its own.
class FilePicker {
 public:
  /// It lists folders, and the files that `accepts`. `kind` is as in "pictures".
  void open(const std::filesystem::path& folder, FileDrop::Filter accepts, std::string kind);
  /// Call it in each frame. Returns an absolute path, once, as the popup closes.
  [[nodiscard]] std::optional<std::filesystem::path> draw();

  /// The one that it showed last. Empty until it has been opened.
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

 private:
  void enter(const std::filesystem::path& folder);
  void search();
  /// These return what the user chose in this frame, which may be a folder.
  std::optional<detail::FolderItem> draw_search();
  std::optional<detail::FolderItem> draw_matches();

  FileDrop::Filter accepts_;
  std::string kind_;
  std::filesystem::path folder_;
  std::vector<detail::FolderItem> items_;
  std::array<char, 4096> typed_{};
  /// Positions in `items_`, and the one of these that Enter takes.
  std::vector<std::size_t> matches_;
  std::size_t current_ = 0;
  bool scrolls_to_current_ = false;
  bool wants_focus_ = false;
  std::string error_;
};

}  // namespace kiln::inspector
