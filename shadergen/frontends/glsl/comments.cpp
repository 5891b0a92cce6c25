#include "shadergen/frontends/glsl/comments.hpp"

#include <algorithm>
#include <limits>
#include <span>

namespace kiln::glsl {
namespace {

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

std::uint32_t breaks_between(Position from, Position to) {
  return static_cast<std::uint32_t>(std::count(from, to, '\n'));
}

/// Adds the parts as one comment, if they have an '@'.
void add_comment(std::span<const std::string_view> parts, const Token& next, Comment comment,
                 std::vector<Comment>& comments) {
  for (const std::string_view part : parts) {
    append_prose(part, comment.text);
    const std::size_t sign = part.find('@');
    if (comment.line == 0 && sign != std::string_view::npos)
      comment.line = next.place.line - breaks_between(part.begin() + sign, next.text.begin());
  }
  if (comment.line != 0) comments.push_back(std::move(comment));
}

}  // namespace

void read_comments(std::string_view gap, bool follows_code, const Token& next,
                   std::vector<Comment>& comments) {
  const std::vector<std::string_view> all = comments_in(gap);
  const Position end_of_code_line = follows_code ? std::ranges::find(gap, '\n') : gap.begin();
  const auto own_line = std::ranges::find_if(
      all, [&](std::string_view comment) { return comment.begin() >= end_of_code_line; });
  Place start = next.place;
  if (const std::uint32_t breaks = breaks_between(gap.begin(), gap.end()); breaks != 0)
    start = {start.section, start.line - breaks, std::numeric_limits<std::uint32_t>::max()};
  add_comment({all.begin(), own_line}, next, {.place = start}, comments);
  if (!next || next.kind == Token::Kind::directive || own_line == all.end()) return;

  // The run of comments that reaches the code with no blank line between.
  auto first = all.end();
  for (Position after = gap.end(); first != own_line; after = (--first)->begin()) {
    if (breaks_between(first[-1].end(), after) > 1 || is_disabled_code(first[-1])) break;
  }
  // What comes before its first tag may be a heading for several members.
  first = std::find_if(first, all.end(),
                       [](std::string_view comment) { return comment.find('@') != comment.npos; });
  add_comment({first, all.end()}, next,
              {.place = next.place, .is_above = breaks_between(all.back().end(), gap.end()) != 0}, comments);
}

}  // namespace kiln::glsl
