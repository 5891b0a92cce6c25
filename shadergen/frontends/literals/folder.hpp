// Folds GLSL's constant expressions as glslang does, and keeps each step as a formula.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "shadergen/passes/instrument/twin/formulas.hpp"

namespace kiln::literals {

using instrument::Formula;
using instrument::Scalar;

/// A scalar, a vector or a matrix, of 32-bit parts.
struct NumericType {
  Scalar scalar = Scalar::real;
  std::size_t rows = 1;
  std::size_t columns = 1;

  /// Nothing for any other word.
  [[nodiscard]] static std::optional<NumericType> named(std::string_view word);
  [[nodiscard]] std::string name() const;
  [[nodiscard]] std::size_t size() const { return rows * columns; }
};

/// It has either scalars or parts.
struct Constant {
  NumericType type;
  /// Column by column.
  std::vector<Formula> scalars;
  /// A struct's members, or an array's elements.
  std::vector<Constant> parts;
  /// The name, if it is a struct.
  std::string_view structure;

  template <class Visit>
  void for_each_scalar(const Visit& visit) const {
    for (const Formula scalar : scalars) visit(scalar);
    for (const Constant& part : parts) part.for_each_scalar(visit);
  }
};

/// The operands come from a shader that has compiled. Each function gives nothing for what it cannot fold.
class Folder {
 public:
  using Folded = std::optional<Constant>;

  explicit Folder(instrument::Formulas& formulas) : formulas_(formulas) {}

  [[nodiscard]] static bool knows_function(std::string_view name);

  /// `symbol` is an operator with that many operands, or "?". All the operands are numeric.
  Folded operate(std::string_view symbol, std::span<const Constant> operands);
  Folded call(std::string_view name, std::span<const Constant> arguments);
  Folded construct(NumericType type, std::span<const Constant> arguments);
  /// An array's elements too.
  Constant convert(Constant constant, Scalar scalar);

  [[nodiscard]] static Folded swizzle(const Constant& vector, std::string_view letters);
  [[nodiscard]] static Folded element(const Constant& whole, double index);

 private:
  Folded by_component(std::string_view name, std::span<const Constant> operands);
  Formula apply(std::string_view name, std::initializer_list<Formula> operands);
  Formula dot(std::span<const Formula> one, std::span<const Formula> other);
  Folded multiply_matrices(const Constant& left, const Constant& right);
  Folded fill_matrix(NumericType type, const Constant& from);

  instrument::Formulas& formulas_;
};

}  // namespace kiln::literals
