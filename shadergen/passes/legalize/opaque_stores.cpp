// Images, samplers and acceleration structures cannot be stored. HLSL compilers do so until their own
// legalization has run.
#include <algorithm>

#include "shadergen/passes/legalize/passes.hpp"

namespace kiln::passes {
namespace {

constexpr Rule opaque_store{codes::operand_invalid, "VUID-StandaloneSpirv-OpTypeImage-06924"};

}  // namespace

void check_opaque_stores(Legalizer& legalizer) {
  std::vector<bool> holds_opaque(legalizer.module.bound);
  bool has_opaque_locals = false;
  for (const Instruction type : legalizer.module[Section::globals]) {
    const Op op = type.op();
    if (op == Op::TypeImage || op == Op::TypeSampler || op == Op::TypeSampledImage ||
        op == Op::TypeAccelerationStructureKHR) {
      holds_opaque[type[1]] = true;
    } else if (op == Op::TypeStruct || is_array(op)) {
      holds_opaque[type[1]] = std::ranges::any_of(type.words(2), [&](Id part) { return holds_opaque[part]; });
    } else if (op == Op::TypePointer && type.as<StorageClass>(2) != StorageClass::UniformConstant) {
      has_opaque_locals |= holds_opaque[type[3]];
    }
  }
  if (!has_opaque_locals) return;
  for (const Instruction store : legalizer.module[Section::functions]) {
    if (store.op() != Op::Store || !holds_opaque[legalizer.index().type_of(store[2])]) continue;
    legalizer.report(opaque_store, store, "{0} keeps an image, a sampler or an acceleration structure in {1}",
                     legalizer.index().describe(store[1]));
  }
}

}  // namespace kiln::passes
