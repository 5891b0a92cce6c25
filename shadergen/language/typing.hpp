// What could be typed at a cursor depends only on the text before it. So an analysis of an older text serves
// up to the first change, and only the rest is read again: most often, a part of one function.
#pragma once

#include "shadergen/language/analysis.hpp"

namespace kiln::language {

struct Typing {
  ResumePoint resumed;
  /// The directive that the cursor is in, up to the cursor. Empty in code.
  std::string directive;
  /// Of the text from `resumed` on. It has `cursor_word` last if the cursor is in code or in a macro's body.
  std::unique_ptr<const Analysis> excerpt;

  /// Null unless it is defined at the cursor.
  [[nodiscard]] const Symbol* find_macro(const Analysis& analysis, std::string_view name) const;
  /// For a symbol of either analysis.
  [[nodiscard]] std::string find_comment(const Analysis& analysis, const Symbol& symbol) const;
};

/// Nothing if the shader does not read the file, or if the cursor is in a comment, a number or a string. An
/// #include's path is none of those.
[[nodiscard]] std::optional<Typing> read_up_to(const Analysis& analysis, const Cursor& cursor);

}  // namespace kiln::language
