// When glslang numbers locations itself, it gives one to a block whose members have theirs already.
#include "shadergen/passes/legalize/glslang_faults.hpp"

namespace kiln::passes {
namespace {

constexpr Rule location_repeated{codes::location_repeated, "VUID-StandaloneSpirv-Location-04918",
                                 "keep the members' locations"};

bool locates_all_members(const Index& index, Instruction type) {
  if (type.op() != Op::TypeStruct || !index.has_decoration(type[1], Decoration::Block)) return false;
  std::vector<bool> located(type.size() - 2);
  index.for_each_annotation(type[1], [&](const Annotation& annotation) {
    if (annotation.decoration == Decoration::Location && annotation.member < located.size())
      located[annotation.member] = true;
  });
  return !located.empty() && located == std::vector<bool>(located.size(), true);
}

}  // namespace

void drop_block_locations(Legalizer& legalizer) {
  const Index& index = legalizer.index();
  for (const Instruction annotation : legalizer.module[Section::annotations]) {
    if (!applies(annotation, Decoration::Location)) continue;
    const Id variable = annotation[1];
    if (!locates_all_members(index, index.definition(index.without_arrays(index.pointee_of(variable)))))
      continue;
    legalizer.report(location_repeated, variable, "{0} has a Location, and so has each of its members");
    legalizer.edit().remove(annotation);
  }
}

}  // namespace kiln::passes
