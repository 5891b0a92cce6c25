// Only a Block may end in a runtime array. Older validators ask that of variables alone, and not of a struct
// that is unused, or that a buffer reference points at.
#include "shadergen/passes/legalize/passes.hpp"

namespace kiln::passes {
namespace {

constexpr const char* runtime_array_vuid = "VUID-StandaloneSpirv-OpTypeRuntimeArray-04680";
constexpr Rule block_missing{codes::block_missing, runtime_array_vuid, "add Block"};
constexpr Rule cannot_be_block{codes::layout_invalid, runtime_array_vuid};

/// The structs that Block would make illegal, or give another kind of descriptor.
std::vector<bool> structs_that_cannot_be_blocks(const Index& index) {
  std::vector<bool> found(index.module().bound);
  for (const Instruction global : index.module()[Section::globals]) {
    if (global.op() == Op::TypeStruct) {
      for (const Id member : global.words(2)) found[index.without_arrays(member)] = true;
    } else if (global.op() == Op::Variable && global.as<StorageClass>(3) != StorageClass::StorageBuffer) {
      found[index.without_arrays(index.pointee_of(global[2]))] = true;
    }
  }
  return found;
}

}  // namespace

void mark_unsized_structs(Legalizer& legalizer) {
  const Index& index = legalizer.index();
  std::vector<bool> excluded;
  for (const Instruction type : legalizer.module[Section::globals]) {
    if (type.op() != Op::TypeStruct || index.definition(type[type.size() - 1]).op() != Op::TypeRuntimeArray ||
        index.has_decoration(type[1], Decoration::Block) ||
        index.has_decoration(type[1], Decoration::BufferBlock))
      continue;
    if (excluded.empty()) excluded = structs_that_cannot_be_blocks(index);
    legalizer.report(excluded[type[1]] ? cannot_be_block : block_missing, type[1],
                     "{0} ends in a runtime array, which only a storage buffer's Block may");
    if (!excluded[type[1]]) legalizer.edit().decorate(type[1], Decoration::Block);
  }
}

}  // namespace kiln::passes
