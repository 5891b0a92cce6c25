// Only the preprocessor knows which lines count, and it drops comments. So each comment that matters is sent
// through it as a word, which no #line or #include can part from the code around it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kiln::glsl {

struct Comment {
  /// Without its slashes and stars, and on one line. Comments that follow each other are one.
  std::string text;
  /// Of its first '@', as an editor counts.
  std::uint32_t line = 0;
  /// It has lines of its own, right above the code. Otherwise it shares a line with code.
  bool is_above = false;
};

/// Appends each comment that has an '@' and touches code to `comments`. Returns the text with a marker for
/// each, on the line of that code.
[[nodiscard]] std::string mark_comments(std::string_view text, std::vector<Comment>& comments);

/// The place in `comments` that a word stands for, if it is a marker.
[[nodiscard]] std::optional<std::size_t> marked_comment(std::string_view word);

}  // namespace kiln::glsl
