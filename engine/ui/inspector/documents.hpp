// Source files as the inspector's editor holds them. Unsaved text is previewed, and outlives any change on
// disk.
#pragma once

#include <kiln/runtime.hpp>

namespace kiln::inspector {

class TextFile {
 public:
  struct Line {
    std::size_t start = 0;
    bool starts_in_comment = false;
  };

  TextFile(SourceFiles& files, std::filesystem::path file);

  /// Call it after changing `text`.
  void edited();
  /// An edit from outside the text widget.
  void replace(std::size_t start, std::size_t length, std::string_view with);
  /// Takes up the edits of an earlier run, which began from `base`.
  void restore(std::string bytes, std::string base);

  /// Takes the disk's text if nothing is unsaved. Otherwise a change there becomes a conflict.
  void follow_disk();
  /// Either of these settles a conflict.
  void revert();
  void keep_mine();
  [[nodiscard]] Result<void> save();

  [[nodiscard]] const std::filesystem::path& file() const { return file_; }
  /// With the file's own byte order mark and line ends.
  [[nodiscard]] std::string bytes() const;
  [[nodiscard]] const std::string& base() const { return base_; }
  [[nodiscard]] bool is_unsaved() const { return unsaved_; }
  [[nodiscard]] bool has_conflict() const { return conflict_.has_value(); }
  [[nodiscard]] bool is_binary() const { return base_.find('\0') != std::string::npos; }
  /// Only the node editor changes a graph.
  [[nodiscard]] bool is_graph() const { return file_.stem().extension() == ".graph"; }
  /// ImGui would mangle anything but UTF-8 below U+10000.
  [[nodiscard]] bool can_be_typed_in() const { return typable_ && !is_graph(); }
  /// Goes up whenever the text changes from outside the widget, which keeps a copy of its own.
  [[nodiscard]] int generation() const { return generation_; }

  [[nodiscard]] std::span<const Line> lines() const { return lines_; }
  /// From 0, and without its end.
  [[nodiscard]] std::string_view line(std::size_t number) const;
  [[nodiscard]] std::size_t line_at(std::size_t offset) const;
  [[nodiscard]] std::size_t longest_line() const { return longest_; }

  std::string text;

 private:
  void load(std::string bytes);
  void index_lines();

  SourceFiles& files_;
  std::filesystem::path file_;
  /// What the disk held when the edits began.
  std::string base_;
  std::optional<std::string> conflict_;
  bool has_mark_ = false;
  bool has_crlf_ = false;
  bool typable_ = true;
  bool unsaved_ = false;
  int generation_ = 0;
  std::vector<Line> lines_;
  std::size_t longest_ = 0;
};

class TextFiles {
 public:
  /// Closes any other that has nothing unsaved.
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
