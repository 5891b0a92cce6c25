#include "highlighter.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include <kiln/utf8_path.hpp>

namespace kiln::inspector {

Highlighter::Highlighter(const std::filesystem::path& file)
    : is_toml_(std::ranges::equal(to_utf8(file.extension()), std::string_view(".toml"),
                                  [](unsigned char one, char other) { return std::tolower(one) == other; })) {
}

std::vector<detail::Lexeme> Highlighter::lexemes_of(const TextBuffer& buffer, std::size_t line,
                                                    std::size_t bytes) {
  if (std::exchange(revision_, buffer.revision()) != buffer.revision()) open_.assign(1, '\0');
  while (open_.size() <= line) {
    const std::string_view above = buffer.line_text(open_.size() - 1);
    char open = open_.back();
    // Few lines can change it, and looking for those is much quicker than splitting all.
    const auto has = [&](std::string_view mark) { return above.find(mark) != std::string_view::npos; };
    if (is_toml_ ? has("'''") || has(R"(""")") : has(open != '\0' ? "*/" : "/*")) (void)split(above, open);
    open_ += open;
  }
  char open = open_[line];
  return split(buffer.line_text(line).substr(0, std::min(bytes, most_bytes)), open);
}

std::vector<detail::Lexeme> Highlighter::split(std::string_view line, char& open) const {
  if (is_toml_) return detail::split_toml_line(line, open);
  bool in_comment = open != '\0';
  std::vector<detail::Lexeme> lexemes = detail::split_line(line, in_comment);
  open = in_comment ? '*' : '\0';
  return lexemes;
}

}  // namespace kiln::inspector
