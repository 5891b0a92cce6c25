#include "shadergen/passes/instrument/shared_memory.hpp"

#include <algorithm>

#include "shadergen/passes/reflect/constants.hpp"

namespace kiln::instrument {
namespace {

using namespace spirv;

/// By std430's rules, which are the most that Vulkan lets a driver use.
struct Footprint {
  std::uint64_t alignment = 1;
  std::uint64_t bytes = 0;

  void align() { bytes = (bytes + alignment - 1) / alignment * alignment; }
  void add(const Footprint& part) {
    alignment = std::max(alignment, part.alignment);
    align();
    bytes += part.bytes;
  }
};

Footprint footprint_of(const Index& index, const reflection::Constants& constants, Id type) {
  constexpr std::uint64_t too_many = UINT32_MAX;
  const Instruction definition = index.definition(type);
  const Op op = definition.op();
  if (op == Op::TypeBool) return {4, 4};
  if (op == Op::TypeInt || op == Op::TypeFloat) return {definition[2] / 8, definition[2] / 8};
  if (op == Op::TypeStruct) {
    Footprint whole;
    for (const Id member : definition.words(2)) whole.add(footprint_of(index, constants, member));
    whole.align();
    return whole;
  }
  if (op != Op::TypeVector && op != Op::TypeMatrix && op != Op::TypeArray) return {8, 8};

  const Footprint part = footprint_of(index, constants, definition[2]);
  if (op == Op::TypeVector) {
    const std::uint64_t padded = part.bytes * (definition[3] == 3 ? 4 : definition[3]);
    return {padded, padded};
  }
  const std::uint64_t count =
      op == Op::TypeMatrix
          ? definition[3]
          : constants.scalar(definition[3]).value_or(reflection::ScalarConstant{too_many}).bits;
  return {part.alignment, std::min(part.bytes, too_many) * std::min(count, too_many)};
}

bool is_shared_float(const Index& index, Id pointer) {
  const Instruction type = index.definition(index.type_of(pointer));
  return type.op() == Op::TypePointer && type.as<StorageClass>(2) == StorageClass::Workgroup &&
         index.scalar_of(type[3]).op() == Op::TypeFloat;
}

/// As an atomic or a cooperative matrix's store does.
bool changes_shared_floats_unseen(const Index& index, Instruction instruction) {
  const OpInfo* info = find_op(instruction.op());
  if (info == nullptr) return false;
  const bool may_write = info->op_class == OpClass::Atomic ||
                         instruction.op() == Op::CooperativeMatrixStoreKHR ||
                         instruction.op() == Op::CooperativeMatrixStoreNV;
  return may_write && is_shared_float(index, instruction[info->first_operand()]);
}

}  // namespace

bool shared_memory_fits(const Index& index, std::span<const SpecValue> values, std::uint32_t limit) {
  const reflection::Constants constants(index, values);
  Footprint all;
  for (const Instruction global : index.module()[Section::globals]) {
    if (global.op() != Op::Variable || global.as<StorageClass>(3) != StorageClass::Workgroup) continue;
    const Id type = index.pointee_of(global[2]);
    // Such blocks all share the same bytes.
    if (index.has_decoration(type, Decoration::Block)) return false;
    all.add(footprint_of(index, constants, type));
    if (all.bytes > limit) return false;
  }
  return true;
}

bool can_mirror_shared_memory(const Index& index, std::span<const SpecValue> values, std::uint32_t limit) {
  if (!shared_memory_fits(index, values, limit / 2)) return false;
  for (const Instruction instruction : index.module()[Section::functions]) {
    if (changes_shared_floats_unseen(index, instruction)) return false;
  }
  return true;
}

}  // namespace kiln::instrument
