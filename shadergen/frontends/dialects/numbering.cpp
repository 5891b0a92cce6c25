#include "shadergen/frontends/dialects/numbering.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "shadergen/passes/reflect/varyings.hpp"
#include "shadergen/spirv/index.hpp"

namespace kiln::glsl {
namespace {

using spirv::Decoration;
using spirv::Id;
using spirv::Instruction;
using spirv::Op;
using spirv::Section;
using spirv::StorageClass;

class Numberer {
 public:
  Numberer(const Numbering& numbering, const spirv::Module& module) : numbering_(numbering), index_(module) {
    for (const Instruction global : module[Section::globals]) {
      if (global.op() != Op::Variable) continue;
      const std::string_view name = index_.name(global[2]);
      variables_.emplace(name.empty() ? index_.name(type_of(global[2])) : name, global[2]);
      if (global.as<StorageClass>(3) == StorageClass::Input &&
          !index_.has_decoration(global[2], Decoration::BuiltIn))
        unread_.insert(global[2]);
    }
    for (const Instruction instruction : module[Section::functions]) note_reads(instruction);
  }

  spirv::Module run() {
    std::uint32_t binding = numbering_.first_binding;
    for (const std::string& name : numbering_.resources) {
      if (const auto found = variables_.find(name); found != variables_.end())
        chosen_[{found->second, Decoration::Binding}] = binding++;
    }
    locate(StorageClass::Input, numbering_.stage != Stage::vertex);
    locate(StorageClass::Output, numbering_.stage != Stage::fragment);
    return rewritten();
  }

 private:
  [[nodiscard]] Id type_of(Id variable) const { return index_.without_arrays(index_.pointee_of(variable)); }

  /// glslang reads an input through one of these, and never passes it to a function.
  void note_reads(Instruction instruction) {
    const Op op = instruction.op();
    if (op == Op::Load || op == Op::AccessChain) unread_.erase(instruction[3]);
    if (op == Op::ExtInst) unread_.erase(instruction[5]);
  }

  /// Stages match a block by its own name, whatever each calls its instance.
  [[nodiscard]] std::string_view linking_name(Id variable) const {
    return index_.name(index_.has_decoration(type_of(variable), Decoration::Block) ? type_of(variable)
                                                                                   : variable);
  }

  void locate(StorageClass storage, bool are_varyings) {
    std::vector<Id> unlocated;
    for (const std::string& name : numbering_.unlocated) {
      const auto found = variables_.find(name);
      if (found != variables_.end() && index_.storage_of(found->second) == storage)
        unlocated.push_back(found->second);
    }
    if (are_varyings) std::ranges::sort(unlocated, {}, [&](Id variable) { return linking_name(variable); });

    // Where each run of stated locations starts and ends.
    std::map<std::uint64_t, std::uint64_t> stated;
    for (const auto& [name, variable] : variables_) {
      const std::optional<spirv::Word> location = index_.decoration_value(variable, Decoration::Location);
      if (location && index_.storage_of(variable) == storage && std::ranges::count(unlocated, variable) == 0)
        stated[*location] = *location + reflection::count_locations(index_, numbering_.stage, variable);
    }
    std::uint64_t next = 0;
    for (const Id variable : unlocated) {
      const std::uint64_t count = reflection::count_locations(index_, numbering_.stage, variable);
      for (const auto& [start, end] : stated) {
        if (next < end && start < next + count) next = end;
      }
      chosen_[{variable, Decoration::Location}] = spirv::word(next);
      next += count;
    }
  }

  [[nodiscard]] spirv::Module rewritten() const {
    spirv::Module module = index_.module();
    const auto keep = [&](Section section, const auto& is_kept) {
      module[section].clear();
      for (const Instruction instruction : index_.module()[section]) {
        if (is_kept(instruction)) module[section].append(instruction.words());
      }
    };
    keep(Section::names, [&](Instruction name) { return !unread_.contains(name[1]); });
    keep(Section::globals,
         [&](Instruction one) { return one.op() != Op::Variable || !unread_.contains(one[2]); });
    keep(Section::annotations, [&](Instruction one) {
      return !unread_.contains(one[1]) &&
             (one.op() != Op::Decorate || !chosen_.contains({one[1], one.as<Decoration>(2)}));
    });
    for (const auto& [target, number] : chosen_) {
      if (!unread_.contains(target.first))
        module[Section::annotations].emit(Op::Decorate, target.first, target.second, number);
    }
    const spirv::EntryPoint entry(*index_.module()[Section::entry_points].begin());
    std::vector<Id> listed(entry.interface.begin(), entry.interface.end());
    std::erase_if(listed, [&](Id variable) { return unread_.contains(variable); });
    module[Section::entry_points].clear();
    module[Section::entry_points].emit(Op::EntryPoint, entry.model, entry.function, entry.name,
                                       spirv::Words(listed));
    return module;
  }

  const Numbering& numbering_;
  spirv::Index index_;
  std::multimap<std::string_view, Id> variables_;
  std::set<Id> unread_;
  std::map<std::pair<Id, Decoration>, spirv::Word> chosen_;
};

}  // namespace

void apply_numbering(const Numbering& numbering, Draft& draft) {
  // `finish` reports a module that does not parse.
  if (const Result<spirv::Module> module = spirv::parse(draft.words))
    draft.words = Numberer(numbering, *module).run().words();
}

}  // namespace kiln::glsl
