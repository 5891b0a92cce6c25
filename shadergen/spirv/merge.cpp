#include "shadergen/spirv/merge.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "shadergen/base/error.hpp"
#include "shadergen/spirv/grammar.hpp"
#include "shadergen/spirv/index.hpp"

namespace kiln::spirv {
namespace {

/// A module may declare these only once for each set of operands.
bool is_unique_type(Op op) {
  const OpInfo* info = find_op(op);
  return info != nullptr && info->op_class == OpClass::TypeDeclaration && op != Op::TypeStruct &&
         op != Op::TypeArray && op != Op::TypeRuntimeArray && op != Op::TypePointer &&
         op != Op::TypeForwardPointer;
}

class ModuleMerger {
 public:
  /// Returns false if some ids could not be renumbered.
  bool add(const Module& module) {
    const Index index(module);
    index_ = &index;
    offset_ = merged_.bound - 1;
    shared_ids_.clear();
    merged_.bound += module.bound - 1;
    merged_.version = std::max(merged_.version, module.version);
    merged_.generator = module.generator;

    for (const Instruction model : module[Section::memory_model]) {
      addressing_ = std::max(addressing_, model[1]);
      memory_model_ = std::max(memory_model_, model[2]);
    }
    add_shared(module, Section::capabilities);
    add_shared(module, Section::extensions);
    add_shared(module, Section::imports);
    // These come before their uses, so that every shared id is known.
    add_globals(module);
    for (const Section section : {Section::entry_points, Section::execution_modes, Section::sources,
                                  Section::names, Section::annotations, Section::functions}) {
      const bool describes_ids = section == Section::names || section == Section::annotations;
      for (const Instruction instruction : module[section]) {
        if (!describes_ids || !shared_ids_.contains(instruction[1]))
          merged_[section].append(renumbered(instruction));
      }
    }
    return found_all_ids_;
  }

  Module finish() {
    merged_[Section::memory_model].emit(Op::MemoryModel, addressing_, memory_model_);
    return std::move(merged_);
  }

 private:
  std::vector<Word> renumbered(Instruction instruction) {
    std::vector<Word> words(instruction.data(), instruction.data() + instruction.size());
    found_all_ids_ &= for_each_id(instruction, index_->context_of(instruction), [&](std::uint32_t at) {
      const auto shared = shared_ids_.find(words[at]);
      words[at] = shared != shared_ids_.end() ? shared->second : words[at] + offset_;
    });
    return words;
  }

  /// Adds the instruction unless one with the same `identity` is there, whose result then stands for its own.
  void add_once(Section section, Instruction instruction, std::vector<Word> identity) {
    const Id result = result_of(instruction);
    const auto [first, is_new] = declared_.try_emplace(std::move(identity), result + offset_);
    if (is_new) {
      merged_[section].append(renumbered(instruction));
    } else if (result != 0) {
      shared_ids_[result] = first->second;
    }
  }

  std::vector<Word> without_result(Instruction instruction) {
    std::vector<Word> words = renumbered(instruction);
    if (result_of(instruction) != 0) words[1] = 0;
    return words;
  }

  void add_shared(const Module& module, Section section) {
    for (const Instruction instruction : module[section])
      add_once(section, instruction, without_result(instruction));
  }

  void add_globals(const Module& module) {
    std::unordered_map<Id, Word> spec_ids;
    for (const Instruction annotation : module[Section::annotations]) {
      if (annotation.op() == Op::Decorate && annotation.as<Decoration>(2) == Decoration::SpecId)
        spec_ids[annotation[1]] = annotation[3];
    }
    for (const Instruction global : module[Section::globals]) {
      if (const auto spec_id = spec_ids.find(result_of(global)); spec_id != spec_ids.end()) {
        std::vector<Word> identity = renumbered(global);
        identity[2] = spec_id->second;
        add_once(Section::globals, global, std::move(identity));
      } else if (is_unique_type(global.op())) {
        add_once(Section::globals, global, without_result(global));
      } else {
        merged_[Section::globals].append(renumbered(global));
      }
    }
  }

  Module merged_;
  Word addressing_ = 0;
  Word memory_model_ = 0;
  std::map<std::vector<Word>, Id> declared_;
  bool found_all_ids_ = true;

  /// These three are of the module that is being added.
  const Index* index_ = nullptr;
  Id offset_ = 0;
  std::unordered_map<Id, Id> shared_ids_;
};

}  // namespace

Result<Module> merge(std::span<const Module> modules) {
  ModuleMerger merger;
  for (const Module& module : modules) {
    if (!merger.add(module)) {
      return fail(codes::spirv_merge,
                  "the entry points cannot share a module, as one has an instruction newer than Kiln: choose "
                  "one of them");
    }
  }
  return merger.finish();
}

}  // namespace kiln::spirv
