// An entry point lists at most one block of push constants, and one of each kind of incoming payload.
#include <algorithm>
#include <unordered_set>

#include "shadergen/passes/legalize/passes.hpp"

namespace kiln::passes {
namespace {

constexpr const char* single_vuids = "VUID-StandaloneSpirv-OpEntryPoint-06673, and 04700, 04702, 04706";
constexpr Rule second_listed{codes::interface_extra, single_vuids, "take it off the list"};
constexpr Rule second_used{codes::interface_invalid, single_vuids};

constexpr std::array single_classes{StorageClass::PushConstant, StorageClass::IncomingRayPayloadKHR,
                                    StorageClass::HitAttributeKHR, StorageClass::IncomingCallableDataKHR,
                                    StorageClass::TaskPayloadWorkgroupEXT};

std::unordered_set<Id> ids_in_call_tree(const Index& index, Id root) {
  std::unordered_set<Id> ids;
  for (const Function* function : index.call_tree(root)) {
    for (const Instruction instruction : function->code)
      index.for_each_id(instruction, [&](std::uint32_t at) { ids.insert(instruction[at]); });
  }
  return ids;
}

void keep_one_of_class(Legalizer& legalizer, const EntryPoint& entry, StorageClass storage,
                       std::vector<Id>& interface) {
  if (storage == StorageClass::PushConstant && declares(legalizer.module, Capability::PushConstantBanksNV))
    return;
  const auto is_of_class = [&](Id id) { return legalizer.index().storage_of(id) == storage; };
  if (std::ranges::count_if(interface, is_of_class) < 2) return;
  const std::unordered_set<Id> used = ids_in_call_tree(legalizer.index(), entry.function);
  const std::string name = name_of(OperandKind::StorageClass, word(storage));
  std::erase_if(interface, [&](Id id) {
    if (!is_of_class(id) || used.contains(id)) return false;
    legalizer.report(second_listed, id, "entry point '{1}' lists several {2} variables, and does not use {0}",
                     entry.name, name);
    return true;
  });
  if (std::ranges::count_if(interface, is_of_class) > 1)
    legalizer.report(second_used, entry, "{0} uses more than one {1} variable", name);
}

}  // namespace

void unlist_second_variables(Legalizer& legalizer) {
  if (legalizer.below(4)) return;
  for (const Instruction declaration : legalizer.module[Section::entry_points]) {
    if (declaration.op() != Op::EntryPoint) continue;
    const EntryPoint entry(declaration);
    std::vector<Id> interface(entry.interface.begin(), entry.interface.end());
    for (const StorageClass storage : single_classes) keep_one_of_class(legalizer, entry, storage, interface);
    if (interface.size() == entry.interface.size()) continue;
    legalizer.edit()
        .replace(declaration)
        .emit(Op::EntryPoint, entry.model, entry.function, entry.name, interface);
  }
}

}  // namespace kiln::passes
