// Compilers that make a variable for each mention of a built-in end up listing that built-in twice.
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "shadergen/passes/legalize/passes.hpp"

namespace kiln::passes {
namespace {

constexpr const char* built_in_vuids = "VUID-StandaloneSpirv-OpEntryPoint-09658, 09659";
constexpr Rule built_in_repeated{codes::built_in_repeated, built_in_vuids, "use one variable for both"};
constexpr Rule built_in_conflict{codes::built_in_conflict, built_in_vuids};

/// Maps each repeat to the variable that it repeats.
std::unordered_map<Id, Id> find_repeated_built_ins(Legalizer& legalizer) {
  const Index& index = legalizer.index();
  std::unordered_map<Id, Id> repeats;
  for (const Instruction declaration : legalizer.module[Section::entry_points]) {
    if (declaration.op() != Op::EntryPoint) continue;
    std::map<std::pair<StorageClass, Word>, Id> firsts;
    for (const Id variable : EntryPoint(declaration).interface) {
      const auto storage = index.definition(variable).as<StorageClass>(3);
      const std::optional<Word> built_in = index.decoration_value(variable, Decoration::BuiltIn);
      if (!built_in || (storage != StorageClass::Input && storage != StorageClass::Output)) continue;
      const auto [first, is_new] = firsts.emplace(std::pair(storage, *built_in), variable);
      if (is_new) continue;
      const std::string name = name_of(OperandKind::BuiltIn, *built_in);
      if (index.pointee_of(variable) != index.pointee_of(first->second)) {
        legalizer.report(built_in_conflict, variable, "{0} is a second variable for {1}, with another type",
                         name);
      } else if (repeats.emplace(variable, first->second).second) {
        legalizer.report(built_in_repeated, variable, "{0} is a second variable for {1}", name);
      }
    }
  }
  return repeats;
}

}  // namespace

void merge_repeated_built_ins(Legalizer& legalizer) {
  const std::unordered_map<Id, Id> repeats = find_repeated_built_ins(legalizer);
  if (repeats.empty()) return;
  const auto survivor = [&](Id id) { return repeats.contains(id) ? repeats.at(id) : id; };
  for (const Instruction instruction : legalizer.module[Section::functions]) {
    legalizer.index().for_each_id(instruction, [&](std::uint32_t at) {
      legalizer.edit().set_word(instruction, at, survivor(instruction[at]));
    });
  }
  for (const Instruction declaration : legalizer.module[Section::entry_points]) {
    if (declaration.op() != Op::EntryPoint) continue;
    const EntryPoint entry(declaration);
    std::unordered_set<Id> listed;
    std::vector<Id> interface;
    for (const Id variable : entry.interface) {
      if (listed.insert(survivor(variable)).second) interface.push_back(survivor(variable));
    }
    legalizer.edit()
        .replace(declaration)
        .emit(Op::EntryPoint, entry.model, entry.function, entry.name, interface);
  }
}

}  // namespace kiln::passes
