// The types of expressions, as far as choosing a member or an overload needs them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace kiln::language {

struct Symbol;

/// An implicit conversion goes only down this list.
enum class Scalar : std::uint8_t {
  none,
  boolean,
  int8,
  uint8,
  int16,
  uint16,
  int32,
  uint32,
  int64,
  uint64,
  float16,
  float32,
  float64
};

/// At most one of `scalar`, `opaque` and `structure` is set. With none, the type is unknown.
struct Type {
  Scalar scalar = Scalar::none;
  /// A vector's components, or those of a matrix's column.
  std::uint8_t rows = 1;
  std::uint8_t columns = 1;
  /// Of an array. Their lengths are not kept.
  std::uint32_t dimensions = 0;
  /// The name of any other type of the language, such as "sampler2D" or "void".
  std::string_view opaque;
  /// A struct or a block.
  const Symbol* structure = nullptr;

  bool operator==(const Type&) const = default;

  [[nodiscard]] bool is_known() const {
    return scalar != Scalar::none || !opaque.empty() || structure != nullptr;
  }
  [[nodiscard]] bool is_numeric() const { return scalar != Scalar::none && dimensions == 0; }
  [[nodiscard]] bool has_swizzles() const { return is_numeric() && columns == 1; }
};

/// Every spelling of every scalar, vector and matrix.
[[nodiscard]] std::vector<std::pair<std::string, Type>> numeric_types();

/// Of a scalar, a vector or a matrix.
[[nodiscard]] std::string name_of(const Type& type);

/// bool, or a number of 32 bits, or a double: one that needs no extension.
[[nodiscard]] bool is_core_scalar(Scalar scalar);

[[nodiscard]] Type type_of_literal(std::string_view number);
[[nodiscard]] Type type_of_element(Type indexed);
/// Of arithmetic, or of a bitwise operator.
[[nodiscard]] Type type_of_operation(const Type& left, std::string_view symbol, const Type& right);

/// 0 for the same type, more for a longer way, and nothing if GLSL does not convert implicitly.
[[nodiscard]] std::optional<int> conversion_cost(const Type& from, const Type& to);

}  // namespace kiln::language
