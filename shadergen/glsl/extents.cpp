#include "shadergen/glsl/extents.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "shadergen/glsl/arithmetic.hpp"

namespace kiln::glsl {
namespace {

bool opens(const Token& token) { return token.is('(') || token.is('[') || token.is('{'); }
bool closes(const Token& token) { return token.is(')') || token.is(']') || token.is('}'); }

/// Estimates how deep the syntax tree is at each symbol.
class DepthGauge {
 public:
  void add(const PlacedToken& token) {
    if (token.kind != Token::Kind::symbol) return;
    const bool in_list = !open_.empty() && open_.back().is_list;
    if (opens(token)) {
      const bool is_list = !token.is('{') || in_list || previous_ == '=';
      open_.push_back({is_list ? operators_ : 0, is_list});
      operators_ = open_.back().operators;
    } else if (closes(token) && !open_.empty()) {
      operators_ = open_.back().operators;
      open_.pop_back();
    } else if (token.is(';') || (token.is(',') && in_list)) {
      operators_ = open_.empty() ? 0 : open_.back().operators;
      if (in_list && ++open_.back().items > max_list_items)
        throw Excess{fmt::format("a list has more than {} items", max_list_items), token.place};
    } else if (!token.is('.')) {
      ++operators_;
    }
    previous_ = token.text[0];
    if (open_.size() > max_bracket_depth)
      throw Excess{fmt::format("brackets nest more than {} deep", max_bracket_depth), token.place};
    if (operators_ > max_chained_operators)
      throw Excess{fmt::format("an expression has more than {} operators", max_chained_operators),
                   token.place};
  }

 private:
  struct Bracket {
    std::size_t operators;
    /// Arguments or initializers, which are siblings however many they are.
    bool is_list;
    std::size_t items = 1;
  };

  std::vector<Bracket> open_;
  std::size_t operators_ = 0;
  char previous_ = 0;
};

/// Counts the parts of what is declared. Whatever it cannot tell counts as one, so it errs only by passing.
class SizeGauge {
 public:
  explicit SizeGauge(std::span<const PlacedToken> tokens) : tokens_(tokens) {}

  void run() {
    while (at_ < tokens_.size()) {
      const std::string_view word = token(0).text;
      if (word == "struct" && token(1).is_word() && token(2).is('{')) {
        structure();
      } else if (word == "buffer" || word == "uniform") {
        // A resource may be as large as the device allows.
        while (token(0) && !token(0).is(';') && !closes(token(0))) skip();
      } else if (token(0).is_word() && token(1).is_word() && word != "return" && word != "else" &&
                 (token(2).is('[') || (token(2).is('=') && parts_.contains(word)))) {
        variable();
      } else {
        ++at_;
      }
    }
  }

 private:
  [[nodiscard]] Token token(std::size_t ahead) const {
    return at_ + ahead < tokens_.size() ? Token(tokens_[at_ + ahead]) : Token();
  }

  /// Over one token, or a pair of brackets.
  void skip() {
    std::size_t open = 0;
    do {
      open += opens(token(0)) ? 1 : closes(token(0)) && open > 0 ? -1 : 0;
    } while (++at_ < tokens_.size() && open > 0);
  }

  [[nodiscard]] std::size_t parts_of(std::string_view name) const {
    const auto found = parts_.find(name);
    return found != parts_.end() ? found->second : 1;
  }

  static void check(const PlacedToken& name, std::size_t parts) {
    if (parts > max_parts)
      throw Excess{fmt::format("'{}' has more than {} members and elements", name.text, max_parts),
                   name.place};
  }

  /// An array among the members counts once: the struct may be meant for a buffer.
  void structure() {
    const PlacedToken& name = tokens_[at_ + 1];
    std::size_t parts = 0;
    for (at_ += 3; token(0) && !token(0).is('}'); ++at_) {
      const std::size_t each = parts_of(token(0).text);
      for (parts += each; token(0) && !token(0).is(';'); skip()) parts += token(0).is(',') ? each : 0;
    }
    check(name, parts);
    parts_[name.text] = parts;
  }

  void variable() {
    const PlacedToken& name = tokens_[at_ + 1];
    std::size_t parts = parts_of(token(0).text);
    bool is_unsized = false;
    for (at_ += 2; token(0).is('[');) {
      is_unsized |= token(1).is(']');
      const std::size_t start = at_ + 1;
      skip();
      parts *= std::max(evaluate(tokens_.subspan(start, at_ - start)).value_or(1), 1);
      check(name, parts);
    }
    if (is_unsized && token(0).is('=')) parts = std::max(parts, initializer());
    check(name, parts);
    parts_[name.text] = parts;
  }

  /// The parts of the arrays and structs that it takes whole.
  std::size_t initializer() {
    const std::size_t start = at_;
    while (token(0) && !token(0).is(';') && !token(0).is(',')) skip();
    std::size_t parts = 0;
    for (std::size_t at = start + 1; at + 1 < at_; ++at) {
      const bool is_whole = tokens_[at + 1].is(',') || closes(tokens_[at + 1]);
      if (is_whole && tokens_[at].is_word() && !tokens_[at - 1].is('.')) parts += parts_of(tokens_[at].text);
    }
    return parts;
  }

  std::span<const PlacedToken> tokens_;
  std::size_t at_ = 0;
  /// Of structs, and of variables that are arrays or structs.
  std::unordered_map<std::string_view, std::size_t> parts_;
};

}  // namespace

void check_depth(std::span<const PlacedToken> tokens) {
  DepthGauge gauge;
  for (const PlacedToken& token : tokens) gauge.add(token);
}

void check_sizes(std::span<const PlacedToken> tokens) { SizeGauge(tokens).run(); }

}  // namespace kiln::glsl
