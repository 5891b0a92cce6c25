// Memory semantics must name both an order and the storage classes that it applies to, or neither.
#include "shadergen/passes/legalize/passes.hpp"

namespace kiln::passes {
namespace {

constexpr Rule semantics_invalid{codes::memory_semantics,
                                 "VUID-StandaloneSpirv-MemorySemantics-10865 to 10879",
                                 "give it the legal semantics that order as much"};

constexpr Word bits_of(auto... semantics) { return (word(semantics) | ...); }

using Bit = MemorySemantics;
constexpr Word both_orders = bits_of(Bit::AcquireRelease, Bit::SequentiallyConsistent);
constexpr Word order_bits = both_orders | bits_of(Bit::Acquire, Bit::Release);
/// Vulkan ignores the other storage classes.
constexpr Word class_bits =
    bits_of(Bit::UniformMemory, Bit::WorkgroupMemory, Bit::ImageMemory, Bit::OutputMemory);

/// What a semantics operand asks for. Vulkan takes SequentiallyConsistent as AcquireRelease.
struct Ordering {
  explicit Ordering(Word bits)
      : acquires((bits & (both_orders | word(Bit::Acquire))) != 0),
        releases((bits & (both_orders | word(Bit::Release))) != 0),
        flags(bits & ~order_bits) {}

  [[nodiscard]] bool is_relaxed() const { return !acquires && !releases; }
  [[nodiscard]] bool names_a_class() const { return (flags & class_bits) != 0; }

  /// Without the parts that have no effect.
  [[nodiscard]] Word legal_bits() const {
    if (is_relaxed() != !names_a_class()) return flags & word(Bit::Volatile);
    Word bits = flags;
    if (!acquires) bits &= ~word(Bit::MakeVisible);
    if (!releases) bits &= ~word(Bit::MakeAvailable);
    if (is_relaxed()) return bits;
    return bits | word(!releases ? Bit::Acquire : !acquires ? Bit::Release : Bit::AcquireRelease);
  }

  bool acquires;
  bool releases;
  Word flags;
};

Word class_bit_of(StorageClass storage) {
  if (storage == StorageClass::Image) return word(Bit::ImageMemory);
  const bool is_shared =
      storage == StorageClass::Workgroup || storage == StorageClass::TaskPayloadWorkgroupEXT;
  return word(is_shared ? Bit::WorkgroupMemory : Bit::UniformMemory);
}

/// An operand that is a plain constant. The validator refuses the others.
struct SemanticsOperand {
  SemanticsOperand(const Index& index, Instruction instruction, std::uint32_t position)
      : user(instruction), at(position), value(index.constant_value(user[at])) {}

  [[nodiscard]] Word bits() const { return word(value.value_or(0)); }

  Instruction user;
  std::uint32_t at;
  std::optional<std::uint64_t> value;
};

bool is_within_invocation(const Index& index, Id scope) {
  return index.constant_value(scope) == word(Scope::Invocation);
}

void set_semantics(Legalizer& legalizer, const SemanticsOperand& operand, Word bits) {
  if (!operand.value || operand.bits() == bits) return;
  legalizer.report(semantics_invalid, operand.user,
                   "{0} has the memory semantics {1:#x}, which Vulkan takes only as {2:#x}", operand.bits(),
                   bits);
  legalizer.edit().set_word(operand.user, operand.at, legalizer.edit().uint_constant(bits));
}

void settle_barrier(Legalizer& legalizer, Instruction barrier) {
  const SemanticsOperand operand(legalizer.index(), barrier, barrier.size() - 1);
  Ordering ordering(operand.bits() & ~word(Bit::Volatile));
  // Whoever names memory in a barrier means to order it, and ordering more changes no result.
  if (ordering.is_relaxed()) ordering.acquires = ordering.releases = ordering.names_a_class();
  const Word bits = is_within_invocation(legalizer.index(), barrier[operand.at - 1]) && !ordering.is_relaxed()
                        ? 0
                        : ordering.legal_bits();
  if (barrier.op() == Op::ControlBarrier || !operand.value || !Ordering(bits).is_relaxed())
    return set_semantics(legalizer, operand, bits);
  legalizer.report(semantics_invalid, barrier, "{0} has the memory semantics {1:#x}, which order nothing",
                   operand.bits());
  legalizer.edit().remove(barrier);
}

/// `pointer_at` is followed by the scope.
Ordering atomic_ordering(const Index& index, const SemanticsOperand& operand, std::uint32_t pointer_at) {
  const Instruction atomic = operand.user;
  const bool is_failed_exchange = operand.at == pointer_at + 3;
  Ordering ordering(operand.bits());
  if (atomic.op() == Op::AtomicStore) ordering.acquires = false;
  if (atomic.op() == Op::AtomicLoad || is_failed_exchange) ordering.releases = false;
  if (is_within_invocation(index, atomic[pointer_at + 1])) ordering.acquires = ordering.releases = false;
  // Drivers apply such an order to the atomic's own storage class.
  if (!ordering.is_relaxed() && !ordering.names_a_class())
    ordering.flags |= class_bit_of(index.storage_of(atomic[pointer_at]));
  return Ordering(ordering.legal_bits());
}

void settle_atomic(Legalizer& legalizer, Instruction atomic, std::uint32_t pointer_at) {
  const Index& index = legalizer.index();
  const SemanticsOperand operand(index, atomic, pointer_at + 2);
  Ordering ordering = atomic_ordering(index, operand, pointer_at);
  if (atomic.op() == Op::AtomicCompareExchange) {
    // An exchange that succeeds must order all that one which fails does.
    const SemanticsOperand unequal(index, atomic, pointer_at + 3);
    const Ordering failed = atomic_ordering(index, unequal, pointer_at);
    ordering.acquires |=
        failed.acquires && (!ordering.releases || (failed.flags & word(Bit::MakeVisible)) != 0);
    ordering.flags |= failed.flags & (class_bits | bits_of(Bit::MakeVisible, Bit::Volatile));
    set_semantics(legalizer, unequal, failed.legal_bits() | (ordering.flags & word(Bit::Volatile)));
  }
  set_semantics(legalizer, operand, ordering.legal_bits());
}

}  // namespace

void settle_memory_semantics(Legalizer& legalizer) {
  for (const Instruction instruction : legalizer.module[Section::functions]) {
    const Op op = instruction.op();
    if (op == Op::ControlBarrier || op == Op::MemoryBarrier) {
      settle_barrier(legalizer, instruction);
    } else if (const OpInfo* info = find_op(op); info != nullptr && info->op_class == OpClass::Atomic) {
      settle_atomic(legalizer, instruction, info->first_operand());
    }
  }
}

}  // namespace kiln::passes
