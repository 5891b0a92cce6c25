// Arithmetic on hashes that obeys the laws of real numbers. spirv-opt regroups sums, factors products and
// turns a division into a product, and none of that changes a hash here.
#pragma once

#include <map>
#include <optional>
#include <unordered_map>

#include "engine/layer/sources/value_hash.hpp"

namespace kiln::layer {

/// Each value is a polynomial in the values that it did not make.
class Algebra {
 public:
  [[nodiscard]] Hash constant(double value);
  [[nodiscard]] std::optional<double> value_of(Hash hash) const;

  [[nodiscard]] Hash add(Hash one, Hash other);
  [[nodiscard]] Hash multiply(Hash one, Hash other);
  [[nodiscard]] Hash negate(Hash value) { return multiply(constant(-1), value); }
  [[nodiscard]] Hash invert(Hash value);

 private:
  /// Coefficients by term. A term is the sum of its factors' hashes, so 0 is the constant one.
  using Polynomial = std::map<Hash, double>;

  [[nodiscard]] Polynomial polynomial_of(Hash hash) const;
  Hash hash_of(Polynomial polynomial);

  std::unordered_map<Hash, Polynomial> polynomials_;
};

}  // namespace kiln::layer
