// For each instruction that builds a vector, finds where its live components come from, and weighs a single
// shuffle or construct against the words of all the instructions that it would make dead.
#include <algorithm>
#include <utility>

#include "shadergen/passes/optimize/lanes.hpp"
#include "shadergen/passes/optimize/passes.hpp"

namespace kiln::ssa {
namespace {

int words_of(const Node& node) { return 3 + static_cast<int>(node.operands.size()); }

/// One component of the vector, in the forms in which it is at hand.
struct Component {
  bool is_live = false;
  Id scalar = 0;
  /// Its value is 0 if no vector has the component.
  Lane in_vector;
  /// `scalar` is an extract that nothing else needs.
  bool owns_extract = false;
};

struct Makeup {
  std::vector<Component> components;
  /// The instructions on the way that nothing else needs.
  std::vector<Id> owned;
};

struct Rebuild {
  /// OpCopyObject if the one operand is the vector already.
  Op op = Op::Nop;
  std::vector<Word> operands{};
  /// In words.
  int saving = 0;
};

class VectorCombiner {
 public:
  explicit VectorCombiner(Function& function)
      : function_(function), globals_(function.globals), live_(find_live_lanes(function)), uses_(function) {
    function.for_each_node([&](Id id, const Node& node) {
      if (live_.get(id) != 0) count_uses(node);
    });
  }

  bool combine() {
    bool changed = false;
    for (const Block& block : function_.blocks) {
      for (const Id id : block.code) {
        Node& node = function_[id];
        node.for_each_id([&](Id& operand) { operand = function_.resolve(operand); });
        if (builds_vector(node.op) && globals_.lanes(node.type) != 0 && live_.get(id) != 0 &&
            !globals_.is_pinned(node))
          changed |= improve(id, node);
      }
    }
    if (changed) function_.commit();
    return changed;
  }

 private:
  void count_uses(const Node& node) {
    for (std::size_t at = 0; at < node.operands.size(); ++at) {
      // A repeat within one vector's makings, as in a splat, dies with the first.
      const bool repeats = builds_vector(node.op) && at > 0 && node[at] == node[at - 1];
      if (!node.is_literal(at) && is_local(node[at]) && !repeats) ++uses_[node[at]];
    }
  }

  /// The counts only steer choices, so they need not be exact.
  void release(const Node& dead) {
    for (std::vector<Node> pending{dead}; !pending.empty();) {
      const Node node = pending.back();
      pending.pop_back();
      Id previous = 0;
      node.for_each_id([&](Id operand) {
        if (!is_local(operand) || std::exchange(previous, operand) == operand || --uses_[operand] != 0)
          return;
        const Node& source = function_[operand];
        if (builds_vector(source.op) || source.op == Op::CompositeExtract) pending.push_back(source);
      });
    }
  }

  /// Goes through instructions that others need too only if `is_deep`.
  Component trace(Lane lane, bool is_deep, std::vector<Id>& owned) {
    Component component;
    component.is_live = true;
    bool is_owned = true;
    for (int step = 0; step < max_trace_steps; ++step) {
      const bool is_constant = globals_.is_constant(lane.value);
      is_owned &= step == 0 || uses_.get(lane.value) == 1;
      if (!is_owned && !is_deep && !lane.is_scalar() && !is_constant) break;
      const std::optional<Lane> earlier = step_back(function_, lane);
      if (!earlier) break;
      if (lane.is_scalar()) {
        component.owns_extract = is_owned;
      } else if (is_owned && std::ranges::find(owned, lane.value) == owned.end()) {
        owned.push_back(lane.value);
      }
      lane = *earlier;
      if (!lane.is_scalar()) {
        component.in_vector = lane;
      } else {
        component = {true, lane.value, is_constant ? component.in_vector : Lane{}};
      }
    }
    return component;
  }

  /// The vector that has the components from `first` on, in order and with no others, or 0.
  [[nodiscard]] Id run_at(std::span<const Component> components, std::size_t first) const {
    const auto rest = components.subspan(first);
    const auto leader = std::ranges::find(rest, true, &Component::is_live);
    const Id vector = leader != rest.end() ? leader->in_vector.value : 0;
    const std::uint32_t count = lanes_of(function_, vector);
    if (count == 0 || count > rest.size() || leader - rest.begin() >= count) return 0;
    for (Word index = 0; index < count; ++index) {
      const Lane lane = rest[index].in_vector;
      if (rest[index].is_live && (lane.value != vector || lane.index != index)) return 0;
    }
    return vector;
  }

