// From SPIR-V 1.6, a Volatile HelperInvocation follows demotion. Below it, only OpIsHelperInvocationEXT does.
#include <unordered_set>

#include "shadergen/passes/legalize/passes.hpp"

namespace kiln::passes {
namespace {

constexpr const char* vulkan_helpers = "Vulkan: HelperInvocation";
constexpr Rule helper_not_volatile{codes::helper_not_volatile, vulkan_helpers, "make it Volatile"};
constexpr Rule helper_after_demotion{codes::helper_after_demotion, vulkan_helpers,
                                     "use OpIsHelperInvocationEXT"};

std::vector<Instruction> loads_from(const Module& module, const std::vector<Id>& variables) {
  std::unordered_set<Id> pointers(variables.begin(), variables.end());
  std::vector<Instruction> loads;
  for (const Instruction instruction : module[Section::functions]) {
    const Op op = instruction.op();
    if ((op != Op::CopyObject && op != Op::AccessChain && op != Op::Load) ||
        !pointers.contains(instruction[3]))
      continue;
    if (op == Op::Load) {
      loads.push_back(instruction);
    } else {
      pointers.insert(instruction[2]);
    }
  }
  return loads;
}

void make_helpers_volatile(Legalizer& legalizer, const std::vector<Id>& variables) {
  // Under the Vulkan memory model, it is the loads that are volatile and not the variable.
  if (!declares(legalizer.module, Capability::VulkanMemoryModel)) {
    for (const Id variable : variables) {
      if (legalizer.index().has_decoration(variable, Decoration::Volatile)) continue;
      legalizer.report(helper_not_volatile, variable,
                       "{0} is HelperInvocation, which can change in SPIR-V 1.6, and is not Volatile");
      legalizer.edit().decorate(variable, Decoration::Volatile);
    }
    return;
  }
  for (const Instruction load : loads_from(legalizer.module, variables)) {
    if ((load[4] & word(MemoryAccess::Volatile)) != 0) continue;
    legalizer.report(helper_not_volatile, load,
                     "{0} reads HelperInvocation, which can change in SPIR-V 1.6, and is not Volatile");
    legalizer.edit().replace(load).emit(Op::Load, load.words(1).first(3),
                                        load[4] | word(MemoryAccess::Volatile), load.words(5));
  }
}

}  // namespace

void settle_helper_invocation(Legalizer& legalizer) {
  const std::vector<Id> variables = ids_of_built_in(legalizer.module, BuiltIn::HelperInvocation);
  if (variables.empty()) return;
  const bool built = legalizer.provenance == Provenance::built;
  const bool demotes = has_opcode(legalizer.module[Section::functions], Op::DemoteToHelperInvocation);
  const bool was_1_6 = legalizer.original_version >= Version{1, 6};
  if (!legalizer.below(6)) {
    // A module that was already 1.6 is right as it is, unless it can demote.
    if (built || !was_1_6 || demotes) make_helpers_volatile(legalizer, variables);
  } else if ((built || was_1_6) && demotes) {
    for (const Instruction load : loads_from(legalizer.module, variables)) {
      legalizer.report(helper_after_demotion, load,
                       "{0} reads HelperInvocation, which below SPIR-V 1.6 does not follow demotion");
      legalizer.edit().replace(load).emit(Op::IsHelperInvocationEXT, load[1], load[2]);
    }
  }
}

}  // namespace kiln::passes
