#include "shadergen/language/types.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "shadergen/base/text.hpp"

namespace kiln::language {
namespace {

struct ScalarSpelling {
  Scalar scalar;
  int bits;
  std::string_view name;
  /// What comes before "vec" and "mat".
  std::string_view prefix;
};

/// The usual spelling of each comes first.
constexpr std::array<ScalarSpelling, 16> scalar_spellings{{
    {Scalar::boolean, 32, "bool", "b"},
    {Scalar::int8, 8, "int8_t", "i8"},
    {Scalar::uint8, 8, "uint8_t", "u8"},
    {Scalar::int16, 16, "int16_t", "i16"},
    {Scalar::uint16, 16, "uint16_t", "u16"},
    {Scalar::int32, 32, "int", "i"},
    {Scalar::uint32, 32, "uint", "u"},
    {Scalar::int64, 64, "int64_t", "i64"},
    {Scalar::uint64, 64, "uint64_t", "u64"},
    {Scalar::float16, 16, "float16_t", "f16"},
    {Scalar::float32, 32, "float", ""},
    {Scalar::float64, 64, "double", "d"},
    {Scalar::int32, 32, "int32_t", "i32"},
    {Scalar::uint32, 32, "uint32_t", "u32"},
    {Scalar::float32, 32, "float32_t", "f32"},
    {Scalar::float64, 64, "float64_t", "f64"},
}};

const ScalarSpelling& usual_spelling(Scalar scalar) {
  return scalar_spellings[static_cast<std::size_t>(scalar) - 1];
}

}  // namespace

std::vector<std::pair<std::string, Type>> numeric_types() {
  std::vector<std::pair<std::string, Type>> types;
  for (const auto& [scalar, bits, name, prefix] : scalar_spellings) {
    types.emplace_back(name, Type{scalar});
    for (std::uint8_t rows = 2; rows <= 4; ++rows) {
      types.emplace_back(fmt::format("{}vec{}", prefix, rows), Type{scalar, rows});
      if (scalar < Scalar::float16) continue;
      types.emplace_back(fmt::format("{}mat{}", prefix, rows), Type{scalar, rows, rows});
      for (std::uint8_t columns = 2; columns <= 4; ++columns)
        types.emplace_back(fmt::format("{}mat{}x{}", prefix, columns, rows), Type{scalar, rows, columns});
    }
  }
  return types;
}

std::string name_of(const Type& type) {
  const ScalarSpelling& spelling = usual_spelling(type.scalar);
  if (type.columns > 1) return fmt::format("{}mat{}x{}", spelling.prefix, type.columns, type.rows);
  return type.rows > 1 ? fmt::format("{}vec{}", spelling.prefix, type.rows) : std::string(spelling.name);
}

bool is_core_scalar(Scalar scalar) {
  return scalar == Scalar::none || scalar == Scalar::float64 || usual_spelling(scalar).bits == 32;
}

Type type_of_literal(std::string_view number) {
  const std::string text = lower_case(number);
  if (!text.starts_with("0x") && text.find_first_of(".ef") != std::string::npos) {
    if (text.ends_with("lf")) return {Scalar::float64};
    return {text.ends_with("hf") ? Scalar::float16 : Scalar::float32};
  }
  const bool is_unsigned = text.find('u') != std::string::npos;
  if (text.ends_with('l')) return {is_unsigned ? Scalar::uint64 : Scalar::int64};
  if (text.ends_with('s')) return {is_unsigned ? Scalar::uint16 : Scalar::int16};
  return {is_unsigned ? Scalar::uint32 : Scalar::int32};
}

Type type_of_element(Type indexed) {
  if (indexed.dimensions != 0) {
    --indexed.dimensions;
  } else if (indexed.columns > 1) {
    indexed.columns = 1;
  } else {
    indexed.rows = 1;
  }
  return indexed;
}

Type type_of_operation(const Type& left, std::string_view symbol, const Type& right) {
  // A buffer reference may have an index added.
  if (left.structure != nullptr && right.is_numeric()) return left;
  if (!left.is_numeric() || !right.is_numeric()) return {};
  if (symbol == "<<" || symbol == ">>") return left;
  Type result = left.rows > 1 ? left : right;
  if (symbol == "*" && left.rows > 1 && right.rows > 1) {
    if (left.columns > 1) result.columns = right.columns;
    if (left.columns == 1 && right.columns > 1) result.rows = right.columns;
  }
  result.scalar = std::max(left.scalar, right.scalar);
  return result;
}

std::optional<int> conversion_cost(const Type& from, const Type& to) {
  if (from == to) return 0;
  if (!from.is_numeric() || !to.is_numeric() || from.rows != to.rows || from.columns != to.columns ||
      from.scalar == Scalar::boolean || to.scalar < from.scalar ||
      usual_spelling(to.scalar).bits < usual_spelling(from.scalar).bits)
    return std::nullopt;
  // The overloads of other widths are declared even where no extension lets a call reach them.
  constexpr int beyond_core = 16;
  return static_cast<int>(to.scalar) - static_cast<int>(from.scalar) +
         (is_core_scalar(to.scalar) ? 0 : beyond_core);
}

}  // namespace kiln::language
