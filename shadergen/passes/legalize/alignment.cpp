// An access through a buffer reference must state an alignment of at least its widest scalar. Vulkan demands
// that much of the address in any case, so stating it changes nothing.
#include <algorithm>
#include <bit>
#include <unordered_map>

#include "shadergen/passes/legalize/passes.hpp"

namespace kiln::passes {
namespace {

constexpr Rule alignment_too_small{codes::access_alignment,
                                   "VUID-StandaloneSpirv-PhysicalStorageBuffer64-06314",
                                   "state the alignment that the address must have"};
constexpr Rule alignment_missing{codes::access_alignment,
                                 "VUID-StandaloneSpirv-PhysicalStorageBuffer64-04708",
                                 "state the alignment that the address must have"};

constexpr Word aligned_bit = word(MemoryAccess::Aligned);

class AlignmentSettler {
 public:
  explicit AlignmentSettler(Legalizer& legalizer) : legalizer_(legalizer) {}

  void settle() {
    for (const Instruction model : legalizer_.module[Section::memory_model])
      has_references_ |= model.as<AddressingModel>(1) == AddressingModel::PhysicalStorageBuffer64;
    for (const Instruction access : legalizer_.module[Section::functions]) {
      switch (access.op()) {
        case Op::Load:
          settle_access(access, access[3], 4);
          break;
        case Op::Store:
          settle_access(access, access[1], 3);
          break;
        case Op::CopyMemory:
          settle_masks(access, {access[1], access[2]});
          break;
        case Op::CooperativeMatrixLoadKHR:
        case Op::CooperativeMatrixLoadNV:
          settle_masks(access, {access[3]});
          break;
        case Op::CooperativeMatrixStoreKHR:
        case Op::CooperativeMatrixStoreNV:
          settle_masks(access, {access[1]});
          break;
        default:
          break;
      }
    }
  }

 private:
  /// In bytes.
  Word widest_scalar(Id id) {
    const Instruction type = legalizer_.index().definition(id);
    if (type.op() == Op::TypeInt || type.op() == Op::TypeFloat)
      return std::bit_floor(std::max(type[2] / 8, 1U));
    if (type.op() == Op::TypePointer || type.op() == Op::TypeUntypedPointerKHR) return 8;
    if (const auto known = widest_.find(id); known != widest_.end()) return known->second;
    Word widest = 1;
    if (type.op() == Op::TypeStruct) {
      for (const Id member : type.words(2)) widest = std::max(widest, widest_scalar(member));
    } else if (const Id part = legalizer_.index().part_type(id, 0)) {
      widest = widest_scalar(part);
    }
    return widest_[id] = widest;
  }

  /// 0 for a pointer that is no buffer reference.
  Word least_alignment(Id pointer) {
    if (!has_references_ || legalizer_.index().storage_of(pointer) != StorageClass::PhysicalStorageBuffer)
      return 0;
    return widest_scalar(legalizer_.index().pointee_of(pointer));
  }

  /// Of a mask's parameters, the alignment comes first.
  void settle_mask(Instruction access, std::uint32_t mask_at, Word least) {
    if ((access[mask_at] & aligned_bit) == 0) return;
    const Word stated = access[mask_at + 1];
    const Word legal = std::max({stated & -stated, least, 1U});
    if (legal == stated) return;
    legalizer_.report(alignment_too_small, access,
                      "{0} is Aligned {1}, and needs a power of two of at least {2}", stated,
                      std::max(least, 1U));
    legalizer_.edit().set_word(access, mask_at + 1, legal);
  }

  void settle_access(Instruction access, Id pointer, std::uint32_t mask_at) {
    const Word least = least_alignment(pointer);
    if (least == 0 || (access[mask_at] & aligned_bit) != 0) return settle_mask(access, mask_at, least);
    if (access.size() + 2 > max_instruction_words) return;
    legalizer_.report(alignment_missing, access, "{0} goes through a buffer reference, and is not Aligned");
    legalizer_.edit().replace(access).emit(access.op(), access.words(1).first(mask_at - 1),
                                           access[mask_at] | aligned_bit, least, access.words(mask_at + 1));
  }

  void settle_masks(Instruction access, std::initializer_list<Id> pointers) {
    Word least = 0;
    for (const Id pointer : pointers) least = std::max(least, least_alignment(pointer));
    OperandReader reader(access);
    while (const std::optional<Operand> operand = reader.next()) {
      if (operand->kind == OperandKind::MemoryAccess) settle_mask(access, operand->at, least);
    }
  }

  Legalizer& legalizer_;
  bool has_references_ = false;
  std::unordered_map<Id, Word> widest_;
};

}  // namespace

void settle_alignments(Legalizer& legalizer) { AlignmentSettler(legalizer).settle(); }

}  // namespace kiln::passes
