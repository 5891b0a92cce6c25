// Edits that follow the shape of code: its indentation, its brackets and its comments.
#pragma once

#include "text_editor.hpp"

namespace kiln::inspector {

/// A tab or some spaces, whichever most of the text steps in by.
[[nodiscard]] std::string indent_unit(const TextBuffer& buffer);

/// Replaces the selection. A closing bracket that begins a line goes under the line that opened it.
/// `comment`, here and below, is what starts a comment that runs to the line's end.
void type_code(TextEditor& editor, std::string_view text, std::string_view comment);
/// Keeps the indentation, and steps in after an opening bracket.
void break_line(TextEditor& editor, std::string_view comment);
/// Backspace. Within spaces that indent, it goes back a whole step.
void erase_code_before(TextEditor& editor);

/// Steps the selected lines in. With no selection, it fills up to the next step at the cursor.
void indent(TextEditor& editor);
void outdent(TextEditor& editor);

/// Comments the selected lines out, or back in if all of them are comments.
void toggle_comment(TextEditor& editor, std::string_view comment);

}  // namespace kiln::inspector
