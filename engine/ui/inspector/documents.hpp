// Source files as the inspector's editor holds them. Unsaved text is previewed, and outlives any change on
// disk.
#pragma once

#include <kiln/runtime.hpp>

#include "highlighter.hpp"
#include "text/text_editor.hpp"

namespace kiln::inspector {

class TextFile {
 public:
  /// Where the view of it stands.
  struct Scroll {
    float x = 0;
    float y = 0;
    /// Of the widest line that has been seen in `revision` of the text.
    float width = 0;
    std::uint64_t revision = 0;
    /// The editor's, when its cursor was last brought into view.
    std::uint64_t actions = 0;
  };

  TextFile(SourceFiles& files, std::filesystem::path file);

  /// Gives the runtime what the editor holds, if that has changed. It brings `is_unsaved` up to date.
  void preview();
  /// Takes up the edits of an earlier run, which began from `base`.
  void restore(std::string bytes, std::string base);

  /// Takes the disk's text if nothing is unsaved. Otherwise a change there becomes a conflict.
  void follow_disk();
  /// Either of these settles a conflict.
  void revert();
  void keep_mine();
  [[nodiscard]] Result<void> save();

  [[nodiscard]] const std::filesystem::path& file() const { return file_; }
  /// With the file's own byte order mark.
  [[nodiscard]] std::string bytes() const;
  [[nodiscard]] const std::string& base() const { return base_; }
  [[nodiscard]] bool is_unsaved() const { return unsaved_; }
  [[nodiscard]] bool has_conflict() const { return conflict_.has_value(); }
  /// Then the editor is empty.
  [[nodiscard]] bool is_binary() const { return is_binary_; }

  /// That of a graph is read-only, since only the node editor changes one.
  TextEditor editor;
  Highlighter highlighter;
  Scroll scroll;

 private:
  /// Returns the text that they hold.
  std::string_view take_as_base(std::string bytes);
  void load(std::string bytes);
  void compare_with_base();

  SourceFiles& files_;
  std::filesystem::path file_;
  /// What the disk held when the edits began.
  std::string base_;
  std::optional<std::string> conflict_;
  bool has_mark_ = false;
  bool is_binary_ = false;
  bool unsaved_ = false;
  /// The revision of the text that `unsaved_` and the preview stand for.
  std::uint64_t previewed_ = 0;
};

class TextFiles {
 public:
  /// A file stays open, with its cursor and its history.
  TextFile& open(SourceFiles& files, const std::filesystem::path& file);
  /// Looks at the disk if the runtime has seen a save.
  void follow_disk(const ReloadHistory& history);

  [[nodiscard]] std::map<std::filesystem::path, TextFile>& all() { return documents_; }

 private:
  /// By one spelling of each file's path.
  std::map<std::filesystem::path, TextFile> documents_;
  std::filesystem::path asked_;
  TextFile* current_ = nullptr;
  std::uint64_t saves_ = 0;
};

}  // namespace kiln::inspector
