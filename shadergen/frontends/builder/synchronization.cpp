// Operations among invocations: atomics, barriers and subgroups.
#include <bit>

#include "shadergen/frontends/builder/codegen.hpp"

namespace kiln::emit {
namespace {

using spirv::GroupOperation;
using spirv::MemorySemantics;
using spirv::Scope;
using spirv::word;

/// Nop if there is none.
Spv opcode_for(const Opcodes& opcodes, Type type) {
  return is_scalar_or_vector(type) ? static_cast<Spv>(opcodes.pick(type.scalar).number) : Spv::Nop;
}

constexpr Opcodes atomic_opcodes[] = {
    {Spv::AtomicLoad, Spv::AtomicLoad, Spv::AtomicLoad},
    {Spv::AtomicStore, Spv::AtomicStore, Spv::AtomicStore},
    {Spv::AtomicExchange, Spv::AtomicExchange, Spv::AtomicExchange},
    {Spv::Nop, Spv::AtomicCompareExchange, Spv::AtomicCompareExchange},
    {Spv::AtomicFAddEXT, Spv::AtomicIAdd, Spv::AtomicIAdd},
    {Spv::AtomicFMinEXT, Spv::AtomicSMin, Spv::AtomicUMin},
    {Spv::AtomicFMaxEXT, Spv::AtomicSMax, Spv::AtomicUMax},
    {Spv::Nop, Spv::AtomicAnd, Spv::AtomicAnd},
    {Spv::Nop, Spv::AtomicOr, Spv::AtomicOr},
    {Spv::Nop, Spv::AtomicXor, Spv::AtomicXor},
};

constexpr Opcodes fold_opcodes[] = {
    {Spv::GroupNonUniformFAdd, Spv::GroupNonUniformIAdd, Spv::GroupNonUniformIAdd},
    {Spv::GroupNonUniformFMul, Spv::GroupNonUniformIMul, Spv::GroupNonUniformIMul},
    {Spv::GroupNonUniformFMin, Spv::GroupNonUniformSMin, Spv::GroupNonUniformUMin},
    {Spv::GroupNonUniformFMax, Spv::GroupNonUniformSMax, Spv::GroupNonUniformUMax},
    {Spv::Nop, Spv::GroupNonUniformBitwiseAnd, Spv::GroupNonUniformBitwiseAnd,
     Spv::GroupNonUniformLogicalAnd},
    {Spv::Nop, Spv::GroupNonUniformBitwiseOr, Spv::GroupNonUniformBitwiseOr, Spv::GroupNonUniformLogicalOr},
    {Spv::Nop, Spv::GroupNonUniformBitwiseXor, Spv::GroupNonUniformBitwiseXor,
     Spv::GroupNonUniformLogicalXor},
};

/// Returns the id of the subgroup scope.
Id subgroup_scope(Codegen& c) {
  if (c.module.version < Version{1, 3}) {
    refuse(codes::builder_feature, "a subgroup operation needs Vulkan 1.1 and SPIR-V 1.3");
  }
  return c.declare.u32(Scope::Subgroup);
}

}  // namespace

Value Emitter::atomic(Atomic op, Place place, Operand value, Operand expected) {
  return codegen_->run([&](Codegen& c) {
    using enum StorageClass;
    const PlaceRecord record = c.place(place);
    const Type type = record.type;
    const Spv opcode = opcode_for(entry_for(atomic_opcodes, op), type);
    if (opcode == Spv::Nop || type.rows != 1 || bits_of(type.scalar) < 32) {
      refuse(codes::builder_type, "this atomic operation cannot work on {}", c.name(type));
    }
    c.touch(record, op != Atomic::store, op != Atomic::load);
    const Root& root = c.roots[record.root];
    const StorageClass storage = root.storage;
    const bool in_buffer = root.block != 0 && c.blocks[root.block].kind == DescriptorType::storage_buffer;
    if (!in_buffer && storage != Workgroup && storage != Image && storage != PhysicalStorageBuffer) {
      refuse(codes::builder_access, "'{}' is not in memory that invocations write together", root.name);
    }
    if ((op == Atomic::load && value) || (op != Atomic::compare_exchange && expected)) {
      refuse(codes::builder_type, "this atomic operation was given an operand too many");
    }

    const Id scope = c.declare.u32(storage == Workgroup ? Scope::Workgroup : Scope::Device);
    const Id relaxed = c.declare.u32(MemorySemantics::Relaxed);
    const Id pointer = c.pointer_to(record);
    if (op == Atomic::load) return c.publish(c.compute(opcode, type, pointer, scope, relaxed));
    const Computed operand = c.resolve_as(value, type, "an atomic operation's value");
    if (op == Atomic::store) {
      c.code().emit(opcode, pointer, scope, relaxed, operand.id);
      return Value{this, 0};
    }
    if (op != Atomic::compare_exchange)
      return c.publish(c.compute(opcode, type, pointer, scope, relaxed, operand.id));
    const Id comparator = c.resolve_as(expected, type, "the expected value").id;
    return c.publish(c.compute(opcode, type, pointer, scope, relaxed, relaxed, operand.id, comparator));
  });
}

void Emitter::barrier(Barrier barrier, Memory memory) {
  codegen_->run([&](Codegen& c) {
    constexpr Word shared = word(MemorySemantics::WorkgroupMemory);
    constexpr Word buffers = word(MemorySemantics::UniformMemory);
    constexpr Word images = word(MemorySemantics::ImageMemory);
    constexpr Word classes[] = {shared, buffers, images, shared | buffers | images};
    const Id semantics = c.declare.u32(word(MemorySemantics::AcquireRelease) | entry_for(classes, memory));
    if (barrier == Barrier::workgroup || memory == Memory::workgroup)
      c.require_stage(in_compute, "a workgroup barrier");
    if (barrier == Barrier::memory) {
      const Id scope = c.declare.u32(Scope::Device);
      c.code().emit(Spv::MemoryBarrier, scope, semantics);
      return;
    }
    const Id scope = barrier == Barrier::workgroup ? c.declare.u32(Scope::Workgroup) : subgroup_scope(c);
    // The scope is a plain constant, in which legalizing sees no use of subgroups.
    if (barrier != Barrier::workgroup && c.module[Section::capabilities].empty()) {
      c.module[Section::capabilities].emit(Spv::Capability, Capability::GroupNonUniform);
    }
    c.code().emit(Spv::ControlBarrier, scope, scope, semantics);
  });
}

Computed Codegen::subgroup_operation(const Operation& operation, std::span<const Operand> operands) {
  const Op op = operation.op;
  const auto opcode = static_cast<Spv>(operation.opcodes.real.number);
  if (operands.empty()) return compute(opcode, operation.to, subgroup_scope(*this));

  const Computed value = operation.from == Type{} ? resolve(operands[0])
                                                  : resolve_as(operands[0], operation.from, operation.name);
  if (!is_scalar_or_vector(value.type))
    refuse(codes::builder_type, "{} cannot take {}", operation.name, name(value.type));
  const Type result = operation.to == Type{} ? value.type : operation.to;
  const Id scope = subgroup_scope(*this);
  if (opcode == Spv::GroupNonUniformBallotBitCount) {
    return compute(opcode, result, scope, word(op) - word(Op::subgroup_ballot_bit_count), value.id);
  }
  if (opcode == Spv::GroupNonUniformQuadSwap) {
    return compute(opcode, result, scope, value.id, declare.u32(word(op) - word(Op::quad_swap_horizontal)));
  }
  if (operands.size() == 1) return compute(opcode, result, scope, value.id);

  const Computed lane = resolve_as(operands[1], {Scalar::u32}, "an invocation's index");
  if ((op == Op::subgroup_broadcast || op == Op::quad_broadcast) && lane.constancy == Constancy::varying) {
    if (module.version < Version{1, 5})
      refuse(codes::builder_feature, "{} needs a constant index, or SPIR-V 1.5", operation.name);
    require_feature("subgroupBroadcastDynamicId", "a broadcast whose index is not constant");
  }
  return compute(opcode, result, scope, value.id, lane.id);
}

Value Emitter::subgroup_fold(Fold fold, Operand value, Scan scan, std::uint32_t cluster) {
  return codegen_->run([&](Codegen& c) {
    const Computed operand = c.resolve(value);
    const Spv opcode = opcode_for(entry_for(fold_opcodes, fold), operand.type);
    if (opcode == Spv::Nop)
      refuse(codes::builder_type, "this subgroup fold cannot take {}", c.name(operand.type));
    const Id scope = subgroup_scope(c);
    if (cluster == 0) {
      constexpr GroupOperation scans[] = {GroupOperation::Reduce, GroupOperation::InclusiveScan,
                                          GroupOperation::ExclusiveScan};
      return c.publish(c.compute(opcode, operand.type, scope, entry_for(scans, scan), operand.id));
    }
    if (scan != Scan::reduce || !std::has_single_bit(cluster)) {
      refuse(codes::builder_range, "a cluster's size is a power of two, and it can only be reduced");
    }
    return c.publish(c.compute(opcode, operand.type, scope, GroupOperation::ClusteredReduce, operand.id,
                               c.declare.u32(cluster)));
  });
}

}  // namespace kiln::emit
