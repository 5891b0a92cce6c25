#include "shadergen/frontends/glsl/comments.hpp"

#include <algorithm>
#include <span>

#include <fmt/core.h>

#include "shadergen/frontends/glsl/lexer.hpp"

namespace kiln::glsl {
namespace {

constexpr std::string_view marker_prefix = "kiln_comment_";

/// Each comment in what lies between two tokens, with its delimiters.
std::vector<std::string_view> comments_in(std::string_view gap) {
  std::vector<std::string_view> comments;
  for (std::size_t start = gap.find('/'); start != std::string_view::npos; start = gap.find('/')) {
    gap.remove_prefix(start);
    std::size_t end = 0;
    if (gap.starts_with("/*")) {
      end = std::min(gap.find("*/", 2), gap.size() - 2) + 2;
    } else {
      do {
        end = std::min(gap.find('\n', end + 1), gap.size());
      } while (end < gap.size() &&
               (gap.substr(0, end).ends_with('\\') || gap.substr(0, end).ends_with("\\\r")));
    }
    comments.push_back(gap.substr(0, end));
    gap.remove_prefix(end);
  }
  return comments;
}

/// As in "// float old; // @default(3)", whose tag is not for the next line.
bool is_disabled_code(std::string_view comment) {
  const std::size_t semicolon = comment.find(';');
  if (semicolon >= comment.find('@')) return false;
  const std::string_view rest =
      comment.substr(std::min(comment.find_first_not_of(" \t", semicolon + 1), comment.size()));
  return rest.starts_with("//") || rest.starts_with("/*");
}

void append_prose(std::string_view comment, std::string& prose) {
  if (comment.starts_with("/*") && comment.ends_with("*/")) comment.remove_suffix(2);
  while (!comment.empty()) {
    std::string_view line = take_line(comment);
    line.remove_prefix(std::min(line.find_first_not_of(" \t\r/*!<"), line.size()));
    line = line.substr(0, line.find_last_not_of(" \t\r*\\") + 1);
    if (!line.empty() && !prose.empty()) prose += ' ';
    prose += line;
  }
}

using Position = std::string_view::const_iterator;

std::size_t breaks_between(Position from, Position to) {
  return static_cast<std::size_t>(std::count(from, to, '\n'));
}

class CommentMarker {
 public:
  CommentMarker(std::string_view text, std::vector<Comment>& comments)
      : text_(text), comments_(comments), copied_(text.begin()), counted_(text.begin()) {}

  std::string run() {
    Lexer lexer(text_);
    Token previous{.text = text_.substr(0, 0)};
    do {
      const Token token = lexer.next();
      const std::string_view gap(previous.text.end(), token.text.begin());
      if (gap.find('@') != std::string_view::npos) mark_gap(gap, is_code(previous), is_code(token));
      previous = token;
    } while (previous);
    return marked_.append(copied_, text_.end());
  }

 private:
  static bool is_code(const Token& token) { return token && token.kind != Token::Kind::directive; }

  void mark_gap(std::string_view gap, bool follows_code, bool precedes_code) {
    const std::vector<std::string_view> all = comments_in(gap);
    const auto own_line = std::ranges::find_if(all, [&](std::string_view comment) {
      return !follows_code || breaks_between(gap.begin(), comment.begin()) != 0;
    });
    mark({all.begin(), own_line}, gap.begin(), false);
    if (!precedes_code || own_line == all.end()) return;

    // The run of comments that reaches the code with no blank line between.
    const Position code = gap.end();
    auto first = all.end();
    for (Position next = code; first != own_line; next = (--first)->begin()) {
      if (breaks_between(first[-1].end(), next) > 1 || is_disabled_code(first[-1])) break;
    }
    // What comes before its first tag may be a heading for several members.
    first = std::find_if(first, all.end(),
                         [](std::string_view comment) { return comment.find('@') != comment.npos; });
    mark({first, all.end()}, code, breaks_between(all.back().end(), code) != 0);
  }

  void mark(std::span<const std::string_view> parts, Position place, bool is_above) {
    Comment comment{.is_above = is_above};
    for (const std::string_view part : parts) {
      append_prose(part, comment.text);
      const std::size_t sign = part.find('@');
      if (comment.line != 0 || sign == std::string_view::npos) continue;
      line_ += static_cast<std::uint32_t>(breaks_between(counted_, part.data() + sign));
      counted_ = part.data() + sign;
      comment.line = line_;
    }
    if (comment.line == 0) return;
    marked_.append(copied_, place).append(fmt::format(" {}{} ", marker_prefix, comments_.size()));
    copied_ = place;
    comments_.push_back(std::move(comment));
  }

  std::string_view text_;
  std::vector<Comment>& comments_;
  std::string marked_;
  Position copied_;
  /// Lines are counted up to here.
  Position counted_;
  std::uint32_t line_ = 1;
};

}  // namespace

std::string mark_comments(std::string_view text, std::vector<Comment>& comments) {
  return CommentMarker(text, comments).run();
}

std::optional<std::size_t> marked_comment(std::string_view word) {
  if (!word.starts_with(marker_prefix)) return std::nullopt;
  return parse_number<std::size_t>(word.substr(marker_prefix.size()));
}

}  // namespace kiln::glsl
