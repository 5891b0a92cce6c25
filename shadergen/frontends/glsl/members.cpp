#include "shadergen/frontends/glsl/members.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "shadergen/frontends/glsl/lexer.hpp"

namespace kiln::glsl {
namespace {

/// Of a built-in type, such as "uint", "f16vec3" or "mat4x3".
std::uint32_t components_in(std::string_view type) {
  const auto last = static_cast<std::uint32_t>(type.back() - '0');
  if (type.find("vec") != std::string_view::npos) return last;
  const std::size_t matrix = type.find("mat");
  return matrix == std::string_view::npos ? 1 : static_cast<std::uint32_t>(type[matrix + 3] - '0') * last;
}

class MemberFinder {
 public:
  MemberFinder(std::string_view code, std::span<const Comment> comments)
      : lexer_(code), comments_(comments), counted_(code.data()) {}

  std::vector<DeclaredMember> run() {
    std::string_view keyword;
    Word name;
    while (const Token token = next()) {
      if (token.is('{') && !keyword.empty()) read_body(name.text, keyword == "uniform");
      if (token.is(';') && keyword == "uniform") add_member(name, 0);
      if (token.is('{') || token.is(';')) keyword = {};
      if (token.text == "uniform" || token.text == "struct") keyword = token.text;
      if (token.is_word()) name = {token.text, line_};
    }
    attach_comments();
    return std::move(members_);
  }

 private:
  struct Word {
    std::string_view text;
    /// In the preprocessed text.
    std::uint32_t line = 0;
    bool is_array = false;
  };
  struct Marker {
    Word word;
    std::size_t comment = 0;
  };

  /// Passes over directives, markers and what stands in brackets, apart from the opening one.
  Token next() {
    for (Token token = lexer_.next(); token; token = lexer_.next()) {
      const char* start = token.text.data();
      line_ += static_cast<std::uint32_t>(std::count(counted_, start, '\n'));
      counted_ = start;
      if (const std::optional<std::size_t> comment = marked_comment(token.text);
          comment && *comment < comments_.size()) {
        markers_.push_back({{token.text, line_}, *comment});
        continue;
      }
      const bool is_seen = depth_ == 0 && token.kind != Token::Kind::directive;
      if (token.is('(') || token.is('[')) ++depth_;
      if (token.is(')') || token.is(']')) --depth_;
      if (is_seen) return token;
    }
    return {};
  }

  void add_member(const Word& name, std::uint32_t components) {
    members_.push_back({.name = std::string(name.text), .components = components});
    names_.push_back(name);
  }

  /// How many members come before a word.
  [[nodiscard]] std::size_t members_before(const Word& word) const {
    const auto is_earlier = [&](const Word& name) { return name.text.data() < word.text.data(); };
    return static_cast<std::size_t>(std::ranges::partition_point(names_, is_earlier) - names_.begin());
  }

  /// A comment above a line is for all its members. One within a line is for those before it that no other
  /// has taken, and if there are none, for those up to the next.
  void attach_comments() {
    std::size_t taken = 0;
    for (auto marker = markers_.begin(); marker != markers_.end(); ++marker) {
      const auto on_line = std::ranges::equal_range(names_, marker->word.line, {}, &Word::line);
      const auto line_start = static_cast<std::size_t>(on_line.begin() - names_.begin());
      std::size_t first = line_start;
      std::size_t end = line_start + on_line.size();
      if (!comments_[marker->comment].is_above) {
        const std::size_t before = members_before(marker->word);
        first = std::max(first, taken);
        if (first < before) {
          end = before;
        } else if (first == end) {
          // It ends a line whose members all have a comment in front, and is for the last.
          first = std::max(line_start + 1, end) - 1;
        } else if (marker + 1 != markers_.end()) {
          end = std::min(end, members_before(marker[1].word));
        }
        taken = end;
      }
      for (std::size_t at = first; at < end; ++at) members_[at].comments.push_back(marker->comment);
    }
  }

  void read_body(std::string_view type_name, bool is_block) {
    const std::size_t first = members_.size();
    read_members();
    if (!is_block) {
      structs_.insert(type_name);
      return;
    }
    const Token instance = next();
    for (std::size_t at = first; at < members_.size(); ++at)
      members_[at].block = instance.is_word() ? instance.text : type_name;
  }

  /// Each declaration is as in "layout(offset = 16) highp vec2[3] a, b[2];".
  void read_members() {
    Word type;
    Word name;
    for (Token token = next(); token && !token.is('}'); token = next()) {
      if (token.is_word() && !name.text.empty()) type = name;
      if (token.is_word()) name = {token.text, line_};
      name.is_array |= token.is('[');
      if ((!token.is(',') && !token.is(';')) || type.text.empty() || name.text.empty()) continue;
      const bool is_plain = !type.is_array && !name.is_array && !structs_.contains(type.text);
      add_member(name, is_plain ? components_in(type.text) : 0);
      name = {};
    }
  }

  Lexer lexer_;
  std::span<const Comment> comments_;
  /// Lines are counted up to here.
  const char* counted_;
  std::uint32_t line_ = 1;
  int depth_ = 0;
  std::set<std::string_view> structs_;
  std::vector<DeclaredMember> members_;
  /// One for each member.
  std::vector<Word> names_;
  std::vector<Marker> markers_;
};

}  // namespace

std::vector<DeclaredMember> declared_members(std::string_view code, std::span<const Comment> comments) {
  return MemberFinder(code, comments).run();
}

}  // namespace kiln::glsl
