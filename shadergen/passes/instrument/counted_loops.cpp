#include "shadergen/passes/instrument/counted_loops.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <ranges>
#include <utility>

namespace kiln::instrument {
namespace {

using namespace spirv;

/// Small enough that neither a float nor an integer of either sign can miscount within it.
constexpr double largest_count = 1 << 20;

std::optional<double> small_constant(const Index& index, Id id) {
  const Instruction constant = index.definition(id);
  const Instruction type = index.definition(constant[1]);
  if (constant.op() != Op::Constant || type[2] != 32) return std::nullopt;
  const double value = type.op() == Op::TypeFloat ? double{std::bit_cast<float>(constant[3])}
                                                  : static_cast<std::int32_t>(constant[3]);
  return std::abs(value) <= largest_count ? std::optional(value) : std::nullopt;
}

/// 1 if the comparison holds while its left side is below its right, -1 if above, and otherwise 0. An
/// unsigned counter that falls may wrap.
int direction_of(Op comparison) {
  constexpr std::array rising{Op::SLessThan,      Op::SLessThanEqual, Op::ULessThan,
                              Op::ULessThanEqual, Op::FOrdLessThan,   Op::FOrdLessThanEqual};
  constexpr std::array falling{Op::SGreaterThan, Op::SGreaterThanEqual, Op::FOrdGreaterThan,
                               Op::FOrdGreaterThanEqual};
  return static_cast<int>(std::ranges::count(rising, comparison) - std::ranges::count(falling, comparison));
}

bool holds(const Block& block, Instruction instruction) {
  return block.code.words.data() <= instruction.data() && instruction.data() <= block.terminator.data();
}

/// The stores to a variable of the function. Empty if anything but a load or a store uses it.
std::vector<Instruction> stores_to(const Index& index, const Function& function, Id variable) {
  std::vector<Instruction> stores;
  bool escapes = index.definition(variable).op() != Op::Variable ||
                 index.definition(variable).as<StorageClass>(3) != StorageClass::Function;
  for (const Instruction user : function.code) {
    index.for_each_id(user, [&](std::uint32_t at) {
      if (user[at] != variable || user.op() == Op::Load || user == index.definition(variable)) return;
      escapes |= user.op() != Op::Store || at != 1;
      stores.push_back(user);
    });
  }
  return escapes ? std::vector<Instruction>() : stores;
}

/// At least as many as `for (i = a; i < b; i += c)` makes, in the form that glslang gives it.
std::optional<double> iterations_of(const Index& index, const Loop& loop) {
  if (loop.header->terminator.op() != Op::Branch) return std::nullopt;
  const Block& test = *index.block(loop.header->terminator[1]);
  if (test.terminator.op() != Op::BranchConditional || test.terminator[3] != loop.merge->label)
    return std::nullopt;
  const Instruction comparison = index.definition(test.terminator[1]);
  const Instruction counter = index.definition(comparison[3]);
  const int direction = direction_of(comparison.op());
  if (direction == 0 || counter.op() != Op::Load || !holds(test, counter)) return std::nullopt;

  const std::vector<Instruction> stores = stores_to(index, *loop.function, counter[3]);
  if (stores.size() != 2 || !holds(*loop.latch, stores[1])) return std::nullopt;
  const bool always_starts_afresh = std::ranges::all_of(loop.function->blocks, [&](const Block& block) {
    return &block == loop.latch || !branches_to(index, block, loop.header->label) || holds(block, stores[0]);
  });
  const Instruction next = index.definition(stores[1][2]);
  const Instruction before = index.definition(next[3]);
  const bool adds = next.op() == Op::IAdd || next.op() == Op::FAdd;
  if (!always_starts_afresh || (!adds && next.op() != Op::ISub && next.op() != Op::FSub) ||
      before.op() != Op::Load || before[3] != counter[3] || !holds(*loop.latch, before)) {
    return std::nullopt;
  }

  const std::optional<double> first = small_constant(index, stores[0][2]);
  const std::optional<double> last = small_constant(index, comparison[4]);
  const std::optional<double> step = small_constant(index, next[4]);
  if (!first || !last || !step) return std::nullopt;
  // A float's step must not be lost in rounding, and a negative bound is a huge one to an unsigned
  // comparison.
  const double progress = direction * (adds ? *step : -*step);
  if (progress * largest_count <= std::max({std::abs(*first), std::abs(*last), 1.0}) ||
      (direction > 0 && *last < 0))
    return std::nullopt;
  return std::max(std::floor(direction * (*last - *first) / progress) + 2, 1.0);
}

class LoopCosts {
 public:
  LoopCosts(const Index& index, std::span<const Loop> loops, std::uint32_t most)
      : index_(index), loops_(loops), most_(most) {}

  /// In iterations. Inner loops come later in the list, and are settled first.
  double cost_of(const Function& function) {
    if (const auto known = costs_.find(function.id); known != costs_.end()) return known->second;
    std::map<Id, double> blocks;
    for (const Block& block : function.blocks) {
      for (const Instruction instruction : block.code) {
        if (instruction.op() == Op::FunctionCall)
          blocks[block.label] += cost_of(*index_.function(instruction[3]));
      }
    }
    for (const Loop& loop : std::views::reverse(loops_)) {
      if (loop.function != &function) continue;
      double body = 1;
      for (const Id label : loop.labels) body += std::exchange(blocks[label], 0);
      const std::optional<double> iterations = iterations_of(index_, loop);
      const bool is_short = iterations && *iterations * body <= most_;
      if (is_short) short_loops.insert(loop.header->label);
      blocks[loop.header->label] = is_short ? *iterations * body : body;
    }
    double sum = 0;
    for (const auto& [label, cost] : blocks) sum += cost;
    return costs_[function.id] = sum;
  }

  std::unordered_set<Id> short_loops;

 private:
  const Index& index_;
  std::span<const Loop> loops_;
  std::uint32_t most_;
  std::map<Id, double> costs_;
};

}  // namespace

std::unordered_set<Id> find_short_loops(const Index& index, std::span<const Loop> loops, std::uint32_t most) {
  LoopCosts costs(index, loops, most);
  for (const Loop& loop : loops) costs.cost_of(*loop.function);
  return std::move(costs.short_loops);
}

}  // namespace kiln::instrument
