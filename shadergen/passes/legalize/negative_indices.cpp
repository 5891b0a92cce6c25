// An index may not be a negative constant. Folding leaves such indices behind in code that a guard keeps from
// running, so they keep their bits and lose their sign.
#include "shadergen/passes/legalize/passes.hpp"

namespace kiln::passes {
namespace {

constexpr Rule negative_index{codes::operand_form, "SPIR-V: OpAccessChain",
                              "use the unsigned constant that has the same bits"};

/// The word that holds its sign, which is extended in a narrow one, comes last.
bool is_negative_constant(const Index& index, Instruction constant) {
  if (constant.op() != Op::Constant || constant[constant.size() - 1] >> 31 == 0) return false;
  const Instruction type = index.definition(constant[1]);
  return type.op() == Op::TypeInt && type[3] != 0;
}

}  // namespace

void unsign_negative_indices(Legalizer& legalizer) {
  const Index& index = legalizer.index();
  bool has_any = false;
  for (const Instruction global : legalizer.module[Section::globals])
    has_any |= is_negative_constant(index, global);
  if (!has_any) return;
  for (const Instruction chain : legalizer.module[Section::functions]) {
    const Op op = chain.op();
    if (op != Op::AccessChain && op != Op::InBoundsAccessChain && op != Op::PtrAccessChain) continue;
    // OpPtrAccessChain's first index steps from the base, in either direction.
    for (std::uint32_t at = op == Op::PtrAccessChain ? 5 : 4; at < chain.size(); ++at) {
      const Instruction constant = index.definition(chain[at]);
      if (!is_negative_constant(index, constant) ||
          index.storage_of(chain[2]) == StorageClass::PhysicalStorageBuffer)
        continue;
      legalizer.report(negative_index, chain, "{0} has a negative constant as an index");
      legalizer.edit().set_word(chain, at, legalizer.edit().uint_constant(constant[3] | 1U << 31));
    }
  }
}

}  // namespace kiln::passes
