#include "shadergen/frontends/glsl/arithmetic.hpp"

#include <algorithm>
#include <array>
#include <charconv>

namespace kiln::glsl {
namespace {

/// Wide enough for any result of two operands.
using Wide = std::int64_t;

struct Operator {
  std::string_view sign;
  int precedence;
  Wide (*apply)(Wide, Wide);
};

constexpr std::array<Operator, 18> operators{{
    {"||", 1, [](Wide a, Wide b) -> Wide { return a != 0 || b != 0; }},
    {"&&", 2, [](Wide a, Wide b) -> Wide { return a != 0 && b != 0; }},
    {"==", 6, [](Wide a, Wide b) -> Wide { return a == b; }},
    {"!=", 6, [](Wide a, Wide b) -> Wide { return a != b; }},
    {"<=", 7, [](Wide a, Wide b) -> Wide { return a <= b; }},
    {">=", 7, [](Wide a, Wide b) -> Wide { return a >= b; }},
    {"<<", 8, [](Wide a, Wide b) { return b >= 0 && b < 32 ? a << b : 0; }},
    {">>", 8, [](Wide a, Wide b) { return a >> (b >= 0 && b < 32 ? b : 31); }},
    {"|", 3, [](Wide a, Wide b) { return a | b; }},
    {"^", 4, [](Wide a, Wide b) { return a ^ b; }},
    {"&", 5, [](Wide a, Wide b) { return a & b; }},
    {"<", 7, [](Wide a, Wide b) -> Wide { return a < b; }},
    {">", 7, [](Wide a, Wide b) -> Wide { return a > b; }},
    {"+", 9, [](Wide a, Wide b) { return a + b; }},
    {"-", 9, [](Wide a, Wide b) { return a - b; }},
    {"*", 10, [](Wide a, Wide b) { return a * b; }},
    {"/", 10, [](Wide a, Wide b) { return b != 0 ? a / b : a; }},
    {"%", 10, [](Wide a, Wide b) { return b != 0 ? a % b : 0; }},
}};

class Calculator {
 public:
  using Value = std::optional<std::int32_t>;

  explicit Calculator(std::span<const Token> tokens) : rest_(tokens) {}

  Evaluation run() {
    const std::size_t size = rest_.size();
    result_.value = binary(1, false);
    result_.size = size - rest_.size();
    return result_;
  }

 private:
  Value binary(int least_precedence, bool is_skipped) {
    for (Value left = unary(is_skipped); left;) {
      const auto next = std::ranges::find(operators, rest_.empty() ? "" : rest_[0].text, &Operator::sign);
      if (next == operators.end() || next->precedence < least_precedence) return left;
      accept(next->sign);
      // As in glslang, a short circuit lasts to the closing parenthesis.
      is_skipped |= next->sign == (*left != 0 ? "||" : "&&");
      const Value right = binary(next->precedence + 1, is_skipped);
      result_.divides_by_zero |= !is_skipped && right == 0 && (next->sign == "/" || next->sign == "%");
      left = right ? Value(next->apply(*left, *right)) : right;
    }
    return std::nullopt;
  }

  bool accept(std::string_view sign) {
    const bool found = !rest_.empty() && rest_[0].text == sign;
    if (found) rest_ = rest_.subspan(1);
    return found;
  }

  Value unary(bool is_skipped) {
    for (const std::string_view sign : {"+", "-", "~", "!"}) {
      if (!accept(sign)) continue;
      const Value operand = unary(is_skipped);
      if (!operand || sign == "+") return operand;
      return Value(sign == "-" ? -Wide{*operand} : sign == "~" ? ~*operand : Wide{*operand == 0});
    }
    if (!rest_.empty() && rest_[0].is_word()) {
      if (!is_skipped && result_.name == nullptr) result_.name = rest_.data();
      rest_ = rest_.subspan(1);
      return 0;
    }
    if (!accept("(")) return number();
    const Value inner = binary(1, is_skipped);
    return accept(")") ? inner : std::nullopt;
  }

  Value number() {
    if (rest_.empty() || rest_[0].kind != Token::Kind::number) return std::nullopt;
    std::string_view digits = rest_[0].text;
    rest_ = rest_.subspan(1);
    const int base = digits.starts_with("0x") || digits.starts_with("0X") ? 16 : digits[0] == '0' ? 8 : 10;
    if (base == 16) digits.remove_prefix(2);
    std::uint32_t value = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
    return error == std::errc() && end == digits.data() + digits.size() ? Value(value) : std::nullopt;
  }

  std::span<const Token> rest_;
  Evaluation result_;
};

}  // namespace

Evaluation evaluate(std::span<const Token> tokens) { return Calculator(tokens).run(); }

}  // namespace kiln::glsl
