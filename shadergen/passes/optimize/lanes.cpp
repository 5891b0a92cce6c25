#include "shadergen/passes/optimize/lanes.hpp"

#include <algorithm>

#include "shadergen/passes/optimize/effects.hpp"

namespace kiln::ssa {
namespace {

LaneMask lane_bit(Word index) { return index < 4 ? static_cast<LaneMask>(1U << index) : 0; }

std::optional<Lane> shuffled_lane(const Function& function, const Node& shuffle, Word index) {
  const Word choice = shuffle[2 + index];
  const std::uint32_t first = lanes_of(function, shuffle[0]);
  if (choice < first) return Lane{shuffle[0], choice};
  if (first != 0 && choice - first < lanes_of(function, shuffle[1])) return Lane{shuffle[1], choice - first};
  return std::nullopt;
}

std::optional<Lane> constructed_lane(const Function& function, const Node& construct, Word index) {
  for (const Id part : construct.operands) {
    const std::uint32_t count = lanes_of(function, part);
    if (count == 0 && index == 0) return Lane{part};
    if (index < count) return Lane{part, index};
    index -= std::max(count, 1U);
  }
  return std::nullopt;
}

LaneMask read_by_shuffle(const Function& function, const Node& shuffle, std::size_t at, LaneMask live) {
  const std::uint32_t first = lanes_of(function, shuffle[0]);
  if (first == 0 || lanes_of(function, shuffle[1]) == 0) return all_lanes;
  LaneMask read = 0;
  for (Word index = 0; index < function.globals.lanes(shuffle.type); ++index) {
    const Word choice = shuffle[2 + index];
    if ((live & lane_bit(index)) != 0 && (choice < first) == (at == 0))
      read |= lane_bit(at == 0 ? choice : choice - first);
  }
  return read;
}

LaneMask read_by_construct(const Function& function, const Node& construct, std::size_t at, LaneMask live) {
  unsigned rest = live;
  for (const Id part : construct.operands.first(std::min<std::size_t>(at, 4)))
    rest >>= std::max(lanes_of(function, part), 1U);
  const std::uint32_t count = lanes_of(function, construct[at]);
  if (count == 0) return (rest & 1) != 0 ? all_lanes : 0;
  return static_cast<LaneMask>(rest & ((1U << count) - 1));
}

}  // namespace

std::optional<Lane> step_back(const Function& function, Lane lane) {
  Globals& globals = function.globals;
  const Node& node = function[lane.value];
  if (globals.is_constant(lane.value)) {
    const Id part = lane.is_scalar() ? 0 : globals.constant_part(lane.value, lane.index);
    return part != 0 ? std::optional(Lane{part}) : std::nullopt;
  }
  if (globals.is_pinned(node)) return std::nullopt;
  if (lane.is_scalar()) {
    const bool is_component = node.op == Op::CompositeExtract && node[1] < lanes_of(function, node[0]);
    return is_component ? std::optional(Lane{node[0], node[1]}) : std::nullopt;
  }
  if (node.op == Op::CompositeInsert)
    return node[2] == lane.index ? Lane{node[0]} : Lane{node[1], lane.index};
  if (node.op == Op::VectorShuffle) return shuffled_lane(function, node, lane.index);
  return node.op == Op::CompositeConstruct ? constructed_lane(function, node, lane.index) : std::nullopt;
}

LaneMask lanes_read(const Function& function, const Node& node, std::size_t at, LaneMask live) {
  const Globals& globals = function.globals;
  if (globals.is_pinned(node)) return all_lanes;
  if (node.op == Op::CompositeExtract)
    return lanes_of(function, node[0]) != 0 ? lane_bit(node[1]) : all_lanes;
  const std::uint32_t count = globals.lanes(node.type);
  if (count == 0) return all_lanes;
  if (node.op == Op::VectorShuffle) return read_by_shuffle(function, node, at, live);
  if (node.op == Op::CompositeConstruct) return read_by_construct(function, node, at, live);
  if (node.op == Op::CompositeInsert) {
    if (at == 0) return (live & lane_bit(node[2])) != 0 ? all_lanes : 0;
    return static_cast<LaneMask>(live & ~lane_bit(node[2]));
  }
  const bool keeps_lanes = node.op == Op::Phi || is_componentwise(globals, node);
  return keeps_lanes && lanes_of(function, node[at]) == count ? live : all_lanes;
}

LocalMap<LaneMask> find_live_lanes(const Function& function) {
  LocalMap<LaneMask> live(function);
  std::vector<Id> pending;
  function.for_each_node([&](Id id, const Node& node) {
    if (effect_of(function, node) != Effect::side_effect) return;
    live[id] = all_lanes;
    pending.push_back(id);
  });
  // A mask only grows, so a node comes up at most four times.
  while (!pending.empty()) {
    const Node& node = function[pending.back()];
    const LaneMask own = live[pending.back()];
    pending.pop_back();
    for (std::size_t at = 0; at < node.operands.size(); ++at) {
      const Id operand = node[at];
      if (node.is_literal(at) || !is_local(operand) || live[operand] == all_lanes) continue;
      const std::uint32_t count = lanes_of(function, operand);
      const unsigned whole = count != 0 ? (1U << count) - 1 : all_lanes;
      const auto read = static_cast<LaneMask>(lanes_read(function, node, at, own) & whole);
      if ((read & ~live[operand]) == 0) continue;
      live[operand] |= read;
      pending.push_back(operand);
    }
  }
  return live;
}

}  // namespace kiln::ssa
