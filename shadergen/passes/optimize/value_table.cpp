#include "shadergen/passes/optimize/value_table.hpp"

#include <algorithm>
#include <bit>

namespace kiln::ssa {
namespace {

bool commutes(Op op) {
  return op == Op::IAdd || op == Op::IMul || op == Op::FAdd || op == Op::FMul || op == Op::LogicalAnd ||
         op == Op::LogicalOr || op == Op::IEqual || op == Op::INotEqual || op == Op::BitwiseAnd ||
         op == Op::BitwiseOr || op == Op::BitwiseXor;
}

std::uint64_t value_hash(const Node& node) {
  if (!commutes(node.op)) return hash_of(node.op, node.type ^ node.decorations << 20, node.operands);
  return hash_of(node.op, node.type, std::array{std::min(node[0], node[1]), std::max(node[0], node[1])});
}

bool are_equal(const Node& a, const Node& b) {
  if (a.op != b.op || a.type != b.type || a.decorations != b.decorations) return false;
  return std::ranges::equal(a.operands, b.operands) || (commutes(a.op) && a[0] == b[1] && a[1] == b[0]);
}

}  // namespace

ValueTable::ValueTable(const Function& function)
    : function_(function), slots_(std::bit_ceil(2 * function.size())) {}

Id ValueTable::find_or_add(Id id, Label label, Effect effect) {
  const Node& node = function_[id];
  const std::size_t mask = slots_.size() - 1;
  std::size_t at = value_hash(node) & mask;
  while (slots_[at].id != 0 && !are_equal(function_[slots_[at].id], node)) at = (at + 1) & mask;
  Slot& slot = slots_[at];
  if (slot.id != 0) {
    const Block& earlier = function_.blocks[slot.label];
    bool serves = earlier.dominates(function_.blocks[label]);
    // A phi's value depends on the way into its block, and OpImage is best left beside its use.
    if (node.op == Op::Phi || node.op == Op::Image) serves = slot.label == label;
    // Invocations that have parted inside a construct meet again after it.
    const Label around = earlier.is_loop_header() ? slot.label : earlier.construct;
    if (effect == Effect::reads_neighbours && around != no_label)
      serves &= label < function_.blocks[around].merge;
    if (serves) return slot.id;
  }
  // The earlier one's part of the dominator tree has been left behind.
  slot = {id, label};
  return 0;
}

Id MemoryContents::unshared_variable(Id pointer) const {
  using spirv::StorageClass;
  const StorageClass storage = storage_of(function_, pointer);
  const bool is_unshared = storage == StorageClass::Function || storage == StorageClass::Private ||
                           storage == StorageClass::Output;
  return is_unshared ? variable_of(function_, pointer) : 0;
}

Id MemoryContents::load(Id id, const Node& node) {
  const Id variable = unshared_variable(node[0]);
  const std::uint32_t changed_at = variable != 0 ? std::max(forgotten_at_, written_at_[variable]) : clock_;
  Known& known = known_[node[0]];
  // An earlier load may have been allowed less precision.
  const Node& value = function_[known.value];
  if (known.since >= changed_at && (value.op != Op::Load || value.decorations == node.decorations))
    return known.value;
  known = {id, clock_};
  return 0;
}

void MemoryContents::store(const Node& node) {
  const Id variable = unshared_variable(node[0]);
  if (variable == 0 || !is_ordinary_access(node)) return forget();
  written_at_[variable] = ++clock_;
  if (!function_.globals.is_pinned(function_[node[1]])) known_[node[0]] = {node[1], clock_};
}

}  // namespace kiln::ssa
