// Below SPIR-V 1.6, SubgroupSize is the device's subgroupSize, on which hosts and shaders rely. From 1.6 a
// driver may choose another for each dispatch, and only the host can forbid that.
#include "shadergen/passes/legalize/passes.hpp"

namespace kiln::passes {
namespace {

constexpr Rule size_would_vary{codes::subgroup_size_varies, "Vulkan: SubgroupSize"};

}  // namespace

void check_subgroup_size(Legalizer& legalizer) {
  if (legalizer.below(6) || legalizer.original_version >= Version{1, 6}) return;
  const std::vector<Id> variables = ids_of_built_in(legalizer.module, BuiltIn::SubgroupSize);
  if (variables.empty()) return;
  std::vector<bool> is_read(legalizer.module.bound);
  for (const Instruction instruction : legalizer.module[Section::functions])
    legalizer.index().for_each_id(instruction, [&](std::uint32_t at) { is_read[instruction[at]] = true; });
  for (const Id variable : variables) {
    if (!is_read[variable]) continue;
    legalizer.report(
        size_would_vary, variable,
        "{0} is SubgroupSize, which is the device's subgroupSize in SPIR-V {1} but may vary in 1.6; "
        "ask for 1.5, or compile the source for 1.6",
        to_string(legalizer.original_version));
  }
}

}  // namespace kiln::passes
