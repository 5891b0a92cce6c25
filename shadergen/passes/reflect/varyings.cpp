#include "shadergen/passes/reflect/varyings.hpp"

#include <algorithm>
#include <unordered_map>

#include "shadergen/passes/reflect/constants.hpp"
#include "shadergen/spirv/stages.hpp"

namespace kiln::reflection {
namespace {

using namespace spirv;

class VaryingFinder {
 public:
  VaryingFinder(const Index& index, Stage stage, StorageClass storage, std::span<const SpecValue> values)
      : index_(index), stage_(stage), storage_(storage), values_(values) {}

  Varyings find(const EntryPoint& entry) && {
    for (const Id variable : entry.interface) {
      if (index_.definition(variable).as<StorageClass>(3) == storage_) add_variable(variable);
    }
    return std::move(found_);
  }

  std::uint64_t count(Id variable) { return locations_in(type_for_one_vertex(variable)); }

 private:
  /// Counts stop here, which is low enough for a product of two not to overflow.
  static constexpr std::uint64_t countless = UINT32_MAX;

  /// On the variable, or on the members of its block.
  [[nodiscard]] bool has_anywhere(Id variable, Decoration decoration) const {
    return index_.has_decoration(variable, decoration) ||
           index_.has_decoration(index_.without_arrays(index_.pointee_of(variable)), decoration, 0);
  }

  [[nodiscard]] bool has_element_per_vertex(Id variable) const {
    if (has_anywhere(variable, Decoration::Patch)) return false;
    if (storage_ == StorageClass::Output)
      return stage_ == Stage::tessellation_control || stage_ == Stage::mesh;
    return stage_ == Stage::fragment ? has_anywhere(variable, Decoration::PerVertexKHR)
                                     : stage_ != Stage::vertex;
  }

  [[nodiscard]] Id type_for_one_vertex(Id variable) const {
    const Instruction type = index_.definition(index_.pointee_of(variable));
    return is_array(type.op()) && has_element_per_vertex(variable) ? type[2] : type[1];
  }

  void add_variable(Id variable) {
    if (!has_anywhere(variable, Decoration::Location)) return;
    add(type_for_one_vertex(variable),
        {.per_patch = has_anywhere(variable, Decoration::Patch),
         .location = index_.decoration_value(variable, Decoration::Location).value_or(0),
         .component = index_.decoration_value(variable, Decoration::Component).value_or(0)});
  }

  /// Of an array's elements or a matrix's columns.
  std::uint64_t length_of(Instruction type) {
    if (type.op() == Op::TypeMatrix) return type[3];
    if (const std::optional<std::uint64_t> length = index_.constant_value(type[3]))
      return std::min(*length, countless);
    if (!constants_) constants_.emplace(index_, values_);
    return std::min(constants_->scalar(type[3]).value_or(ScalarConstant{1}).bits, countless);
  }

  std::uint64_t locations_in(Id id) {
    const Instruction type = index_.definition(id);
    if (type.op() == Op::TypeArray || type.op() == Op::TypeMatrix)
      return std::min(length_of(type) * locations_in(type[2]), countless);
    if (type.op() != Op::TypeStruct)
      return type.op() == Op::TypeVector && type[3] > 2 && index_.scalar_of(id)[2] == 64 ? 2 : 1;
    if (const auto known = struct_locations_.find(id); known != struct_locations_.end()) return known->second;
    std::uint64_t count = 0;
    for (const Id member : type.words(2)) count += locations_in(member);
    return struct_locations_[id] = std::min(count, countless);
  }

  /// `at` gives the first location and component.
  void add(Id id, VaryingPart at) {
    const Instruction type = index_.definition(id);
    if (locations_in(id) == 0) return;
    if (type.op() == Op::TypeStruct) return add_members(type, at);
    found_.end = std::max(found_.end, at.location + locations_in(id));
    if (type.op() == Op::TypeArray || type.op() == Op::TypeMatrix) {
      for (std::uint64_t left = length_of(type); left != 0 && at.location < max_listed_location; --left) {
        add(type[2], at);
        at.location += locations_in(type[2]);
      }
    } else if (at.location < max_listed_location) {
      const Instruction scalar = index_.scalar_of(id);
      const BaseType integer = scalar[3] != 0 ? BaseType::signed_integer : BaseType::unsigned_integer;
      at.type = {.base = scalar.op() == Op::TypeFloat ? BaseType::floating : integer,
                 .bits = scalar[2],
                 .rows = type.op() == Op::TypeVector ? type[3] : 1};
      found_.parts.push_back(std::move(at));
    }
  }

  void add_members(Instruction structure, VaryingPart at) {
    for (Word member = 0; member < structure.words(2).size(); ++member) {
      if (const auto location = index_.decoration_value(structure[1], Decoration::Location, member))
        at.location = *location;
      at.component = index_.decoration_value(structure[1], Decoration::Component, member).value_or(0);
      add(structure[2 + member], at);
      at.location += locations_in(structure[2 + member]);
    }
  }

  const Index& index_;
  Stage stage_;
  StorageClass storage_;
  std::span<const SpecValue> values_;
  /// Made for the first array whose length can be specialized.
  std::optional<Constants> constants_;
  std::unordered_map<Id, std::uint64_t> struct_locations_;
  Varyings found_;
};

}  // namespace

std::optional<EntryPoint> entry_point_of(const Module& module, const Reflection& reflection) {
  for (const Instruction instruction : module[Section::entry_points]) {
    const EntryPoint entry(instruction);
    if (entry.name == reflection.entry_point && stage_of_model(entry.model) == reflection.stage) return entry;
  }
  return std::nullopt;
}

Varyings find_varyings(const Index& index, const Reflection& reflection, StorageClass storage,
                       std::span<const SpecValue> values) {
  const std::optional<EntryPoint> entry = entry_point_of(index.module(), reflection);
  return entry ? VaryingFinder(index, reflection.stage, storage, values).find(*entry) : Varyings();
}

std::uint64_t count_locations(const Index& index, Stage stage, Id variable) {
  return VaryingFinder(index, stage, index.storage_of(variable), {}).count(variable);
}

}  // namespace kiln::reflection
