#include "shadergen/passes/instrument/twin/traits.hpp"

#include <bit>
#include <cmath>
#include <unordered_map>

namespace kiln::instrument {
namespace {

using namespace spirv;
using Kind = FlowGraph::Kind;
using Edge = FlowGraph::Edge;

Rounding rounding_of(GlslStd450 function) {
  using enum GlslStd450;
  if (is_among(function, {Round, RoundEven, Trunc, Floor, Ceil, Fract, FSign, Step, Modf, ModfStruct, Frexp,
                          FrexpStruct}))
    return Rounding::jump;
  return is_among(function, {FAbs, FMin, FMax, FClamp, NMin, NMax, NClamp}) ? Rounding::exact
                                                                            : Rounding::compound;
}

Rounding rounding_of(const FlowGraph::Value& value) {
  if (value.kind != Kind::operation) return Rounding::exact;
  if (find_op(value.op)->op_class == OpClass::Image) return Rounding::lookup;
  if (value.op >= Op::FOrdEqual && value.op <= Op::FUnordGreaterThanEqual) return Rounding::jump;
  if (is_among(value.op, {Op::ConvertFToS, Op::ConvertFToU})) return Rounding::jump;
  if (value.op == Op::Bitcast) return value.is_float ? Rounding::exact : Rounding::jump;
  if (!value.is_float || is_among(value.op, {Op::FNegate, Op::Select, Op::ConvertSToF, Op::ConvertUToF}))
    return Rounding::exact;
  if (is_among(value.op, {Op::FAdd, Op::FSub})) return Rounding::sum;
  if (is_among(value.op, {Op::FMul, Op::VectorTimesScalar, Op::MatrixTimesScalar})) return Rounding::product;
  return rounding_of(value.function);
}

std::uint64_t scrambled(std::uint64_t bits) {
  bits = (bits ^ bits >> 31) * 0x9E3779B97F4A7C15;
  return bits ^ bits >> 29;
}

}  // namespace

Traits::Traits(const FlowGraph& graph, std::span<const Number> numbers)
    : graph_(graph), numbers_(numbers), roundings_(graph.size()), traits_(graph.size()) {
  for (Node node = 0; node < graph.size(); ++node) {
    roundings_[node] = rounding_of(graph[node]);
    if (graph[node].kind == Kind::memory) traits_[node] = varies;
    if (graph[node].kind == Kind::carried) traits_[node] = iterates;
  }
  graph.flood(traits_, &FlowGraph::users, [&](Node node, const Edge&) { return traits_[node]; });
  find_destinations();
  add_to_each(&Traits::origin);
  hand_on_to_users();
  find_nans();
  find_sensitive_values();
  find_duplicates();
  add_to_each(&Traits::folding);
  add_to_each(&Traits::masking);
  hand_on_to_users();
  find_consumers();
}

bool Traits::input_has(Node node, Bits traits, std::optional<std::uint32_t> operand) const {
  return std::ranges::any_of(graph_.inputs(node), [&](const Edge& input) {
    return has(input.node, traits) && input.operand == operand.value_or(input.operand);
  });
}

float Traits::value_of(Node number) const { return std::bit_cast<float>(numbers_[number].bits()); }

std::optional<Traits::Node> Traits::lower_bound(Node node) const {
  const GlslStd450 function = graph_[node].function;
  if (function != GlslStd450::FMax && function != GlslStd450::FClamp) return std::nullopt;
  for (const Edge& input : graph_.inputs(node)) {
    const bool bounds = function == GlslStd450::FMax || input.operand == 1;
    if (bounds && graph_[input.node].kind == Kind::number && value_of(input.node) >= 0) return input.node;
  }
  return std::nullopt;
}

void Traits::add_to_each(Bits (Traits::*traits_of)(Node) const) {
  for (Node node = 0; node < graph_.size(); ++node) traits_[node] |= (this->*traits_of)(node);
}

void Traits::find_destinations() {
  for (Node node = 0; node < graph_.size(); ++node) {
    if (rounding(node) == Rounding::lookup) add_to_inputs(node, leads_to_lookup);
    if (graph_[node].function == GlslStd450::Fract) add_to_inputs(node, leads_to_fract);
  }
  graph_.flood(traits_, &FlowGraph::inputs, [&](Node node, const Edge& input) {
    const bool is_linear = is_among(rounding(node), {Rounding::sum, Rounding::product}) ||
                           graph_[node].op == Op::Dot || graph_.hands_on(node, input.operand);
    return traits_[node] & (is_linear ? leads_to_lookup | leads_to_fract : Bits{leads_to_lookup});
  });
}

void Traits::add_to_inputs(Node node, Bits traits) {
  for (const Edge& input : graph_.inputs(node)) traits_[input.node] |= traits;
}

void Traits::hand_on_to_users() {
  // The traits from `is_known` on say what a value may be.
  constexpr Bits origins = ~(Bits{is_known} - 1);
  graph_.flood(traits_, &FlowGraph::users, [&](Node node, const Edge& user) {
    if (graph_.hands_on(user.node, user.operand)) return traits_[node] & origins;
    // A driver that unrolls a loop folds its first iteration, though the later ones vary.
    const bool may_fold = graph_[user.node].kind == Kind::operation && !has(user.node, is_known) &&
                          std::ranges::all_of(graph_.inputs(user.node),
                                              [&](const Edge& input) { return has(input.node, is_known); });
    return may_fold ? Bits{is_known} : 0;
  });
}

Traits::Bits Traits::origin(Node node) const {
  using enum GlslStd450;
  const FlowGraph::Value& value = graph_[node];
  if (value.kind == Kind::merge || value.kind == Kind::carried) return 0;
  Bits traits = has(node, varies) ? 0 : Bits{is_known};
  if (!is_among(value.function, {FAbs, Length, Distance, Sqrt, Exp, Exp2, Fract, SmoothStep}) &&
      !lower_bound(node))
    traits |= is_negative;
  if (is_among(value.function, {Sin, Cos, Fract})) traits |= is_periodic;
  if (value.op == Op::Select ||
      is_among(value.function, {FMin, FMax, FClamp, Step, SmoothStep, Floor, Ceil, Round, Trunc}))
    traits |= is_flat_zero;
  if (value.kind == Kind::number && value.is_float) {
    if (std::abs(value_of(node)) >= huge_factor) traits |= is_huge;
    if (std::abs(value_of(node)) <= 1 / huge_factor) traits |= is_tiny;
  }
  if (rounding(node) == Rounding::sum) return traits | is_sum;
  if (rounding(node) == Rounding::product || value.op == Op::FDiv) return traits | is_product;
  // These end in an instruction that nothing folds with.
  const bool is_sealed = is_among(value.function, {Length, Distance, Sqrt, Sin, Cos, Exp, Exp2, Pow});
  return rounding(node) == Rounding::compound && !is_sealed ? traits | is_sum | is_product : traits;
}

Traits::Bits Traits::folding(Node node) const {
  if (!has(node, varies) || !input_has(node, is_known)) return 0;
  if (rounding(node) == Rounding::sum)
    return has(node, sensitive) ? is_offset | is_sensitive_offset : Bits{is_offset};
  const bool multiplies = rounding(node) == Rounding::product || graph_[node].op == Op::FDiv;
  return multiplies && has(node, sensitive) ? Bits{is_sensitive_multiple} : 0;
}

Traits::Bits Traits::masking(Node node) const {
  const auto masks = [&](std::uint32_t operand) {
    return input_has(node, is_flat_zero, operand) && input_has(node, may_be_nan, 1 - operand);
  };
  return rounding(node) == Rounding::product && (masks(0) || masks(1)) ? Bits{is_masked_nan} : 0;
}

/// Whether a loop feeds its result back to it, and it is curved enough to drive nearby values apart.
bool Traits::is_chaotic(Node node, std::span<const Node> cycles) const {
  using enum GlslStd450;
  const FlowGraph::Value& value = graph_[node];
  std::array<bool, 2> is_fed_back{};
  for (const Edge& input : graph_.inputs(node)) {
    if (cycles[input.node] == cycles[node] && input.operand < 2) is_fed_back[input.operand] = true;
  }
  if (value.op == Op::FDiv) return is_fed_back[1];
  if (rounding(node) == Rounding::product || value.op == Op::Dot) return is_fed_back[0] && is_fed_back[1];
  return (is_fed_back[0] || is_fed_back[1]) &&
         is_among(value.function, {Sin, Cos, Tan, Pow, Exp, Exp2, Normalize});
}

Traits::Bits Traits::amplification(Node node, std::span<const Node> cycles) const {
  const FlowGraph::Value& value = graph_[node];
  if (value.kind != Kind::operation) return value.kind == Kind::position ? Bits{sensitive} : 0;
  const bool multiplies = rounding(node) == Rounding::product || value.op == Op::Dot;
  const bool is_steep =
      multiplies ? input_has(node, is_huge) : value.op == Op::FDiv && input_has(node, is_tiny, 1);
  const bool wraps_twice = multiplies && input_has(node, is_periodic) && has(node, leads_to_fract);
  if (is_steep || wraps_twice || is_chaotic(node, cycles)) return sensitive | hashed;
  // Filtering makes a lookup steep and not a jump, so it takes two in a row.
  if (rounding(node) == Rounding::lookup) return has(node, leads_to_lookup) ? Bits{sensitive} : 0;
  const bool jumps =
      rounding(node) == Rounding::jump || is_among(value.op, {Op::FMod, Op::FRem}) ||
      is_among(value.function, {GlslStd450::Atan2, GlslStd450::FaceForward, GlslStd450::Refract});
  return jumps ? Bits{sensitive} : 0;
}

std::vector<std::uint64_t> Traits::number_values(bool joins_equal_numbers) const {
  std::vector<std::uint64_t> hashes(graph_.size());
  for (Node node = 0; node < graph_.size(); ++node) {
    const FlowGraph::Value& value = graph_[node];
    const std::span<const Edge> inputs = graph_.inputs(node);
    if (value.kind == Kind::number && joins_equal_numbers) {
      hashes[node] = scrambled(numbers_[node].bits());
    } else if (value.kind == Kind::merge && inputs.size() == 1) {
      hashes[node] = hashes[inputs.front().node];
    } else if (value.kind != Kind::operation) {
      hashes[node] = scrambled(~std::uint64_t{node});
    } else {
      const bool is_product_node = rounding(node) == Rounding::product;
      std::uint64_t sum =
          std::uint64_t{word(is_product_node ? Op::FMul : value.op)} << 32 | word(value.function);
      for (const Edge& input : inputs)
        sum += scrambled(hashes[input.node] + (is_product_node || value.op == Op::FAdd ? 0 : input.operand));
      hashes[node] = scrambled(sum);
    }
  }
  return hashes;
}

void Traits::find_nans() {
  using enum GlslStd450;
  for (Node node = 0; node < graph_.size(); ++node) {
    const GlslStd450 function = graph_[node].function;
    const bool takes_negative =
        is_among(function, {Sqrt, InverseSqrt, Log, Log2, Pow}) && input_has(node, is_negative, 0);
    const bool has_pole = graph_[node].op == Op::FDiv || is_among(function, {InverseSqrt, Log, Log2});
    const bool is_infinite = has_pole && input_has(node, is_flat_zero, graph_[node].op == Op::FDiv ? 1 : 0);
    if (takes_negative || is_infinite || is_among(function, {Asin, Acos, Normalize}))
      traits_[node] |= may_be_nan;
  }
  graph_.flood(traits_, &FlowGraph::users, [&](Node node, const Edge& user) {
    const bool spreads = rounding(user.node) >= Rounding::sum || graph_.hands_on(user.node, user.operand);
    return spreads ? traits_[node] & may_be_nan : 0;
  });
}

void Traits::spread_sensitivity() {
  graph_.flood(traits_, &FlowGraph::inputs, [&](Node node, const Edge&) {
    // Nearly all that comes out of a rounding is the same, whatever the last bit that went in.
    const bool rounds = rounding(node) == Rounding::jump && graph_[node].function != GlslStd450::Fract;
    return traits_[node] & (rounds ? Bits{sensitive} : sensitive | hashed);
  });
}

void Traits::find_sensitive_values() {
  const std::vector<Node> cycles = graph_.cycles();
  for (Node node = 0; node < graph_.size(); ++node) traits_[node] |= amplification(node, cycles);
  spread_sensitivity();
}

/// How a driver fuses a value depends on all its users, so a sensitive one must keep its duplicates.
void Traits::find_duplicates() {
  struct Value {
    std::uint64_t in_twin;
    Bits traits;
  };
  value_numbers_ = number_values(true);
  const std::vector<std::uint64_t> in_twin = number_values(false);
  std::unordered_map<std::uint64_t, Value> values;
  for (Node node = 0; node < graph_.size(); ++node) {
    if (rounding(node) < Rounding::sum || graph_.users(node).empty()) continue;
    Value& value = values.try_emplace(value_numbers_[node], Value{in_twin[node], 0}).first->second;
    value.traits |=
        (traits_[node] & (sensitive | hashed)) | (value.in_twin != in_twin[node] ? Bits{duplicate} : 0);
  }
  for (Node node = 0; node < graph_.size(); ++node) {
    if (rounding(node) >= Rounding::sum && !graph_.users(node).empty())
      traits_[node] |= values[value_numbers_[node]].traits;
  }
  spread_sensitivity();
}

Traits::Bits Traits::consumption(Node node) const {
  switch (rounding(node)) {
    case Rounding::sum:
      return feeds_sum;
    case Rounding::product:
      return input_has(node, is_known) ? feeds_product | feeds_multiple : Bits{feeds_product};
    case Rounding::compound:
      // Most others start by scaling their operand.
      return is_among(graph_[node].function, {GlslStd450::Length, GlslStd450::Sqrt, GlslStd450::Normalize,
                                              GlslStd450::Sin, GlslStd450::Cos})
                 ? 0
                 : feeds_sum | feeds_product | feeds_multiple;
    default:
      return 0;
  }
}

void Traits::find_consumers() {
  for (Node node = 0; node < graph_.size(); ++node) add_to_inputs(node, consumption(node));
  constexpr Bits consumers = feeds_sum | feeds_product | feeds_multiple;
  graph_.flood(traits_, &FlowGraph::inputs, [&](Node node, const Edge& input) {
    return graph_.hands_on(node, input.operand) ? traits_[node] & consumers : 0;
  });
}

}  // namespace kiln::instrument
