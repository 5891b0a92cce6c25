// A text with a selection and a history of edits.
#pragma once

#include <algorithm>
#include <span>

#include "text_buffer.hpp"

namespace kiln::inspector {

struct Selection {
  [[nodiscard]] TextRange range() const { return {std::min(anchor, cursor), std::max(anchor, cursor)}; }
  bool operator==(const Selection&) const = default;

  /// The end that stays while the selection is extended.
  std::size_t anchor = 0;
  std::size_t cursor = 0;
};

struct Replacement {
  TextRange range;
  std::string text;
};

enum class Motion : std::uint8_t {
  left,
  right,
  word_left,
  word_right,
  /// To the end of the indentation, or from there to the line's first column.
  line_start,
  line_end,
  text_start,
  text_end,
};

/// The name, the run of blanks or the run of other signs at that place.
[[nodiscard]] TextRange word_at(const TextBuffer& buffer, std::size_t offset);

/// Both ends of its selection are always at boundaries.
class TextEditor {
 public:
  /// Edits of one kind that touch, with no move between them, are undone as one.
  enum class Run : std::uint8_t { none, typing, erasing, dragging };

  explicit TextEditor(std::string_view text = {}, bool is_read_only = false)
      : buffer_(text), is_read_only_(is_read_only) {}

  [[nodiscard]] const TextBuffer& buffer() const { return buffer_; }
  [[nodiscard]] const std::string& text() const { return buffer_.text(); }
  [[nodiscard]] Selection selection() const { return selection_; }
  [[nodiscard]] std::string_view selected_text() const { return buffer_.text(selection_.range()); }
  /// Then only `reload` changes the text.
  [[nodiscard]] bool is_read_only() const { return is_read_only_; }
  /// Counts the moves and edits, after which a view should show the cursor. `reload` is not one.
  [[nodiscard]] std::uint64_t actions() const { return actions_; }

  void select(Selection selection);
  void select_all() { select({0, text().size()}); }
  void move(Motion motion, bool extends);
  /// Keeps the column from which the first of several such moves started.
  void move_down(std::ptrdiff_t lines, bool extends);

  /// Leaves the cursor after the new text.
  void replace(TextRange range, std::string_view with, Run run = Run::none);
  /// One step of the history. They must be in order and apart. The selection stays with its text.
  void replace_each(std::span<const Replacement> replacements, Run run = Run::none);
  /// The selection, or else what the motion passes over.
  void erase(Motion motion);
  /// Replaces the part that differs, so that the cursor keeps its place and the change can be undone.
  void reload(std::string_view text);

  void end_run() { run_ = Run::none; }
  void undo();
  void redo();

 private:
  struct Step {
    std::size_t offset = 0;
    std::string removed;
    std::string inserted;
    Selection before;
    Selection after;
  };

  void edit(TextRange range, const std::string& with, Selection after, Run run);
  void remember(TextRange range, const std::string& with, Run run);
  void place(Selection selection);

  TextBuffer buffer_;
  bool is_read_only_;
  Selection selection_;
  std::optional<std::size_t> wanted_column_;
  std::uint64_t actions_ = 0;
  std::vector<Step> done_;
  std::vector<Step> undone_;
  /// That of the last step, while it may still grow.
  Run run_ = Run::none;
};

}  // namespace kiln::inspector
