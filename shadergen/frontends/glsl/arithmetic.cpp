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

/// A sign stands before those that it starts with. Like glslang, it divides by 1 in place of 0.
constexpr std::array<Operator, 18> operators{{
    {"||", 1, [](Wide a, Wide b) -> Wide { return a != 0 || b != 0; }},
    {"&&", 2, [](Wide a, Wide b) -> Wide { return a != 0 && b != 0; }},
    {"==", 6, [](Wide a, Wide b) -> Wide { return a == b; }},
    {"!=", 6, [](Wide a, Wide b) -> Wide { return a != b; }},
    {"<=", 7, [](Wide a, Wide b) -> Wide { return a <= b; }},
    {">=", 7, [](Wide a, Wide b) -> Wide { return a >= b; }},
    {"<<", 8, [](Wide a, Wide b) { return a << (b & 31); }},
    {">>", 8, [](Wide a, Wide b) { return a >> (b & 31); }},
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

  explicit Calculator(std::span<const PlacedToken> tokens) : rest_(tokens) {}

  Value binary(int least_precedence) {
    for (Value left = unary(); left;) {
      const auto* next =
          std::ranges::find_if(operators, [&](const Operator& one) { return is_next(one.sign); });
      if (next == operators.end() || next->precedence < least_precedence) return left;
      accept(next->sign);
      const Value right = binary(next->precedence + 1);
      left = right ? Value(next->apply(*left, *right)) : right;
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] bool is_next(std::string_view sign) const {
    return sign.size() <= rest_.size() && rest_[0].is(sign[0]) && (sign.size() == 1 || rest_[1].is(sign[1]));
  }

  bool accept(std::string_view sign) {
    const bool found = is_next(sign);
    if (found) rest_ = rest_.subspan(sign.size());
    return found;
  }

  Value unary() {
    for (const std::string_view sign : {"+", "-", "~", "!"}) {
      if (!accept(sign)) continue;
      const Value operand = unary();
      if (!operand || sign == "+") return operand;
      return Value(sign == "-" ? -Wide{*operand} : sign == "~" ? ~*operand : Wide{*operand == 0});
    }
    if (!accept("(")) return number();
    const Value inner = binary(1);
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

  std::span<const PlacedToken> rest_;
};

}  // namespace

std::optional<std::int32_t> evaluate(std::span<const PlacedToken> tokens) {
  return Calculator(tokens).binary(1);
}

}  // namespace kiln::glsl
