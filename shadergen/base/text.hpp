// Small operations on text, and the usual reasons why a file that was edited by hand cannot be read.
// None depends on the locale.
#pragma once

#include <charconv>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include <kiln/result.hpp>

namespace kiln {

[[nodiscard]] constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Whether it may stand in an identifier of C or GLSL.
[[nodiscard]] constexpr bool is_word_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || is_digit(c);
}

/// Changes ASCII letters only.
[[nodiscard]] std::string lower_case(std::string_view text);

/// Without the blanks at either end.
[[nodiscard]] std::string_view trimmed(std::string_view text);

/// Removes the first line from `text`, and returns it without its '\n'.
std::string_view take_line(std::string_view& text);

/// Removes the first character from `text`, which must not be empty. If that is not well-formed UTF-8, it
/// removes one byte and returns nothing.
std::optional<char32_t> take_code_point(std::string_view& text);

/// Nothing, unless the whole text is a number that fits the type.
template <class Number>
[[nodiscard]] std::optional<Number> parse_number(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

inline constexpr std::size_t max_json_depth = 32;
inline constexpr std::size_t max_json_values = std::size_t{1} << 21;

/// Fails with "source-encoding", naming no file.
[[nodiscard]] Result<void> refuse_utf16(std::string_view bytes);

/// Fails with `code`, naming no file, if parsing the text could exhaust the stack or the memory.
[[nodiscard]] Result<void> check_json_size(std::string_view text, DiagnosticCode code);

/// Ends the message of a JSON parser that gave up after reading `read` bytes. It may be empty.
[[nodiscard]] std::string_view json_advice(std::string_view text, std::size_t read);

}  // namespace kiln
