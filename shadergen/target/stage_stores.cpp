#include "shadergen/target/stage_stores.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "shadergen/spirv/rewriter.hpp"
#include "shadergen/target/registry.hpp"
#include "shadergen/target/usage.hpp"

namespace kiln {
namespace {

using namespace spirv;

bool writes_descriptor(const Index& index, Instruction instruction) {
  const OpInfo* info = find_op(instruction.op());
  if (info == nullptr) return false;
  if (info->op == Op::ImageWrite) return true;
  const bool writes = info->op == Op::Store || info->op == Op::CopyMemory ||
                      (info->op_class == OpClass::Atomic && info->op != Op::AtomicLoad);
  if (!writes) return false;
  const StorageClass storage = index.storage_of(instruction[info->first_operand()]);
  return storage == StorageClass::StorageBuffer || storage == StorageClass::Uniform ||
         storage == StorageClass::Image;
}

/// Whether it is a storage buffer, image or texel buffer whose declaration allows writes.
bool is_writable_resource(const Index& index, Instruction variable) {
  if (!is_descriptor(variable) || index.has_decoration(variable[2], Decoration::NonWritable)) return false;
  const Instruction type = index.definition(index.without_arrays(index.pointee_of(variable[2])));
  if (type.op() == Op::TypeImage) return type[7] == 2 && type.as<Dim>(3) != Dim::SubpassData;
  if (type.op() != Op::TypeStruct || (variable.as<StorageClass>(3) != StorageClass::StorageBuffer &&
                                      !index.has_decoration(type[1], Decoration::BufferBlock)))
    return false;
  std::set<Word> read_only_members;
  index.for_each_annotation(type[1], [&](const Annotation& annotation) {
    if (annotation.decoration == Decoration::NonWritable) read_only_members.insert(annotation.member);
  });
  return read_only_members.size() < type.words(2).size();
}

void add_stage_stores(const Index& index, const EntryPoint& entry, std::set<Id> writable,
                      std::vector<StageStore>& stores) {
  const char* feature =
      entry.model == ExecutionModel::Fragment ? "fragmentStoresAndAtomics" : "vertexPipelineStoresAndAtomics";
  std::vector<StageStore> variables;
  for (const Function* function : index.call_tree(entry.function)) {
    for (const Instruction instruction : function->code) {
      if (writes_descriptor(index, instruction)) stores.push_back({feature, instruction});
      if (writable.empty()) continue;
      index.for_each_id(instruction, [&](std::uint32_t at) {
        if (writable.erase(instruction[at]) != 0)
          variables.push_back({feature, index.definition(instruction[at])});
      });
    }
  }
  stores.insert(stores.end(), variables.begin(), variables.end());
}

/// Whether the result is a pointer into the resource at word 3, or its image.
bool derives_from_resource(const Index& index, Instruction instruction) {
  const Op op = instruction.op();
  return op == Op::AccessChain || op == Op::InBoundsAccessChain || op == Op::CopyObject ||
         (op == Op::Load && index.definition(index.without_arrays(instruction[1])).op() == Op::TypeImage);
}

bool only_reads_resource(Op op) {
  return op == Op::Load || op == Op::ArrayLength || op == Op::ImageRead || op == Op::ImageSparseRead ||
         (op >= Op::ImageQuerySizeLod && op <= Op::ImageQuerySamples);
}

/// Takes out the variables with any use that is not known to be a read.
void keep_unwritten(const Index& index, std::set<Id>& variables) {
  const Code& code = index.module()[Section::functions];
  std::unordered_map<Id, Id> variable_of;
  for (const Id variable : variables) variable_of.emplace(variable, variable);
  for (const Instruction instruction : code) {
    if (derives_from_resource(index, instruction) && variable_of.contains(instruction[3]))
      variable_of.emplace(instruction[2], variable_of.at(instruction[3]));
  }
  for (const Instruction instruction : code) {
    if (derives_from_resource(index, instruction) || only_reads_resource(instruction.op())) continue;
    const auto escape = [&](Id id) {
      if (const auto found = variable_of.find(id); found != variable_of.end()) variables.erase(found->second);
    };
    if (!index.for_each_id(instruction, [&](std::uint32_t at) { escape(instruction[at]); }))
      std::ranges::for_each(instruction.words(1), escape);
  }
}

}  // namespace

std::vector<StageStore> find_stage_stores(const Index& index) {
  std::set<Id> writable;
  bool may_write = false;
  for (const Instruction global : index.module()[Section::globals]) {
    if (is_writable_resource(index, global)) writable.insert(global[2]);
    may_write |= global.op() == Op::TypeUntypedPointerKHR;
  }
  std::vector<StageStore> stores;
  if (writable.empty() && !may_write) return stores;
  for (const Instruction declaration : index.module()[Section::entry_points]) {
    const EntryPoint entry(declaration);
    if (entry.model <= ExecutionModel::Fragment) add_stage_stores(index, entry, writable, stores);
  }
  return stores;
}

std::vector<Id> needlessly_writable(const Index& index, const Target& target) {
  if (!target.device) return {};
  std::set<Id> variables;
  for (const auto& [feature, user] : find_stage_stores(index)) {
    if (user.op() == Op::Variable && !device_has(target, feature)) variables.insert(user[2]);
  }
  if (!variables.empty()) keep_unwritten(index, variables);
  return {variables.begin(), variables.end()};
}

bool avoid_stage_stores(Module& module, const Target& target) {
  const Index index(module);
  Rewriter edit(module, index);
  for (const Id variable : needlessly_writable(index, target))
    edit.decorate(variable, Decoration::NonWritable);
  return edit.commit();
}

}  // namespace kiln
