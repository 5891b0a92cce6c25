#include <algorithm>

#include "shadergen/passes/optimize/effects.hpp"
#include "shadergen/passes/optimize/fold.hpp"
#include "shadergen/passes/optimize/lanes.hpp"

namespace kiln::ssa {
namespace {

/// The part of a value that some indices lead to.
struct Part {
  Id whole = 0;
  Words path;
  /// Stands for the path where a vector's component has moved.
  Word component = 0;
};

/// Finds the same part in an operand of the instruction that made the whole. False if it cannot.
bool step_into(const Function& function, Part& part, Id result_type) {
  Globals& globals = function.globals;
  const Node& whole = function[part.whole];
  const Word index = part.path[0];
  if (index >= globals.shape(whole.type).parts) return false;
  if (globals.lanes(whole.type) != 0) {
    const std::optional<Lane> lane = step_back(function, {part.whole, index});
    if (!lane) return false;
    part.whole = lane->value;
    part.component = lane->index;
    part.path = Words(&part.component, lane->is_scalar() ? 0 : 1);
    return true;
  }
  const auto move_to = [&](Id value, std::size_t indices) {
    if (value != 0) part = {value, part.path.subspan(indices)};
    return value != 0;
  };
  if (globals.is_constant(part.whole)) return move_to(globals.constant_part(part.whole, index), 1);
  if (globals.is_pinned(whole)) return false;
  if (whole.op == Op::CompositeConstruct) return move_to(whole[index], 1);
  if (whole.op == Op::CopyLogical) {
    const Op kind = globals[result_type].op;
    return kind != Op::TypeStruct && kind != Op::TypeArray && move_to(whole[0], 0);
  }
  if (whole.op != Op::CompositeInsert) return false;
  const Words inserted = whole.from(2);
  const auto [insert_end, path_end] = std::ranges::mismatch(inserted, part.path);
  if (insert_end == inserted.end()) return move_to(whole[0], inserted.size());
  return path_end != part.path.end() && move_to(whole[1], 0);
}

Id fold_extract(Function& function, Node& extract) {
  Part part{extract[0], extract.from(1)};
  for (int step = 0; step < max_trace_steps && !part.path.empty() && step_into(function, part, extract.type);)
    ++step;
  if (part.path.empty()) return part.whole;
  if (function[part.whole].op == Op::Undef) return function.globals.undefined(extract.type);
  if (part.whole == extract[0]) return 0;
  std::vector<Word> operands{part.whole};
  operands.insert(operands.end(), part.path.begin(), part.path.end());
  function.rewrite(extract, Op::CompositeExtract, operands);
  return 0;
}

/// A constant, if all components are, or another vector that has them all in order.
Id fold_vector(Function& function, Id id, const Node& node) {
  Globals& globals = function.globals;
  const std::uint32_t count = globals.lanes(node.type);
  std::array<Id, 4> constants{};
  Id same = 0;
  bool is_constant = true;
  for (Word index = 0; index < count && (is_constant || same != 0); ++index) {
    Lane lane{id, index};
    Id latest_match = 0;
    bool meets_same = false;
    for (int step = 0; step < max_trace_steps; ++step) {
      const std::optional<Lane> earlier = step_back(function, lane);
      if (!earlier) break;
      lane = *earlier;
      if (lane.index != index || function[lane.value].type != node.type) continue;
      latest_match = lane.value;
      meets_same |= lane.value == same;
    }
    if (!meets_same) same = index == 0 ? latest_match : 0;
    constants[index] = lane.value;
    is_constant &= lane.is_scalar() && globals.is_constant(lane.value);
  }
  return is_constant ? globals.declare(Op::ConstantComposite, node.type, Words(constants).first(count))
                     : same;
}

/// The same for a struct, an array or a matrix.
Id fold_construct(Function& function, const Node& construct) {
  Globals& globals = function.globals;
  if (construct.operands.empty() || construct.operands.size() != globals.shape(construct.type).parts)
    return 0;
  if (std::ranges::all_of(construct.operands, [&](Id part) { return globals.is_constant(part); }))
    return globals.declare(Op::ConstantComposite, construct.type, construct.operands);
  const Id source = function[construct[0]][0];
  for (Word index = 0; index < construct.operands.size(); ++index) {
    const Node& part = function[construct[index]];
    if (part.op != Op::CompositeExtract || part.operands.size() != 2 || part[0] != source ||
        part[1] != index || globals.is_pinned(part))
      return 0;
  }
  return source;
}

/// Leaves promotion only one chain to follow.
void join_chains(Function& function, Node& chain) {
  const Node& base = function[chain[0]];
  if (!is_access_chain(base.op) || storage_of(function, chain[0]) != spirv::StorageClass::Function ||
      base.operands.size() > max_trace_steps)
    return;
  std::vector<Word> operands(base.operands.begin(), base.operands.end());
  operands.insert(operands.end(), chain.operands.begin() + 1, chain.operands.end());
  function.rewrite(chain, Op::AccessChain, operands);
}

void fix_dynamic_index(Function& function, Node& node) {
  const Globals& globals = function.globals;
  const std::optional<spirv::Scalar> index = globals.scalar(node.operands.back());
  if (!index || index->bits >= globals.lanes(function[node[0]].type)) return;
  if (node.op == Op::VectorExtractDynamic) {
    function.rewrite(node, Op::CompositeExtract, std::array{node[0], word(index->bits)});
  } else {
    function.rewrite(node, Op::CompositeInsert, std::array{node[1], node[0], word(index->bits)});
  }
}

}  // namespace

Id fold_composites(Function& function, Id id, Node& node) {
  if (node.op == Op::VectorExtractDynamic || node.op == Op::VectorInsertDynamic)
    fix_dynamic_index(function, node);
  switch (node.op) {
    case Op::CompositeExtract:
      return fold_extract(function, node);
    case Op::CompositeConstruct:
    case Op::CompositeInsert:
    case Op::VectorShuffle:
      if (function.globals.lanes(node.type) != 0) return fold_vector(function, id, node);
      return node.op == Op::CompositeConstruct ? fold_construct(function, node) : 0;
    case Op::AccessChain:
    case Op::InBoundsAccessChain:
      if (node.operands.size() == 1) return node[0];
      join_chains(function, node);
      return 0;
    default:
      return 0;
  }
}

}  // namespace kiln::ssa
