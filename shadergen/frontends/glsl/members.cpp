#include "shadergen/frontends/glsl/members.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "shadergen/frontends/glsl/vocabulary.hpp"

namespace kiln::glsl {
namespace {

/// Of a built-in type, such as "uint", "f16vec3" or "mat4x3".
std::uint32_t components_in(std::string_view type) {
  const auto last = static_cast<std::uint32_t>(type.back() - '0');
  if (type.find("vec") != std::string_view::npos) return last;
  const std::size_t matrix = type.find("mat");
  if (matrix == std::string_view::npos || matrix + 3 == type.size()) return 1;
  return static_cast<std::uint32_t>(type[matrix + 3] - '0') * last;
}

class MemberFinder {
 public:
  MemberFinder(std::span<const Token> code, std::span<const Comment> comments)
      : rest_(code), comments_(comments) {}

  std::vector<DeclaredMember> run() {
    std::string_view keyword;
    Word type;
    Word name;
    while (const Token token = next()) {
      if (token.is('{') && !keyword.empty()) read_body(name.text, keyword == "uniform");
      const bool ends_name = token.is(';') || token.is(',') || token.is('=');
      if (ends_name && keyword == "uniform") {
        add_uniform(type, std::exchange(name, {}));
        if ((token.is('=') ? skip_initializer() : token).is(';')) keyword = {};
      }
      if (token.is('{') || token.is(';')) keyword = {};
      if (token.text == "uniform" || token.text == "struct") keyword = token.text;
      if (token.is_word() && !name.text.empty()) type = name;
      if (token.is_word()) name = {token.text, token.place};
      name.is_array |= token.is('[');
    }
    attach_comments();
    return std::move(members_);
  }

 private:
  struct Word {
    std::string_view text;
    Place place;
    bool is_array = false;
  };

  /// Passes over directives and what stands in brackets, apart from the opening one.
  Token next() {
    while (!rest_.empty()) {
      const Token& token = rest_.front();
      rest_ = rest_.subspan(1);
      const bool is_seen = depth_ == 0 && token.kind != Token::Kind::directive;
      if (token.is('(') || token.is('[')) ++depth_;
      if (token.is(')') || token.is(']')) --depth_;
      if (is_seen) return token;
    }
    return {};
  }

  void add_member(const Word& type, const Word& name, std::uint32_t components) {
    members_.push_back(
        {.name = std::string(name.text), .type = std::string(type.text), .components = components});
    places_.emplace_back(name.place, members_.size() - 1);
  }

  /// Returns the comma or the semicolon that ends it.
  Token skip_initializer() {
    int braces = 0;
    Token token = next();
    for (; token && !token.is(';') && (!token.is(',') || braces != 0); token = next())
      braces += (token.is('{') ? 1 : 0) - (token.is('}') ? 1 : 0);
    return token;
  }

  [[nodiscard]] std::uint32_t components_of(const Word& type, const Word& name) const {
    return type.is_array || name.is_array || structs_.contains(type.text) ? 0 : components_in(type.text);
  }

  void add_uniform(const Word& type, const Word& name) {
    const bool is_plain = !type.text.empty() && !is_opaque_type(type.text);
    add_member(type, name, is_plain ? components_of(type, name) : 0);
    members_.back().is_plain_uniform = is_plain;
  }

  /// How many members come before a place.
  [[nodiscard]] std::size_t members_before(Place place) const {
    const auto is_earlier = [&](const auto& member) { return member.first < place; };
    return static_cast<std::size_t>(std::ranges::partition_point(places_, is_earlier) - places_.begin());
  }

  /// A comment above a line is for all its members. One within a line is for those before it that no other
  /// has taken, and if there are none, for those up to the next.
  void attach_comments() {
    // A macro may turn its arguments round.
    std::ranges::sort(places_);
    std::size_t taken = 0;
    for (std::size_t index = 0; index < comments_.size(); ++index) {
      const Place place = comments_[index].place;
      const std::size_t line_start = members_before({place.section, place.line});
      std::size_t first = line_start;
      std::size_t end = members_before({place.section, place.line + 1});
      if (!comments_[index].is_above) {
        const std::size_t before = members_before(place);
        first = std::max(first, taken);
        if (first < before) {
          end = before;
        } else if (first == end) {
          // It ends a line whose members all have a comment in front, and is for the last.
          first = std::max(line_start + 1, end) - 1;
        } else if (index + 1 < comments_.size()) {
          end = std::min(end, members_before(comments_[index + 1].place));
        }
        taken = end;
      }
      for (std::size_t at = first; at < end; ++at) members_[places_[at].second].comments.push_back(index);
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
      if (token.is_word()) name = {token.text, token.place};
      name.is_array |= token.is('[');
      if ((!token.is(',') && !token.is(';')) || type.text.empty() || name.text.empty()) continue;
      add_member(type, name, components_of(type, name));
      name = {};
    }
  }

  std::span<const Token> rest_;
  std::span<const Comment> comments_;
  int depth_ = 0;
  std::set<std::string_view> structs_;
  std::vector<DeclaredMember> members_;
  /// Of each member's name, with the member's index.
  std::vector<std::pair<Place, std::size_t>> places_;
};

}  // namespace

std::vector<DeclaredMember> declared_members(std::span<const Token> code, std::span<const Comment> comments) {
  return MemberFinder(code, comments).run();
}

}  // namespace kiln::glsl
