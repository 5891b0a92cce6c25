#include "shadergen/frontends/glsl/extents.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include <fmt/core.h>

#include "shadergen/frontends/glsl/arithmetic.hpp"
#include "shadergen/frontends/glsl/source_refusal.hpp"

namespace kiln::glsl {
namespace {

[[noreturn]] void refuse_size(std::string message, Place place) {
  refuse_source(std::move(message), place, codes::source_limit);
}

/// Estimates how deep the syntax tree is at each token.
class DepthGauge {
 public:
  void add(const Token& token) {
    const std::size_t signs_before = std::exchange(signs_, 0);
    if (token.opens()) {
      open(token);
    } else if (token.closes()) {
      close();
    } else if (token.is(',') || token.is(';') || token.text == "case") {
      separate(token);
    } else if (token.is('.')) {
      level().deepest = std::max(level().deepest, ++selections_);
    } else if (token.kind == Token::Kind::symbol) {
      // An operator and its operand's sign count as one.
      constexpr std::size_t longest_run = 2;
      signs_ = signs_before + 1;
      if (signs_ == 1 || signs_ > longest_run) ++level().operators;
      selections_ = 0;
    }
    previous_ = token;
    if (level().above + level().height() > max_chained_operators)
      refuse_size(fmt::format("an expression has more than {} operators", max_chained_operators),
                  token.place);
  }

 private:
  /// A list holds arguments or initializers, which are siblings however many they are.
  enum class Form : std::uint8_t { block, list, group };

  /// What a pair of brackets holds so far.
  struct Level {
    Form form = Form::block;
    /// Operators that enclose the brackets.
    std::size_t above = 0;
    std::size_t items = 1;
    /// The height of the items before the last comma.
    std::size_t earlier = 0;
    /// Of the current item: its own operators, and the height of its highest operand.
    std::size_t operators = 0;
    std::size_t deepest = 0;

    [[nodiscard]] std::size_t height() const { return std::max(earlier, operators + deepest); }
  };

  Level& level() { return levels_.back(); }

  void open(const Token& token) {
    if (levels_.size() > max_bracket_depth)
      refuse_size(fmt::format("brackets nest more than {} deep", max_bracket_depth), token.place);
    if (token.is('{') && level().form == Form::block && !previous_.is('=')) {
      levels_.emplace_back();
      return;
    }
    const bool is_call = (previous_.is_word() && previous_.text != "return") || previous_.is(']');
    levels_.push_back(
        {token.is('{') || is_call ? Form::list : Form::group, level().above + level().operators});
  }

  void close() {
    if (levels_.size() == 1) return;
    const Level inner = level();
    levels_.pop_back();
    if (inner.form == Form::block) {
      level() = {};
    } else {
      level().deepest = std::max(level().deepest, inner.height());
    }
  }

  void separate(const Token& token) {
    Level& current = level();
    const bool is_list = current.form == Form::list;
    current.earlier = !token.is(',') ? 0 : current.height() + (is_list ? 0 : 1);
    current.operators = current.deepest = selections_ = 0;
    if (is_list && ++current.items > max_list_items)
      refuse_size(fmt::format("a list has more than {} items", max_list_items), token.place);
  }

  std::vector<Level> levels_{Level()};
  Token previous_;
  /// The lengths of the runs of operators, and of ".x", that end here.
  std::size_t signs_ = 0;
  std::size_t selections_ = 0;
};

/// Counts the parts of what is declared. Whatever it cannot tell counts as one, so it errs only by passing.
class SizeGauge {
 public:
  explicit SizeGauge(std::span<const Token> tokens) : tokens_(tokens) {}

  void run() {
    while (at_ < tokens_.size()) {
      const std::string_view word = token(0).text;
      if (word == "struct" && token(1).is_word() && token(2).is('{')) {
        structure();
      } else if (word == "buffer" || word == "uniform") {
        // A resource may be as large as the device allows.
        while (token(0) && !token(0).is(';') && !token(0).closes()) skip();
      } else if (token(0).is_word() && token(1).is_word() && word != "return" && word != "else" &&
                 word != "do" && (token(2).is('[') || (token(2).is('=') && parts_.contains(word)))) {
        variable();
      } else {
        ++at_;
      }
    }
  }

 private:
  [[nodiscard]] const Token& token(std::size_t ahead) const {
    static constexpr Token end;
    return at_ + ahead < tokens_.size() ? tokens_[at_ + ahead] : end;
  }

  /// Over one token, or a pair of brackets.
  void skip() {
    std::size_t open = 0;
    do {
      open += token(0).opens() ? 1 : token(0).closes() && open > 0 ? -1 : 0;
    } while (++at_ < tokens_.size() && open > 0);
  }

  [[nodiscard]] std::size_t parts_of(std::string_view name) const {
    const auto found = parts_.find(name);
    return found != parts_.end() ? found->second : 1;
  }

  static void check(const Token& name, std::size_t parts) {
    if (parts > max_parts)
      refuse_size(fmt::format("'{}' has more than {} members and elements", name.text, max_parts),
                  name.place);
  }

  /// An array among the members counts once: the struct may be meant for a buffer.
  void structure() {
    const Token& name = tokens_[at_ + 1];
    std::size_t parts = 0;
    for (at_ += 3; token(0) && !token(0).is('}'); ++at_) {
      const std::size_t each = parts_of(token(0).text);
      for (parts += each; token(0) && !token(0).is(';'); skip()) parts += token(0).is(',') ? each : 0;
    }
    check(name, parts);
    parts_[name.text] = parts;
  }

  void variable() {
    const Token& name = tokens_[at_ + 1];
    std::size_t parts = parts_of(token(0).text);
    // An array of scalars or vectors cannot take another whole, whatever its initializer mentions.
    bool nests = parts_.contains(token(0).text);
    bool is_unsized = false;
    for (at_ += 2; token(0).is('['); nests |= token(0).is('[')) {
      is_unsized |= token(1).is(']');
      const std::size_t start = at_ + 1;
      skip();
      const Evaluation size = evaluate(tokens_.subspan(start, at_ - start));
      if (size.name == nullptr) parts *= std::max(size.value.value_or(1), 1);
      check(name, parts);
    }
    if (nests && is_unsized && token(0).is('=')) parts = std::max(parts, initializer());
    check(name, parts);
    parts_[name.text] = parts;
  }

  /// The parts of the arrays and structs that it takes whole.
  std::size_t initializer() {
    const std::size_t start = at_;
    while (token(0) && !token(0).is(';') && !token(0).is(',')) skip();
    std::size_t parts = 0;
    for (std::size_t at = start + 1; at + 1 < at_; ++at) {
      const bool is_whole = tokens_[at + 1].is(',') || tokens_[at + 1].closes();
      if (is_whole && tokens_[at].is_word() && !tokens_[at - 1].is('.')) parts += parts_of(tokens_[at].text);
    }
    return parts;
  }

  std::span<const Token> tokens_;
  std::size_t at_ = 0;
  /// Of structs, and of variables that are arrays or structs.
  std::unordered_map<std::string_view, std::size_t> parts_;
};

}  // namespace

void check_depth(std::span<const Token> tokens) {
  DepthGauge gauge;
  for (const Token& token : tokens) gauge.add(token);
}

void check_sizes(std::span<const Token> tokens) { SizeGauge(tokens).run(); }

}  // namespace kiln::glsl
