// Finding text and lines.
#pragma once

#include "text_editor.hpp"

namespace kiln::inspector {

struct TextQuery {
  bool operator==(const TextQuery&) const = default;

  std::string text;
  /// Otherwise ASCII letters match in either case.
  bool matches_case = false;
  bool is_whole_word = false;
};

/// In order, and none overlaps another.
[[nodiscard]] std::vector<TextRange> find_all(const TextBuffer& buffer, const TextQuery& query);

/// These go round at the text's ends. They select the first that begins at or after `offset`, or the last
/// that begins before it.
void select_match_from(TextEditor& editor, std::span<const TextRange> matches, std::size_t offset);
void select_match_before(TextEditor& editor, std::span<const TextRange> matches, std::size_t offset);

/// Which of them is the selection.
[[nodiscard]] std::optional<std::size_t> selected_match(const TextEditor& editor,
                                                        std::span<const TextRange> matches);

/// One step of the history.
void replace_all(TextEditor& editor, std::span<const TextRange> matches, const std::string& with);

/// As a compiler counts: from 1, and columns in bytes. Column 0 stands for the end of the indentation. A
/// place that is not there gives the nearest.
[[nodiscard]] std::size_t offset_of_place(const TextBuffer& buffer, std::size_t line, std::size_t column);
/// The same for "12" or "12:5". Nothing for any other text.
[[nodiscard]] std::optional<std::size_t> offset_of_place(const TextBuffer& buffer, std::string_view place);

}  // namespace kiln::inspector
