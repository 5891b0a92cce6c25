#include "shadergen/frontends/glsl/nesting.hpp"

#include <algorithm>

#include "shadergen/frontends/glsl/vocabulary.hpp"

namespace kiln::glsl {
namespace {

constexpr WordSet statement_keywords("if", "else", "for", "while", "do", "switch", "case", "default",
                                     "return", "break", "continue", "discard");

}  // namespace

bool is_statement_keyword(std::string_view word) { return statement_keywords.contains(word); }

Nesting::Nesting(std::span<const Token> tokens) : tokens_(tokens) {
  const auto none = static_cast<std::uint32_t>(size());
  links_.assign(size() + 1, {none, none});
  std::uint32_t open = none;
  for (std::uint32_t at = 0; at < none; ++at) {
    const Token& token = tokens[at];
    links_[at].enclosing = open;
    if (token.kind != Token::Kind::symbol) continue;
    if (token.opens()) {
      links_[at].is_initializer =
          token.is('{') && (is_initializer(open) || (at > 0 && tokens[at - 1].is('=')));
      open = at;
    } else if (token.closes() && (*this)[open].is(token.is(')') ? '(' : token.is(']') ? '[' : '{')) {
      links_[open].partner = at;
      links_[at].partner = open;
      links_[at].is_initializer = links_[open].is_initializer;
      open = links_[open].enclosing;
    }
  }
  links_.back().enclosing = open;
}

std::span<const Token> Nesting::operator[](TokenRange range) const {
  const std::size_t end = std::min(range.end, size());
  const std::size_t begin = std::min(range.begin, end);
  return tokens_.subspan(begin, end - begin);
}

bool Nesting::is_aggregate(std::size_t at) const {
  const std::size_t open = (*this)[at].is('}') ? partner(at) : at;
  const Token& name = (*this)[open - 1];
  return (*this)[open].is('{') && name.is_word() && !is_statement_keyword(name.text);
}

bool Nesting::ends_statement(std::size_t at) const {
  const Token& token = (*this)[at];
  if (token.is(';')) return !(*this)[enclosing(at)].is('(');
  if (token.is('{')) return !is_initializer(at);
  if (token.is('}')) return !is_initializer(at) && !is_aggregate(at);
  return !token || token.kind == Token::Kind::directive;
}

TokenRange Nesting::statement_around(std::size_t at) const {
  TokenRange range{std::min(at, size()), std::min(at, size())};
  while (!starts_statement(range.begin)) --range.begin;
  while (!ends_statement(range.end)) ++range.end;
  return range;
}

std::size_t Nesting::after(std::size_t at) const {
  return std::min(((*this)[at].opens() ? partner(at) : at) + 1, size());
}

TokenRange Nesting::expression_from(std::size_t begin) const {
  const auto ends = [](const Token& token) {
    return !token || token.is(',') || token.is(';') || token.closes();
  };
  std::size_t end = begin;
  while (!ends((*this)[end])) end = after(end);
  return {begin, end};
}

TokenRange Nesting::operand_before(std::size_t end) const {
  const auto is_value = [](const Token& token) {
    return token.kind == Token::Kind::number || (token.is_word() && !is_statement_keyword(token.text));
  };
  std::size_t begin = end;
  for (;;) {
    const Token& last = (*this)[begin - 1];
    if ((last.is(')') || last.is(']')) && partner(begin - 1) != size()) {
      // The parentheses of `if (a) b.c` are no part of the operand.
      const std::string_view head = (*this)[partner(begin - 1) - 1].text;
      if (begin != end && (head == "if" || head == "for" || head == "while")) break;
      begin = partner(begin - 1);
    } else if (is_value(last)) {
      if (!(*this)[--begin - 1].is('.')) break;
      --begin;
    } else {
      break;
    }
  }
  return {begin, end};
}

std::vector<TokenRange> Nesting::items_in(std::size_t open) const {
  std::vector<TokenRange> items;
  for (std::size_t at = open; at + 1 < partner(open); at = items.back().end)
    items.push_back(expression_from(at + 1));
  return items;
}

}  // namespace kiln::glsl
