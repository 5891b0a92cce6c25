#include "shadergen/frontends/glsl/visible_names.hpp"

#include <algorithm>
#include <optional>

#include "shadergen/frontends/glsl/vocabulary.hpp"

namespace kiln::glsl {
namespace {

bool ends_declarator(const Token& next) {
  return next.is('=') || next.is(';') || next.is(',') || next.is('[') || next.is(')');
}

/// Steps over every scope that has closed before the place.
class ScopeWalk {
 public:
  ScopeWalk(const Nesting& tokens, std::size_t place) : tokens_(tokens), place_(place) {}

  std::vector<VisibleName> run() && {
    for (std::size_t at = 0; at < place_;) {
      if (tokens_[at].is(';')) list_ = {};
      if (tokens_[at].is_word()) read_word(at);
      at = tokens_[at].opens() && !is_in_scope(at) ? tokens_.after(at) : at + 1;
    }
    // A variable is not in scope in its own initializer.
    if (!names_.empty() && tokens_[names_.back().at + 1].is('=') &&
        tokens_.expression_from(names_.back().at).contains(place_))
      names_.pop_back();
    std::ranges::reverse(names_);
    return std::move(names_);
  }

 private:
  /// Whether what this bracket declares can be seen from the place.
  [[nodiscard]] bool is_in_scope(std::size_t open) const {
    const std::size_t close = tokens_.partner(open);
    if (close >= place_) return true;
    if (tokens_.is_aggregate(open)) {
      const bool is_struct = tokens_[open - 1].text == "struct" || tokens_[open - 2].text == "struct";
      return !is_struct && tokens_[close + 1].is(';');
    }
    const bool has_parameters = !names_.empty() && names_.back().at == open - 1 && tokens_[open].is('(');
    if (!has_parameters && tokens_[open - 1].text != "for") return false;
    std::size_t last = close + 1;
    while (last < place_ && !tokens_[last].is(';') && !tokens_[last].is('{')) last = tokens_.after(last);
    return tokens_.after(last) > place_ ||
           (last < place_ && tokens_[last].is('{') && tokens_.partner(last) == tokens_.size());
  }

  [[nodiscard]] bool follows_type(std::size_t at) const {
    const Token& before = tokens_[at - 1];
    if (before.is_word()) return !is_statement_keyword(before.text);
    if (before.is(',')) return list_ == tokens_.enclosing(at);
    return before.is(']') || (before.is('}') && tokens_.is_aggregate(at - 1));
  }

  void read_word(std::size_t at) {
    const std::string_view word = tokens_[at].text;
    const Token& next = tokens_[at + 1];
    if (!follows_type(at) || is_builtin_type(word) || is_statement_keyword(word) || word == "layout") return;
    if (next.is('{')) {
      if (tokens_[at - 1].text == "struct") names_.push_back({VisibleName::Kind::type, at});
    } else if (next.is('(')) {
      if (!tokens_[at - 1].is(',')) names_.push_back({VisibleName::Kind::function, at});
    } else if (ends_declarator(next)) {
      names_.push_back({VisibleName::Kind::variable, at});
      list_ = tokens_.enclosing(at);
    }
  }

  const Nesting& tokens_;
  std::size_t place_;
  std::vector<VisibleName> names_;
  /// The bracket in which a comma leads to another declarator.
  std::optional<std::size_t> list_;
};

}  // namespace

std::vector<VisibleName> visible_names(const Nesting& tokens, std::size_t place) {
  return ScopeWalk(tokens, std::min(place, tokens.size())).run();
}

std::vector<std::size_t> member_names(const Nesting& tokens, std::size_t open) {
  std::vector<std::size_t> names;
  for (std::size_t at = open + 1; at < tokens.partner(open); at = tokens.after(at)) {
    std::size_t next = at + 1;
    while (tokens[next].is('[')) next = tokens.after(next);
    if (tokens[at].is_word() && (tokens[next].is(';') || tokens[next].is(','))) names.push_back(at);
  }
  return names;
}

}  // namespace kiln::glsl
