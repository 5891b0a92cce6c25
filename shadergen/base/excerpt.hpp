// A diagnostic's range in its line: setting it from a parser's position, and drawing it for a terminal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <kiln/result.hpp>

namespace kiln {

/// The line of that number, from 1, without its end or a byte order mark. It is empty past the last.
[[nodiscard]] std::string_view line_at(std::string_view text, std::uint32_t number);

/// The offset after the first `count` characters of UTF-8.
[[nodiscard]] std::size_t skip_characters(std::string_view text, std::size_t count);

/// Sets the columns and the source line to bytes `begin` to `end` of `line`. The range holds at least one
/// character, or else the place just after the line's last.
void mark_columns(Diagnostic& diagnostic, std::string_view line, std::size_t begin, std::size_t end);

/// The same for the word or the character at `offset`.
void mark_word(Diagnostic& diagnostic, std::string_view line, std::size_t offset);

/// The same for an offset in a whole file. It sets the line's number too. A closing quote stands for its
/// string. The file's end counts as the place after its last word.
void mark_word_in_file(Diagnostic& diagnostic, std::string_view text, std::size_t offset);

/// Spells out the control characters, but for tabs and line breaks, as in "<U+001B>".
[[nodiscard]] std::string printable(std::string_view text);

/// Two lines, each with its end: the source, and a caret with tildes under the range. Empty if the diagnostic
/// has no range. `colour` and `plain` are the escape sequences to go around the marks.
[[nodiscard]] std::string excerpt_of(const Diagnostic& diagnostic, std::string_view colour = {},
                                     std::string_view plain = {});

}  // namespace kiln
