// No buffer reference may pass between stages.
#include <algorithm>

#include "shadergen/passes/legalize/passes.hpp"

namespace kiln::passes {
namespace {

constexpr Rule varying_reference{codes::interface_invalid, "VUID-StandaloneSpirv-Input-09557"};

}  // namespace

void check_varying_references(Legalizer& legalizer) {
  if (!declares(legalizer.module, Capability::PhysicalStorageBufferAddresses)) return;
  std::vector<bool> holds_reference(legalizer.module.bound);
  for (const Instruction global : legalizer.module[Section::globals]) {
    const Op op = global.op();
    if (op == Op::TypePointer || op == Op::TypeForwardPointer) {
      holds_reference[global[1]] = global.as<StorageClass>(2) == StorageClass::PhysicalStorageBuffer;
    } else if (op == Op::TypeStruct || is_array(op)) {
      holds_reference[global[1]] =
          std::ranges::any_of(global.words(2), [&](Id part) { return holds_reference[part]; });
    }
    const auto storage = global.as<StorageClass>(3);
    if (op != Op::Variable || (storage != StorageClass::Input && storage != StorageClass::Output) ||
        !holds_reference[legalizer.index().pointee_of(global[2])])
      continue;
    legalizer.report(varying_reference, global[2],
                     "the {1} {0} holds a buffer reference; pass its address as a uvec2 instead",
                     storage == StorageClass::Input ? "input" : "output");
  }
}

}  // namespace kiln::passes
