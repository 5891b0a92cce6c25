// Each operation makes demands of its operands, and these travel back to the numbers that the operands come
// from.
#include "shadergen/passes/instrument/twin/lift_plan.hpp"

#include <bit>
#include <cmath>

#include "shadergen/base/try.hpp"
#include "shadergen/passes/instrument/twin/driver_folds.hpp"
#include "shadergen/passes/instrument/twin/trace_flow.hpp"

namespace kiln::instrument {
namespace {

using namespace spirv;

/// In scalar operations. The twin holds both sides of a branch that the plain pipeline has folded.
constexpr std::uint32_t max_steered_weight = 256;

/// Whether SPIR-V lets the operand be a value that is loaded.
bool may_be_loaded(const Index& index, const Number& number) {
  const Instruction user = number.user;
  const Instruction type = index.definition(number.scalar[1]);
  if (!is_among(number.scalar.op(), {Op::Constant, Op::ConstantTrue, Op::ConstantFalse})) return false;
  if (type.op() != Op::TypeBool && type[2] != 32) return false;
  if (user.op() == Op::Variable)
    return is_among(user.as<StorageClass>(3), {StorageClass::Function, StorageClass::Private});
  if (calls_instruction_set(user.op())) return index.definition(user[3]).string(2) == "GLSL.std.450";
  if (type.op() == Op::TypeFloat) return true;
  if (user.op() == Op::Store) return number.at == 2;
  if (user.op() == Op::ImageFetch) return number.at == 4;
  return user.op() == Op::FunctionCall ||
         is_among(find_op(user.op())->op_class,
                  {OpClass::Arithmetic, OpClass::Bit, OpClass::Composite, OpClass::ControlFlow,
                   OpClass::Conversion, OpClass::RelationalAndLogical});
}

class LiftPlanner {
 public:
  LiftPlanner(const Index& index, std::span<const Number> numbers, const FlowGraph& graph)
      : index_(index), numbers_(numbers), graph_(graph), traits_(graph, numbers), demands_(graph.size()) {}

  LiftPlan run() {
    for (Node node = 0; node < graph_.size(); ++node) {
      keep_speed(node);
      keep_meaning(node);
      keep_rounding(node);
    }
    graph_.flood(demands_, &FlowGraph::inputs,
                 [&](Node node, const Edge& input) { return passed_on(node, input); });

    LiftPlan plan(numbers_.size());
    std::uint32_t lifted = 0;
    for (Node node = 0; node < numbers_.size() && lifted < max_numbers; ++node) {
      Lift& lift = plan[node];
      lift.steers = (demands_[node] & steers) != 0;
      lift.limits = graph_[node].is_float ? demands_[node] & all_limits : 0;
      lift.is_lifted = (demands_[node] & stays) == 0 && may_be_loaded(index_, numbers_[node]) &&
                       lift.admits(numbers_[node].bits());
      if (lift.is_lifted) ++lifted;
    }
    return plan;
  }

 private:
  using Node = FlowGraph::Node;
  using Edge = FlowGraph::Edge;
  using Kind = FlowGraph::Kind;
  using Bits = FlowGraph::Bits;

  /// A demand is one of these, or a Lift::Limit.
  static constexpr Bits all_limits = 0xFF;
  static constexpr Bits stays = 1 << 8;
  static constexpr Bits steers = 1 << 9;
  /// A number may be lifted, but not those of an expression that the driver would fold.
  static constexpr Bits unfolded = 1 << 10;

  void demand(Node user, Bits demands, std::optional<std::uint32_t> operand = {}) {
    for (const Edge& input : graph_.inputs(user)) {
      if (input.operand == operand.value_or(input.operand)) demands_[input.node] |= demands;
    }
  }

  /// A driver unrolls a counted loop, keeps an array in registers if it knows the indices, and drops the dead
  /// side of a branch. The loop budget, too, trusts a loop that counts between constants.
  void keep_speed(Node node) {
    const FlowGraph::Value& value = graph_[node];
    if (traits_.has(node, Traits::varies)) return;
    if (value.kind == Kind::index || value.kind == Kind::loop_test) demand(node, stays);
    if (value.kind == Kind::branch)
      demand(node, traits_.has(node, Traits::iterates) || value.weight > max_steered_weight ? stays : steers);
  }

