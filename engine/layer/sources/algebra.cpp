#include "engine/layer/sources/algebra.hpp"

#include <bit>

namespace kiln::layer {
namespace {

/// A longer polynomial counts as one unknown, so that time and memory grow as the code does.
constexpr std::size_t max_terms = 32;

/// The leading 16 bits, which constants keep when they are folded in single precision.
std::uint64_t rounded(double value) {
  constexpr int dropped = 52 - 16;
  return (std::bit_cast<std::uint64_t>(value) + (std::uint64_t{1} << (dropped - 1))) >> dropped;
}

}  // namespace

Algebra::Polynomial Algebra::polynomial_of(Hash hash) const {
  const auto known = polynomials_.find(hash);
  return known != polynomials_.end() ? known->second : Polynomial{{hash, 1.0}};
}

Hash Algebra::hash_of(Polynomial polynomial) {
  std::erase_if(polynomial, [](const auto& term) { return term.second == 0; });
  if (polynomial.size() == 1 && rounded(polynomial.begin()->second) == rounded(1))
    return polynomial.begin()->first;
  Hash hash = mix(polynomial.size());
  for (const auto& [term, coefficient] : polynomial) hash = mix(hash, term, rounded(coefficient));
  if (polynomial.size() <= max_terms) polynomials_.try_emplace(hash, std::move(polynomial));
  return hash;
}

Hash Algebra::constant(double value) { return hash_of({{0, value}}); }

std::optional<double> Algebra::value_of(Hash hash) const {
  const Polynomial polynomial = polynomial_of(hash);
  if (polynomial.empty()) return 0.0;
  return polynomial.size() == 1 && polynomial.contains(0) ? std::optional(polynomial.at(0)) : std::nullopt;
}

Hash Algebra::add(Hash one, Hash other) {
  Polynomial sum = polynomial_of(one);
  for (const auto& [term, coefficient] : polynomial_of(other)) sum[term] += coefficient;
  return hash_of(std::move(sum));
}

Hash Algebra::multiply(Hash one, Hash other) {
  const Polynomial right = polynomial_of(other);
  Polynomial product;
  for (const auto& [term, coefficient] : polynomial_of(one)) {
    for (const auto& [other_term, other_coefficient] : right)
      product[term + other_term] += coefficient * other_coefficient;
  }
  return hash_of(std::move(product));
}

Hash Algebra::invert(Hash value) {
  const Polynomial divisor = polynomial_of(value);
  if (divisor.size() != 1) return 0 - value;
  return hash_of({{0 - divisor.begin()->first, 1 / divisor.begin()->second}});
}

}  // namespace kiln::layer
