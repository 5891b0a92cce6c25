// A loop is unrolled by putting a copy of it before it for each iteration. The header then runs once more,
// and leaves. It is the only way out, so whatever is used after the loop is still defined there.
#include <algorithm>
#include <optional>

#include "shadergen/passes/optimize/block_copier.hpp"
#include "shadergen/passes/optimize/control_flow.hpp"
#include "shadergen/passes/optimize/passes.hpp"

namespace kiln::ssa {
namespace {

using spirv::Scalar;

/// Larger counts are left to the driver, which gets the hint.
constexpr std::size_t max_iterations = 1024;
/// In instructions. The validator takes far longer over a block.
constexpr std::size_t cost_of_block = 8;

/// It is entered from one block, left only by its header, and has no `continue`.
bool is_simple_loop(const std::vector<Block>& blocks, Label label) {
  const Block& header = blocks[label];
  if (header.targets.size() != 2 || header.predecessors.size() != 2 || header.merge_of != no_label ||
      header.continue_of != no_label || header.predecessors[1] <= label)
    return false;
  const std::vector<Label>& continues = blocks[header.continue_target].predecessors;
  if (blocks[header.merge].predecessors != std::vector{label} || continues.size() != 1) return false;
  const Block& last = blocks[continues[0]];
  return blocks[header.predecessors[1]].targets.size() == 1 &&
         (continues[0] == label ||
          (last.construct == label && last.targets.size() == 1 && !last.is_header()));
}

/// Evaluates an instruction whose two operands are each the counter or a constant.
std::optional<Scalar> evaluate_at(const Function& function, const Node& node, Id counter, Scalar count) {
  const Globals& globals = function.globals;
  const std::optional<spirv::ScalarType> type = globals.scalar_type(node.type);
  const std::optional<Scalar> left = node[0] == counter ? count : globals.scalar(node[0]);
  const std::optional<Scalar> right = node[1] == counter ? count : globals.scalar(node[1]);
  if (!type || !left || !right || node.operands.size() != 2 || node.is_literal(1)) return std::nullopt;
  const std::optional<std::uint64_t> bits = evaluate(node.op, *type, std::array{*left, *right});
  return bits ? std::optional(Scalar{*type, *bits}) : std::nullopt;
}

std::optional<std::size_t> count_iterations(const Function& function, const Block& header) {
  const Node& test = function[function[header.terminator][0]];
  const auto counter =
      std::ranges::find_if(header.phis, [&](Id phi) { return phi == test[0] || phi == test[1]; });
  if (counter == header.phis.end()) return std::nullopt;
  const Node& phi = function[*counter];
  std::optional<Scalar> count = function.globals.scalar(phi[0]);
  if (count && count->type.kind == spirv::ScalarKind::floating && function.globals.has_float_controls)
    return std::nullopt;
  for (std::size_t iterations = 0; count && iterations <= max_iterations; ++iterations) {
    const std::optional<Scalar> holds = evaluate_at(function, test, *counter, *count);
    if (!holds) break;
    if (header.targets[holds->bits != 0 ? 0 : 1] == header.merge) return iterations;
    count = evaluate_at(function, function[phi[2]], *counter, *count);
  }
  return std::nullopt;
}

void end_loop(Function& function, Block& header, Label target, const std::vector<Id>& values) {
  for (std::size_t at = 0; at < values.size(); ++at) function.replace(header.phis[at], values[at]);
  function.branch(header, target);
  header.drop_construct();
}

void unroll(Function& function, BlockCopier& copier, Label label, std::size_t iterations) {
  const Block header = function.blocks[label];
  const std::size_t inward = header.targets[0] == header.merge ? 1 : 0;
  std::vector<Id> values;
  values.reserve(header.phis.size());
  for (const Id phi : header.phis) values.push_back(function[phi][0]);
  // The branch that is to lead to the next iteration.
  Label from = header.predecessors[0];
  Label to = label;
  for (std::size_t iteration = 0; iteration < iterations; ++iteration) {
    const Label copy = copier.copy(label, header.merge, function);
    std::ranges::replace(function.blocks[from].targets, to, copy);
    end_loop(function, function.blocks[copy], function.blocks[copy].targets[inward], values);
    for (std::size_t at = 0; at < values.size(); ++at)
      values[at] = copier.copy_of(function[header.phis[at]][2]);
    from = copy + header.predecessors[1] - label;
    to = copy;
  }
  std::ranges::replace(function.blocks[from].targets, to, label);
  end_loop(function, function.blocks[label], header.merge, values);
  // Later loops may use the header's values, and must not get those of a copy.
  function.for_each_node(header, [&](Id id, const Node&) { copier.substitute(id, 0); });
}

}  // namespace

bool unroll_loops(Function& function, std::size_t& budget) {
  std::optional<BlockCopier> copier;
  const Label end = function.block_count();
  for (Label label = 0; label < end; ++label) {
    const Block& header = function.blocks[label];
    if (!header.is_loop_header() || (header.hints() & word(spirv::LoopControl::Unroll)) == 0 ||
        !is_simple_loop(function.blocks, label))
      continue;
    const std::optional<std::size_t> iterations = count_iterations(function, header);
    if (!iterations) continue;
    const Label merge = header.merge;
    std::size_t cost = 0;
    for (const Block& block : std::span(function.blocks).subspan(label, merge - label))
      cost += *iterations * (block.phis.size() + block.code.size() + cost_of_block);
    if (cost > budget) continue;
    budget -= cost;
    if (!copier) copier.emplace(function);
    unroll(function, *copier, label, *iterations);
    label = merge - 1;
  }
  if (!copier) return false;
  function.commit();
  analyze_control_flow(function);
  return true;
}

}  // namespace kiln::ssa
