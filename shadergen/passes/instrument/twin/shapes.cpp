#include "shadergen/passes/instrument/twin/shapes.hpp"

#include <algorithm>
#include <unordered_set>

#include "shadergen/passes/instrument/twin/constant_uses.hpp"

namespace kiln::instrument {

using namespace spirv;

std::uint32_t Shapes::count_scalars(Instruction type) {
  constexpr std::uint32_t most_in_a_struct = 1024;
  switch (type.op()) {
    case Op::TypeVector:
    case Op::TypeMatrix:
      return type[3] <= max_numbers_in_a_constant ? type[3] * width(type[2]) : 0;
    case Op::TypeArray: {
      const std::uint64_t count =
          std::uint64_t{word(index_.constant_value(type[3]).value_or(0))} * width(type[2]);
      return count <= max_numbers_in_a_constant ? word(count) : 0;
    }
    case Op::TypeStruct: {
      std::uint32_t count = 0;
      for (const Id member : type.words(2)) count += width(member);
      return count <= most_in_a_struct ? count : 0;
    }
    default:
      return 0;
  }
}

std::uint32_t Shapes::width(Id type) {
  if (widths_[type] == 0) widths_[type] = count_scalars(index_.definition(type)) + 1;
  return std::max(widths_[type] - 1, 1U);
}

Shapes::Part Shapes::part(Id type, Words indices) {
  Part found{.width = width(type)};
  for (const Word position : indices) {
    const Instruction composite = index_.definition(type);
    const Id part_type = index_.part_type(type, position);
    const std::uint32_t part_width = width(part_type);
    std::uint64_t offset = std::uint64_t{position} * part_width;
    if (composite.op() == Op::TypeStruct && part_type != 0) {
      offset = 0;
      for (const Id member : composite.words(2).first(position)) offset += width(member);
    }
    if (offset + part_width >= widths_[type]) return {found.first, found.width, false};
    found = {found.first + word(offset), part_width};
    type = part_type;
  }
  return found;
}

bool Shapes::holds_position(Id variable) const {
  bool holds = false;
  for (const Id target : {variable, index_.without_arrays(index_.pointee_of(variable))}) {
    index_.for_each_annotation(target, [&](const Annotation& annotation) {
      holds |= annotation.decoration == Decoration::BuiltIn &&
               annotation.parameters.front() == word(BuiltIn::Position);
    });
  }
  return holds;
}

/// A reverse post-order, in which a header's merge and continue blocks count as its first successors.
const std::vector<const Block*>& Shapes::structured_order(const Function& function) {
  const auto [known, is_new] = orders_.try_emplace(function.id);
  std::vector<const Block*>& order = known->second;
  if (!is_new || function.blocks.empty()) return order;

  std::unordered_set<const Block*> seen;
  std::vector<std::pair<const Block*, bool>> waiting{{&function.blocks.front(), false}};
  while (!waiting.empty()) {
    const auto [block, is_finished] = waiting.back();
    waiting.pop_back();
    if (is_finished) order.push_back(block);
    if (block == nullptr || !seen.insert(block).second) continue;
    waiting.emplace_back(block, true);
    const auto follow = [&](Id label) { waiting.emplace_back(index_.block(label), false); };
    index_.for_each_successor(block->terminator, follow);
    if (block->merge.op() == Op::LoopMerge) follow(block->merge[2]);
    if (block->merge) follow(block->merge[1]);
  }
  std::ranges::reverse(order);
  return order;
}

}  // namespace kiln::instrument