  static int extract_words(std::span<const Component> components) {
    return 5 * static_cast<int>(std::ranges::count(components, true, &Component::owns_extract));
  }

  Rebuild as_construct(Id type, std::span<const Component> components) {
    Rebuild plan{.op = Op::CompositeConstruct};
    for (std::size_t at = 0; at < components.size();) {
      const Component& component = components[at];
      if (const Id vector = run_at(components, at)) {
        plan.operands.push_back(vector);
        plan.saving += extract_words(components.subspan(at, lanes_of(function_, vector)));
        at += lanes_of(function_, vector);
        continue;
      }
      const bool is_undefined = function_[component.in_vector.value].op == Op::Undef;
      if (component.is_live && component.scalar == 0 && !is_undefined) return {};
      plan.operands.push_back(component.scalar != 0 ? component.scalar
                                                    : globals_.undefined(globals_.part_type(type, 0)));
      ++at;
    }
    if (plan.operands.size() > 1) {
      plan.saving -= 3 + static_cast<int>(plan.operands.size());
      return plan;
    }
    plan.op = function_[plan.operands[0]].type == type ? Op::CopyObject : Op::Nop;
    return plan;
  }

  Rebuild as_constant(Id type, std::span<const Component> components) {
    const Id any = std::ranges::find(components, true, &Component::is_live)->scalar;
    std::vector<Id> parts;
    for (const Component& component : components) {
      parts.push_back(component.is_live ? component.scalar : any);
      if (!globals_.is_constant(parts.back())) return {};
    }
    return {Op::CopyObject, {globals_.declare(Op::ConstantComposite, type, parts)}};
  }

  [[nodiscard]] Rebuild as_shuffle(std::span<const Component> components) const {
    Rebuild plan{
        Op::VectorShuffle, {0, 0}, extract_words(components) - 5 - static_cast<int>(components.size())};
    for (const Component& component : components) {
      const Id vector = component.in_vector.value;
      if (!component.is_live) {
        plan.operands.push_back(0);
        continue;
      }
      const std::size_t side = plan.operands[0] == 0 || plan.operands[0] == vector ? 0 : 1;
      if (vector == 0 || (plan.operands[side] != 0 && plan.operands[side] != vector)) return {};
      plan.operands[side] = vector;
      plan.operands.push_back(component.in_vector.index +
                              (side == 0 ? 0 : lanes_of(function_, plan.operands[0])));
    }
    if (plan.operands[1] == 0) plan.operands[1] = plan.operands[0];
    return plan;
  }

  void consider(Id id, Id type, bool is_deep, Rebuild& best) {
    makeup_.components.assign(globals_.lanes(type), {});
    makeup_.owned.clear();
    for (Word index = 0; index < makeup_.components.size(); ++index) {
      if ((live_.get(id) >> index & 1) != 0)
        makeup_.components[index] = trace({id, index}, is_deep, makeup_.owned);
    }
    int freed = 0;
    for (const Id owned : makeup_.owned) freed += words_of(function_[owned]);
    for (const Rebuild& plan : {as_constant(type, makeup_.components), as_construct(type, makeup_.components),
                                as_shuffle(makeup_.components)}) {
      if (plan.op == Op::Nop || plan.saving + freed <= best.saving) continue;
      best = plan;
      best.saving += freed;
    }
  }

  bool improve(Id id, Node& node) {
    Rebuild best;
    consider(id, node.type, false, best);
    consider(id, node.type, true, best);
    if (best.op == Op::Nop) return false;
    const Node before = node;
    if (best.op == Op::CopyObject) {
      if (is_local(best.operands[0])) uses_[best.operands[0]] += uses_.get(id);
      function_.replace(id, best.operands[0]);
    } else {
      function_.rewrite(node, best.op, best.operands);
      count_uses(node);
    }
    release(before);
    return true;
  }

  Function& function_;
  Globals& globals_;
  const LocalMap<LaneMask> live_;
  LocalMap<int> uses_;
  Makeup makeup_;
};

}  // namespace

bool combine_vectors(Function& function) { return VectorCombiner(function).combine(); }

}  // namespace kiln::ssa
