#include "shadergen/frontends/literals/folder.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include <fmt/core.h>

namespace kiln::literals {
namespace {

enum class Yields : std::uint8_t {
  /// The type that its operands have in common.
  common,
  first,
  real,
  boolean,
};

struct ScalarFunction {
  std::string_view name;
  std::size_t operands;
  Yields yields;
  instrument::Formulas::Function function;
};

std::int64_t as_integer(double value) { return static_cast<std::int64_t>(value); }
double as_real(std::int64_t value) { return static_cast<double>(value); }
double truth(bool value) { return value ? 1 : 0; }
/// A shift by 32 or more is undefined.
double power_of_two(double exponent) { return exponent >= 0 && exponent < 32 ? std::exp2(exponent) : NAN; }

double smooth_step(double low, double high, double x) {
  const double t = std::clamp((x - low) / (high - low), 0.0, 1.0);
  return t * t * (3 - 2 * t);
}

using X = double;

/// An integer result that does not fit its type becomes NaN, and so is left to the compiler.
constexpr std::array scalar_functions = std::to_array<ScalarFunction>({
    {"+", 1, Yields::common, [](X a, X, X) { return a; }},
    {"-", 1, Yields::common, [](X a, X, X) { return -a; }},
    {"!", 1, Yields::common, [](X a, X, X) { return 1 - a; }},
    {"~", 1, Yields::common, [](X a, X, X) { return -a - 1; }},
    {"+", 2, Yields::common, [](X a, X b, X) { return a + b; }},
    {"-", 2, Yields::common, [](X a, X b, X) { return a - b; }},
    {"*", 2, Yields::common, [](X a, X b, X) { return a * b; }},
    {"/", 2, Yields::common, [](X a, X b, X) { return b != 0 ? a / b : NAN; }},
    {"%", 2, Yields::common, [](X a, X b, X) { return std::fmod(a, b); }},
    {"&", 2, Yields::common, [](X a, X b, X) { return as_real(as_integer(a) & as_integer(b)); }},
    {"|", 2, Yields::common, [](X a, X b, X) { return as_real(as_integer(a) | as_integer(b)); }},
    {"^", 2, Yields::common, [](X a, X b, X) { return as_real(as_integer(a) ^ as_integer(b)); }},
    {"<<", 2, Yields::first, [](X a, X b, X) { return a * power_of_two(b); }},
    {">>", 2, Yields::first, [](X a, X b, X) { return std::floor(a / power_of_two(b)); }},
    {"<", 2, Yields::boolean, [](X a, X b, X) { return truth(a < b); }},
    {">", 2, Yields::boolean, [](X a, X b, X) { return truth(a > b); }},
    {"<=", 2, Yields::boolean, [](X a, X b, X) { return truth(a <= b); }},
    {">=", 2, Yields::boolean, [](X a, X b, X) { return truth(a >= b); }},
    {"==", 2, Yields::boolean, [](X a, X b, X) { return truth(a == b); }},
    {"!=", 2, Yields::boolean, [](X a, X b, X) { return truth(a != b); }},
    {"&&", 2, Yields::boolean, [](X a, X b, X) { return a * b; }},
    {"||", 2, Yields::boolean, [](X a, X b, X) { return a + b; }},
    {"^^", 2, Yields::boolean, [](X a, X b, X) { return a - b; }},
    {"?", 3, Yields::common, [](X a, X b, X c) { return a != 0 ? b : c; }},
    {"abs", 1, Yields::common, [](X a, X, X) { return std::abs(a); }},
    {"sign", 1, Yields::common, [](X a, X, X) { return truth(a > 0) - truth(a < 0); }},
    {"min", 2, Yields::common, [](X a, X b, X) { return std::min(a, b); }},
    {"max", 2, Yields::common, [](X a, X b, X) { return std::max(a, b); }},
    {"clamp", 3, Yields::common, [](X a, X b, X c) { return std::min(std::max(a, b), c); }},
    {"radians", 1, Yields::real, [](X a, X, X) { return a * std::numbers::pi / 180; }},
    {"degrees", 1, Yields::real, [](X a, X, X) { return a * 180 / std::numbers::pi; }},
    {"sin", 1, Yields::real, [](X a, X, X) { return std::sin(a); }},
    {"cos", 1, Yields::real, [](X a, X, X) { return std::cos(a); }},
    {"tan", 1, Yields::real, [](X a, X, X) { return std::tan(a); }},
    {"asin", 1, Yields::real, [](X a, X, X) { return std::asin(a); }},
    {"acos", 1, Yields::real, [](X a, X, X) { return std::acos(a); }},
    {"atan", 1, Yields::real, [](X a, X, X) { return std::atan(a); }},
    {"atan", 2, Yields::real, [](X a, X b, X) { return std::atan2(a, b); }},
    {"pow", 2, Yields::real, [](X a, X b, X) { return std::pow(a, b); }},
    {"exp", 1, Yields::real, [](X a, X, X) { return std::exp(a); }},
    {"log", 1, Yields::real, [](X a, X, X) { return std::log(a); }},
    {"exp2", 1, Yields::real, [](X a, X, X) { return std::exp2(a); }},
    {"log2", 1, Yields::real, [](X a, X, X) { return std::log2(a); }},
    {"sqrt", 1, Yields::real, [](X a, X, X) { return std::sqrt(a); }},
    {"inversesqrt", 1, Yields::real, [](X a, X, X) { return 1 / std::sqrt(a); }},
    {"floor", 1, Yields::real, [](X a, X, X) { return std::floor(a); }},
    {"ceil", 1, Yields::real, [](X a, X, X) { return std::ceil(a); }},
    {"trunc", 1, Yields::real, [](X a, X, X) { return std::trunc(a); }},
    {"round", 1, Yields::real, [](X a, X, X) { return std::floor(0.5 + a); }},
    {"fract", 1, Yields::real, [](X a, X, X) { return a - std::floor(a); }},
    {"mod", 2, Yields::real, [](X a, X b, X) { return a - b * std::floor(a / b); }},
    {"mix", 3, Yields::real, [](X a, X b, X c) { return a * (1 - c) + b * c; }},
    {"step", 2, Yields::real, [](X a, X b, X) { return truth(b >= a); }},
    {"smoothstep", 3, Yields::real, smooth_step},
});

constexpr std::array<std::string_view, 4> geometric_functions{"dot", "length", "distance", "normalize"};

const ScalarFunction* find_function(std::string_view name, std::size_t operands) {
  const auto found = std::ranges::find_if(scalar_functions, [&](const ScalarFunction& function) {
    return function.operands == operands && function.name == name;
  });
  return found != scalar_functions.end() ? &*found : nullptr;
}

constexpr std::array<std::string_view, 4> scalar_names{"bool", "int", "uint", "float"};
constexpr std::array<std::string_view, 4> vector_names{"bvec", "ivec", "uvec", "vec"};

}  // namespace

std::optional<NumericType> NumericType::named(std::string_view word) {
  const auto count_at = [&](std::size_t at) -> std::size_t {
    return at < word.size() && word[at] >= '2' && word[at] <= '4' ? word[at] - '0' : 0;
  };
  for (std::size_t scalar = 0; scalar < scalar_names.size(); ++scalar) {
    const std::size_t rows = count_at(word.size() - 1);
    if (word == scalar_names[scalar]) return NumericType{static_cast<Scalar>(scalar)};
    if (rows != 0 && word.substr(0, word.size() - 1) == vector_names[scalar])
      return NumericType{static_cast<Scalar>(scalar), rows};
  }
  if (!word.starts_with("mat") || count_at(3) == 0) return std::nullopt;
  if (word.size() == 4) return NumericType{Scalar::real, count_at(3), count_at(3)};
  if (word.size() != 6 || word[4] != 'x' || count_at(5) == 0) return std::nullopt;
  return NumericType{Scalar::real, count_at(5), count_at(3)};
}

std::string NumericType::name() const {
  if (columns > 1) return fmt::format("mat{}x{}", columns, rows);
  const auto position = static_cast<std::size_t>(scalar);
  return rows > 1 ? fmt::format("{}{}", vector_names[position], rows) : std::string(scalar_names[position]);
}

bool Folder::knows_function(std::string_view name) {
  return std::ranges::count(geometric_functions, name) != 0 ||
         std::ranges::count(scalar_functions, name, &ScalarFunction::name) != 0;
}

Formula Folder::apply(std::string_view name, std::initializer_list<Formula> operands) {
  return formulas_.add(find_function(name, operands.size())->function, Scalar::real, operands);
}

Constant Folder::convert(Constant constant, Scalar scalar) {
  for (Constant& part : constant.parts) part = convert(std::move(part), scalar);
  for (Formula& formula : constant.scalars) {
    if (formulas_.type(formula) != scalar)
      formula = formulas_.add(find_function("+", 1)->function, scalar, {&formula, 1});
  }
  constant.type.scalar = scalar;
  return constant;
}

Folder::Folded Folder::by_component(std::string_view name, std::span<const Constant> operands) {
  const ScalarFunction* function = find_function(name, operands.size());
  if (function == nullptr) return std::nullopt;
  Constant result{
      std::ranges::max(operands, {}, [](const Constant& one) { return one.scalars.size(); }).type};
  Scalar shared = function->yields == Yields::real ? Scalar::real : Scalar::boolean;
  for (const Constant& operand : operands) shared = std::max(shared, operand.type.scalar);
  if (function->yields == Yields::first) shared = operands.front().type.scalar;
  result.type.scalar = function->yields == Yields::boolean ? Scalar::boolean : shared;

  std::vector<Constant> alike;
  for (const Constant& operand : operands) alike.push_back(convert(operand, shared));
  for (std::size_t component = 0; component < result.type.size(); ++component) {
    std::vector<Formula> scalars;
    scalars.reserve(alike.size());
    for (const Constant& operand : alike)
      scalars.push_back(operand.scalars[component % operand.scalars.size()]);
    result.scalars.push_back(formulas_.add(function->function, result.type.scalar, scalars));
  }
  return result;
}

/// The sum starts at 0, which decides the sign of a zero.
Formula Folder::dot(std::span<const Formula> one, std::span<const Formula> other) {
  Formula sum = formulas_.add_input({});
  for (std::size_t at = 0; at < std::min(one.size(), other.size()); ++at)
    sum = apply("+", {sum, apply("*", {one[at], other[at]})});
  return sum;
}

Folder::Folded Folder::multiply_matrices(const Constant& left, const Constant& right) {
  const std::size_t inner = right.type.rows;
  const std::size_t rows = left.scalars.size() / inner;
  Constant result{rows == 1 ? NumericType{Scalar::real, right.type.columns}
                            : NumericType{Scalar::real, rows, right.type.columns}};
  for (std::size_t at = 0; at < result.type.size(); ++at) {
    std::vector<Formula> row(inner);
    for (std::size_t column = 0; column < inner; ++column)
      row[column] = left.scalars[column * rows + at % rows];
    result.scalars.push_back(dot(row, std::span(right.scalars).subspan(at / rows * inner, inner)));
  }
  return result;
}

Folder::Folded Folder::operate(std::string_view symbol, std::span<const Constant> operands) {
  const NumericType left = operands.front().type;
  const NumericType right = operands.back().type;
  if (symbol == "*" && left.size() > 1 && right.size() > 1 && (left.columns > 1 || right.columns > 1))
    return multiply_matrices(operands.front(), operands.back());
  if ((symbol == "==" || symbol == "!=") && left.size() > 1) return std::nullopt;
  return by_component(symbol, operands);
}

Folder::Folded Folder::call(std::string_view name, std::span<const Constant> arguments) {
  if (std::ranges::any_of(arguments, [](const Constant& one) { return one.type.scalar == Scalar::boolean; }))
    return std::nullopt;
  if (std::ranges::count(geometric_functions, name) == 0) return by_component(name, arguments);

  const Constant vector =
      name == "distance" ? by_component("-", arguments).value_or(arguments[0]) : arguments[0];
  if (name == "dot") return Constant{{}, {dot(vector.scalars, arguments.back().scalars)}};
  Constant length{{}, {apply("sqrt", {dot(vector.scalars, vector.scalars)})}};
  return name == "normalize" ? by_component("/", std::array{vector, length}) : std::move(length);
}

/// From a scalar for its diagonal, or from another matrix.
Folder::Folded Folder::fill_matrix(NumericType type, const Constant& from) {
  Constant result{type};
  const bool is_scalar = from.scalars.size() == 1;
  for (std::size_t column = 0; column < type.columns; ++column) {
    for (std::size_t row = 0; row < type.rows; ++row) {
      if (is_scalar ? row == column : row < from.type.rows && column < from.type.columns) {
        result.scalars.push_back(from.scalars[is_scalar ? 0 : column * from.type.rows + row]);
      } else {
        result.scalars.push_back(formulas_.add_input({Scalar::real, truth(row == column)}));
      }
    }
  }
  return result;
}

Folder::Folded Folder::construct(NumericType type, std::span<const Constant> arguments) {
  if (type.columns > 1 && arguments.size() == 1 &&
      (arguments[0].type.size() == 1 || arguments[0].type.columns > 1))
    return fill_matrix(type, convert(arguments[0], type.scalar));
  Constant result{type};
  for (const Constant& argument : arguments)
    result.scalars.insert(result.scalars.end(), argument.scalars.begin(), argument.scalars.end());
  if (result.scalars.size() != 1 && result.scalars.size() < type.size()) return std::nullopt;
  result.scalars.resize(type.size(), Formula{result.scalars.front()});
  return convert(std::move(result), type.scalar);
}

Folder::Folded Folder::swizzle(const Constant& vector, std::string_view letters) {
  Constant result{{vector.type.scalar, letters.size()}};
  for (const char letter : letters) {
    const std::size_t position = std::string_view("xyzwrgbastpq").find(letter) % 4;
    if (position >= vector.scalars.size()) return std::nullopt;
    result.scalars.push_back(vector.scalars[position]);
  }
  return result;
}

Folder::Folded Folder::element(const Constant& whole, double index) {
  const NumericType type{whole.type.scalar, whole.type.columns > 1 ? whole.type.rows : 1};
  const std::size_t count = whole.parts.size() + whole.scalars.size() / type.rows;
  const bool is_within = index >= 0 && index < static_cast<double>(count);
  if (!is_within) return std::nullopt;
  const auto position = static_cast<std::size_t>(index);
  if (!whole.parts.empty()) return whole.parts[position];
  const auto scalars = std::span(whole.scalars).subspan(position * type.rows, type.rows);
  return Constant{type, {scalars.begin(), scalars.end()}};
}

}  // namespace kiln::literals
