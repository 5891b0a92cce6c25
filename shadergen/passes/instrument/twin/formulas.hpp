// The scalar expressions that a compiler folds, kept so that they can be folded again from other literals.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace kiln::instrument {

/// All are 32 bits wide in a module, and doubles here. That is how glslang folds floats.
enum class Scalar : std::uint8_t { boolean, sint, uint, real };

struct TypedValue {
  Scalar type = Scalar::real;
  double value = 0;
};

/// Reads `true`, `false` or a 32-bit number of GLSL, without a sign. Nothing if it does not fit its type.
[[nodiscard]] std::optional<TypedValue> parse_literal(std::string_view text);

/// As a constructor converts it. NaN where GLSL leaves the result open.
[[nodiscard]] double converted(double value, Scalar to);
/// The word that holds it in a module. Nothing unless it is finite.
[[nodiscard]] std::optional<std::uint32_t> bits_of(double value, Scalar type);

/// A position among the formulas, which comes after those of its operands.
using Formula = std::uint32_t;

class Formulas {
 public:
  /// Gives NaN where a compiler might do anything else.
  using Function = double (*)(double, double, double);

  struct Input {
    Formula formula;
    double value;
  };

  Formula add_input(TypedValue value);
  /// With up to three operands. The result is converted to the type.
  Formula add(Function function, Scalar type, std::span<const Formula> operands);
  /// Its value is part of the code's structure.
  void fix(Formula formula) { steps_[formula].is_fixed = true; }

  [[nodiscard]] double value(Formula formula) const { return values_[formula]; }
  [[nodiscard]] Scalar type(Formula formula) const { return steps_[formula].type; }

  /// Every formula's value with these inputs. Nothing if a fixed one changes, or one stops being finite.
  [[nodiscard]] std::optional<std::vector<double>> evaluate(std::span<const Input> inputs) const;

 private:
  struct Step {
    /// Null for an input.
    Function function = nullptr;
    std::array<Formula, 3> operands{};
    Scalar type = Scalar::real;
    bool is_fixed = false;

    [[nodiscard]] double apply(std::span<const double> values) const;
  };

  std::vector<Step> steps_;
  std::vector<double> values_;
};

/// Tells 0 from -0, and takes a NaN for itself.
[[nodiscard]] bool is_same_value(double one, double other);

}  // namespace kiln::instrument
