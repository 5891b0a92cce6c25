// Splits the lines of a shader or of a TOML file into lexemes, for their colours.
#pragma once

#include <filesystem>

#include <kiln/detail/lexemes.hpp>

#include "text/text_buffer.hpp"

namespace kiln::inspector {

/// For one buffer.
class Highlighter {
 public:
  /// The rest of a longer line is plain.
  static constexpr std::size_t most_bytes = 10'000;

  /// The file's name decides the language.
  explicit Highlighter(const std::filesystem::path& file);

  [[nodiscard]] bool is_toml() const { return is_toml_; }
  [[nodiscard]] std::string_view line_comment() const { return is_toml_ ? "#" : "//"; }

  /// They cover the line's first `bytes`, and point into the buffer.
  [[nodiscard]] std::vector<detail::Lexeme> lexemes_of(const TextBuffer& buffer, std::size_t line,
                                                       std::size_t bytes = most_bytes);

 private:
  [[nodiscard]] std::vector<detail::Lexeme> split(std::string_view line, char& open) const;

  bool is_toml_;
  /// What is open at the start of each line: '*' for a comment, a string's quote, or 0. It reaches as far as
  /// lines have been asked for in this revision.
  std::string open_;
  std::uint64_t revision_ = 0;
};

}  // namespace kiln::inspector
