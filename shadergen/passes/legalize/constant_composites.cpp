// A composite with a specialization constant in it is one itself, and has parts of exactly its own types.
#include <algorithm>
#include <unordered_set>

#include "shadergen/passes/legalize/passes.hpp"

namespace kiln::passes {
namespace {

constexpr const char* spirv_constants = "SPIR-V: Constant-Creation Instructions";
constexpr Rule specializable_part{codes::operand_form, spirv_constants, "make it an OpSpecConstantComposite"};
constexpr Rule part_mistyped{codes::operand_invalid, spirv_constants};

}  // namespace

void settle_constant_composites(Legalizer& legalizer) {
  std::unordered_set<Id> specializable;
  for (const Instruction constant : legalizer.module[Section::globals]) {
    const Op op = constant.op();
    if (op >= Op::SpecConstantTrue && op <= Op::SpecConstantOp) specializable.insert(constant[2]);
    if (op != Op::ConstantComposite && op != Op::SpecConstantComposite) continue;
    const Index& index = legalizer.index();
    const Words parts = constant.words(3);
    // Older validators take a vector of unsigned integers with a signed one in it.
    if (const Instruction type = index.definition(constant[1]);
        type.op() == Op::TypeVector && std::ranges::any_of(parts, [&](Id part) {
          return index.definition(part) && index.type_of(part) != type[2];
        }))
      legalizer.report(part_mistyped, constant, "{0} has a component of another type than the vector's");
    if (op == Op::SpecConstantComposite ||
        std::ranges::none_of(parts, [&](Id part) { return specializable.contains(part); }))
      continue;
    legalizer.report(specializable_part, constant, "{0} holds a specialization constant");
    legalizer.edit().replace(constant).emit(Op::SpecConstantComposite, constant.words(1));
    specializable.insert(constant[2]);
  }
}

}  // namespace kiln::passes
