// What a driver can know of each value, and where the last bit of a float shows in the picture.
//
// A driver folds, reorders and fuses the arithmetic around a constant that it can see. So a twin's floats may
// differ from the plain pipeline's in their last bit. That shows only past an amplifier:
// - a jump, such as `floor`, `mod`, a comparison or the place of a vertex
// - a huge factor, a hash such as fract(sin(x) * k), or a texture lookup that steers another
// - a loop that feeds a curve its own result, as in a fractal
#pragma once

#include <algorithm>
#include <optional>

#include "shadergen/passes/instrument/twin/constant_uses.hpp"
#include "shadergen/passes/instrument/twin/flow_graph.hpp"

namespace kiln::instrument {

/// It moves half of a float's 24 bits across the point.
inline constexpr float huge_factor = 1 << 12;

template <class T>
[[nodiscard]] bool is_among(T value, std::initializer_list<T> values) {
  return std::ranges::find(values, value) != values.end();
}

/// What an operation does with the last bit of a float.
enum class Rounding : std::uint8_t {
  /// Its result is one of its operands, or is not made from floats at all.
  exact,
  /// Exact too, but operands that differ in their last bit may give results that are far apart.
  jump,
  /// A driver leaves its operands to the sampler.
  lookup,
  sum,
  product,
  /// A driver expands it into several steps.
  compound,
};

class Traits {
 public:
  using Node = FlowGraph::Node;
  using Bits = FlowGraph::Bits;

  enum Trait : Bits {
    /// The driver cannot know it.
    varies = 1 << 0,
    /// It depends on a loop's earlier iterations.
    iterates = 1 << 1,
    /// It may come from the root of a negative number, a division by zero or the like. Infinities count.
    may_be_nan = 1 << 2,
    /// It leads to an amplifier.
    sensitive = 1 << 3,
    /// It leads to one that spreads its last bit over the whole picture.
    hashed = 1 << 4,
    /// It equals another value for only as long as their numbers are equal.
    duplicate = 1 << 5,
    leads_to_lookup = 1 << 6,
    /// Through nothing but sums and products.
    leads_to_fract = 1 << 7,

    // What it may be, on some path.
    is_known = 1 << 8,
    is_huge = 1 << 9,
    is_tiny = 1 << 10,
    is_negative = 1 << 11,
    /// A sine, a cosine or a fraction.
    is_periodic = 1 << 12,
    is_sum = 1 << 13,
    is_product = 1 << 14,
    /// A sum with a known term.
    is_offset = 1 << 15,
    is_sensitive_offset = 1 << 16,
    /// A sensitive product with a known factor.
    is_sensitive_multiple = 1 << 17,
    /// Exactly 0 over a whole area, as a `max` or a `step` may be.
    is_flat_zero = 1 << 18,
    /// The product of such a 0 and what may be NaN.
    is_masked_nan = 1 << 19,

    // What may take it.
    feeds_sum = 1 << 20,
    feeds_product = 1 << 21,
    /// A product with a known factor.
    feeds_multiple = 1 << 22,
  };

  Traits(const FlowGraph& graph, std::span<const Number> numbers);

  /// Any of them.
  [[nodiscard]] bool has(Node node, Bits traits) const { return (traits_[node] & traits) != 0; }
  [[nodiscard]] bool input_has(Node node, Bits traits, std::optional<std::uint32_t> operand = {}) const;
  [[nodiscard]] Rounding rounding(Node node) const { return roundings_[node]; }
  /// Equal for the nodes that a driver computes only once.
  [[nodiscard]] std::uint64_t value_number(Node node) const { return value_numbers_[node]; }
  /// The number that keeps a `max` or a `clamp` from being negative.
  [[nodiscard]] std::optional<Node> lower_bound(Node node) const;

 private:
  void add_to_each(Bits (Traits::*traits_of)(Node) const);
  void add_to_inputs(Node node, Bits traits);
  void find_destinations();
  void hand_on_to_users();
  void find_nans();
  void spread_sensitivity();
  void find_sensitive_values();
  void find_consumers();
  void find_duplicates();
  [[nodiscard]] std::vector<std::uint64_t> number_values(bool joins_equal_numbers) const;

  [[nodiscard]] float value_of(Node number) const;
  [[nodiscard]] Bits origin(Node node) const;
  [[nodiscard]] Bits folding(Node node) const;
  [[nodiscard]] Bits masking(Node node) const;
  [[nodiscard]] Bits consumption(Node node) const;
  [[nodiscard]] Bits amplification(Node node, std::span<const Node> cycles) const;
  [[nodiscard]] bool is_chaotic(Node node, std::span<const Node> cycles) const;

  const FlowGraph& graph_;
  std::span<const Number> numbers_;
  /// All by node.
  std::vector<std::uint64_t> value_numbers_;
  std::vector<Rounding> roundings_;
  std::vector<Bits> traits_;
};

}  // namespace kiln::instrument
