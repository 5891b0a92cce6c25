// Only pointers into storage buffers and workgroup memory may be chosen, returned or stored. Older validators
// allow any pointer that, once a module declares variable pointers.
#include "shadergen/passes/legalize/passes.hpp"

namespace kiln::passes {
namespace {

constexpr Rule pointer_cannot_vary{codes::operand_invalid, "SPIR-V: Universal Validation Rules"};

}  // namespace

void check_variable_pointers(Legalizer& legalizer) {
  const bool into_workgroups = declares(legalizer.module, Capability::VariablePointers);
  if (!into_workgroups && !declares(legalizer.module, Capability::VariablePointersStorageBuffer)) return;
  const Index& index = legalizer.index();
  for (const Section section : {Section::globals, Section::functions}) {
    for (const Instruction instruction : legalizer.module[section]) {
      const Op op = instruction.op();
      if (op != Op::Variable && op != Op::Select && op != Op::Phi && op != Op::FunctionCall) continue;
      const Instruction held =
          index.definition(op == Op::Variable ? index.pointee_of(instruction[2]) : instruction[1]);
      const auto storage = held.as<StorageClass>(2);
      if (held.op() != Op::TypePointer || storage == StorageClass::StorageBuffer ||
          storage == StorageClass::PhysicalStorageBuffer ||
          (storage == StorageClass::Workgroup && into_workgroups))
        continue;
      legalizer.report(pointer_cannot_vary, instruction,
                       "{0} holds a pointer into {1} memory, which may not vary",
                       name_of(OperandKind::StorageClass, word(storage)));
    }
  }
}

}  // namespace kiln::passes