  /// Where Vulkan leaves a result open, a driver answers by what it knows of the operands.
  void keep_meaning(Node node) {
    if (is_among(graph_[node].op, {Op::SMod, Op::SRem})) demand(node, stays, 1);
    keep_nans_hidden(node);
    if (graph_[node].function != GlslStd450::Pow) return;
    // It may take pow(0, 0) for 1.
    demand(node, Lift::not_zero, 1);
    if (traits_.input_has(node, Traits::is_negative, 0)) {
      demand(node, unfolded | Lift::not_whole, 1);
    } else {
      demand(node, Lift::not_negative, 0);
    }
  }

  /// A driver takes 0 * x and 0 / x for 0, and mix(x, y, 0) for x, even where the arithmetic gives NaN.
  void keep_nans_hidden(Node node) {
    const FlowGraph::Value& value = graph_[node];
    if (value.op == Op::FDiv) demand(node, Lift::not_zero, 0);
    const bool multiplies =
        traits_.rounding(node) == Rounding::product || value.function == GlslStd450::Fma ||
        is_among(value.op, {Op::Dot, Op::MatrixTimesVector, Op::VectorTimesMatrix, Op::MatrixTimesMatrix});
    for (const std::uint32_t operand : {0U, 1U}) {
      // It may take step(a, b) * x for a choice, unless the product is fused with a sum. A term of 0 is no
      // sum.
      if (traits_.rounding(node) == Rounding::sum && traits_.input_has(node, Traits::is_masked_nan, operand))
        demand(node, unfolded | Lift::not_zero, 1 - operand);
      if (!traits_.input_has(node, Traits::may_be_nan, operand)) continue;
      if (multiplies) demand(node, unfolded | Lift::not_zero, 1 - operand);
      if (value.function == GlslStd450::FMix)
        demand(node, unfolded | (operand == 0 ? Lift::not_one_or_two : Lift::not_zero), 2);
    }
  }

  /// What leads to an amplifier must be computed as in the plain pipeline.
  void keep_rounding(Node node) {
    const Rounding rounding = traits_.rounding(node);
    // An edit must not make an amplifier.
    if (rounding == Rounding::product) demand(node, Lift::not_huge);
    if (graph_[node].op == Op::FDiv) demand(node, Lift::not_tiny, 1);

    if (rounding < Rounding::sum) return;
    if (const std::optional<Node> comparison = folds_.comparison_that_absorbs(node)) {
      demand(node, stays);
      demand(*comparison, stays);
    }
    if (folds_.disturbs_sensitive_input(node)) demand(node, stays);
    if (!traits_.has(node, Traits::sensitive)) return;
    if (traits_.has(node, Traits::hashed) || !folds_.stands_alone(node)) return demand(node, stays);
    demand(node, unfolded | Lift::not_zero | (rounding == Rounding::sum ? 0 : Bits{Lift::not_one_or_two}));
  }

  /// What `input` must do, for `node` to meet the demands on it.
  [[nodiscard]] Bits passed_on(Node node, const Edge& input) const {
    const Bits demands = demands_[node];
    if (graph_.hands_on(node, input.operand)) return demands;
    if ((demands & Lift::not_negative) != 0 && traits_.lower_bound(node) == input.node)
      return Lift::not_negative;
    // A driver folds a known condition even if the values that it chooses from vary.
    const bool chooses = input.operand == FlowGraph::condition || graph_[node].op == Op::Select;
    if (chooses ? traits_.has(input.node, Traits::varies) : !traits_.has(node, Traits::is_known)) return 0;
    return (demands & (stays | unfolded)) != 0 ? stays : demands & steers;
  }

  const Index& index_;
  std::span<const Number> numbers_;
  const FlowGraph& graph_;
  const Traits traits_;
  const DriverFolds folds_{graph_, traits_};
  /// By node.
  std::vector<Bits> demands_;
};

}  // namespace

bool Lift::admits(Word bits) const {
  const auto value = std::bit_cast<float>(bits);
  const float size = std::abs(value);
  const int broken = (value == std::trunc(value) ? not_whole : 0) | (value < 0 ? not_negative : 0) |
                     (size == 0 ? not_zero : 0) | (size == 1 || size == 2 ? not_one_or_two : 0) |
                     (size >= huge_factor ? not_huge : 0) | (size <= 1 / huge_factor ? not_tiny : 0);
  return (broken & limits) == 0;
}

Result<LiftPlan> plan_lifts(const Index& index) {
  const std::vector<Number> numbers = numbers_of(index);
  KILN_TRY(const FlowGraph graph, trace_flow(index, numbers));
  return LiftPlanner(index, numbers, graph).run();
}

}  // namespace kiln::instrument
