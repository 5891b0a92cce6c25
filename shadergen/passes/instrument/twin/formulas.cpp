#include "shadergen/passes/instrument/twin/formulas.hpp"

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>

#include "shadergen/base/text.hpp"

namespace kiln::instrument {
namespace {

bool remove_suffix(std::string_view& text, std::string_view either) {
  const bool has_it = either.find(text.back()) != std::string_view::npos;
  if (has_it) text.remove_suffix(1);
  return has_it;
}

std::optional<TypedValue> parse_integer_literal(std::string_view text, int base) {
  const Scalar type = remove_suffix(text, "uU") ? Scalar::uint : Scalar::sint;
  std::uint32_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  if (type == Scalar::sint && value > INT32_MAX) return std::nullopt;
  return TypedValue{type, static_cast<double>(value)};
}

}  // namespace

std::optional<TypedValue> parse_literal(std::string_view text) {
  // glslang refuses a token of over 1,024 characters.
  constexpr std::size_t longest = 1000;
  if (text == "true" || text == "false") return TypedValue{Scalar::boolean, text == "true" ? 1.0 : 0.0};
  if (text.empty() || text.size() > longest || (!is_digit(text[0]) && text[0] != '.')) return std::nullopt;
  if (text.size() > 2 && (text.starts_with("0x") || text.starts_with("0X")))
    return parse_integer_literal(text.substr(2), 16);
  if (text.find_first_of(".eE") == std::string_view::npos)
    return parse_integer_literal(text, text[0] == '0' ? 8 : 10);
  remove_suffix(text, "fF");
  const std::optional<double> value = parse_number<double>(text);
  if (!value || *value > FLT_MAX || (*value != 0 && *value < FLT_MIN)) return std::nullopt;
  return TypedValue{Scalar::real, *value};
}

double converted(double value, Scalar to) {
  if (to == Scalar::real || std::isnan(value)) return value;
  if (to == Scalar::boolean) return value != 0 ? 1 : 0;
  const double whole = std::trunc(value) + 0.0;
  const bool fits =
      to == Scalar::sint ? whole >= INT32_MIN && whole <= INT32_MAX : whole >= 0 && whole <= UINT32_MAX;
  return fits ? whole : NAN;
}

std::optional<std::uint32_t> bits_of(double value, Scalar type) {
  value = converted(value, type);
  if (!std::isfinite(value) || std::abs(value) > FLT_MAX) return std::nullopt;
  if (type == Scalar::real) return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  return static_cast<std::uint32_t>(static_cast<std::int64_t>(value));
}

bool is_same_value(double one, double other) {
  return std::bit_cast<std::uint64_t>(one) == std::bit_cast<std::uint64_t>(other);
}

double Formulas::Step::apply(std::span<const double> values) const {
  const double a = values[operands[0]];
  const double b = values[operands[1]];
  const double c = values[operands[2]];
  return std::isnan(a) || std::isnan(b) || std::isnan(c) ? NAN : converted(function(a, b, c), type);
}

Formula Formulas::add_input(TypedValue value) {
  steps_.push_back({.type = value.type});
  values_.push_back(value.value);
  return static_cast<Formula>(steps_.size() - 1);
}

Formula Formulas::add(Function function, Scalar type, std::span<const Formula> operands) {
  Step& step = steps_.emplace_back(Step{.function = function, .type = type});
  step.operands.fill(operands.front());
  std::ranges::copy(operands, step.operands.begin());
  values_.push_back(step.apply(values_));
  return static_cast<Formula>(steps_.size() - 1);
}

std::optional<std::vector<double>> Formulas::evaluate(std::span<const Input> inputs) const {
  std::vector<double> values = values_;
  for (const Input& input : inputs) values[input.formula] = converted(input.value, type(input.formula));
  const auto has_changed = [&](Formula formula) { return !is_same_value(values[formula], values_[formula]); };
  for (Formula formula = 0; formula < steps_.size(); ++formula) {
    const Step& step = steps_[formula];
    const bool is_affected = step.function != nullptr && std::ranges::any_of(step.operands, has_changed);
    if (is_affected) values[formula] = step.apply(values);
    if (!is_affected && !has_changed(formula)) continue;
    if (!std::isfinite(values[formula]) || (step.is_fixed && has_changed(formula))) return std::nullopt;
  }
  return values;
}

}  // namespace kiln::instrument
