#include "shadergen/target/block_layout.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include <fmt/core.h>

namespace kiln {
namespace {

using namespace spirv;

constexpr Enable relaxed_layout{0, 1, "VK_KHR_relaxed_block_layout", ""};
constexpr Enable std430_uniforms{0, 2, "VK_KHR_uniform_buffer_standard_layout",
                                 "uniformBufferStandardLayout"};
constexpr Enable scalar_layout{0, 2, "VK_EXT_scalar_block_layout", "scalarBlockLayout"};

/// Offsets within 16 bytes repeat after this many elements.
constexpr Word distinct_elements = 16;

/// Checks one block against one set of rules. It passes whatever it cannot measure, such as a member with no
/// offset: those are the validator's to judge.
class LayoutChecker {
 public:
  LayoutChecker(const Index& index, LayoutRules rules, bool uniform, Word runtime_length = 1)
      : index_(index),
        rules_(rules),
        runtime_length_(runtime_length),
        std140_(uniform && !rules.std430_uniforms && !rules.scalar) {}

  std::optional<LayoutFault> check(Id block) && {
    check_struct(block, 0);
    return std::move(fault_);
  }

 private:
  struct Extent {
    std::uint64_t alignment = 1;
    std::uint64_t size = 0;
  };
  struct Field {
    Id structure;
    Word member;
    Word offset;
  };

  [[nodiscard]] Word stride_of(Id array) const {
    return index_.decoration_value(array, Decoration::ArrayStride).value_or(0);
  }
  [[nodiscard]] Word matrix_stride(const Field& field) const {
    return index_.decoration_value(field.structure, Decoration::MatrixStride, field.member).value_or(0);
  }
  [[nodiscard]] std::uint64_t padded(std::uint64_t alignment) const {
    return std140_ ? round_up(alignment, 16) : alignment;
  }

  [[nodiscard]] std::vector<Field> fields_of(Id structure) const {
    std::vector<Field> fields;
    index_.for_each_annotation(structure, [&](const Annotation& annotation) {
      if (annotation.decoration == Decoration::Offset && annotation.member != no_member) {
        fields.push_back({structure, annotation.member, annotation.parameters.front()});
      }
    });
    std::ranges::sort(fields, {}, &Field::offset);
    return fields;
  }

  [[nodiscard]] Extent vector_extent(Id type, std::uint64_t count) const {
    const std::uint64_t bytes = std::max(1U, index_.scalar_of(type)[2] / 8);
    return {rules_.scalar || count == 1 ? bytes : bytes * (count == 2 ? 2 : 4), bytes * count};
  }

  Extent struct_extent(Id structure) {
    if (const auto known = extents_.find(structure); known != extents_.end()) return known->second;
    Extent whole;
    for (const Field& field : fields_of(structure)) {
      const Extent part = extent_of(index_.part_type(structure, field.member), field);
      whole = {std::max(whole.alignment, part.alignment), std::max(whole.size, field.offset + part.size)};
    }
    return extents_[structure] = {padded(whole.alignment), whole.size};
  }

  Extent extent_of(Id id, const Field& field) {
    const Instruction type = index_.definition(id);
    switch (type.op()) {
      case Op::TypeInt:
      case Op::TypeFloat:
        return vector_extent(id, 1);
      case Op::TypeVector:
        return vector_extent(id, type[3]);
      case Op::TypeMatrix: {
        std::uint64_t vectors = type[3];
        std::uint64_t components = index_.definition(type[2])[3];
        if (index_.has_decoration(field.structure, Decoration::RowMajor, field.member))
          std::swap(vectors, components);
        const Extent last = vector_extent(id, components);
        return {padded(last.alignment), (vectors - 1) * matrix_stride(field) + last.size};
      }
      case Op::TypeArray:
      case Op::TypeRuntimeArray: {
        const Extent element = extent_of(type[2], field);
        const std::uint64_t length = index_.constant_value(type[3]).value_or(0);
        return {padded(element.alignment), length == 0 ? 0 : (length - 1) * stride_of(id) + element.size};
      }
      case Op::TypeStruct:
        return struct_extent(id);
      case Op::TypePointer:
        return {8, 8};
      default:
        return {};
    }
  }

  void blame_field(const Field& field, const std::string& cause, Word stride = 0) {
    if (fault_) return;
    fault_ = LayoutFault{
        field.structure, path_,
        stride != 0 ? fmt::format("has stride {}", stride) : fmt::format("is at offset {}", field.offset),
        fmt::format("member {}, at offset {}, {}", field.member, field.offset, cause)};
  }

  void check_struct(Id structure, std::uint64_t start) {
    // Only a struct's place within 16 bytes matters, which bounds the work on nested arrays.
    if (!checked_.insert(std::uint64_t{structure} << 4 | start % 16).second) return;
    std::uint64_t free_from = 0;
    for (const Field& field : fields_of(structure)) {
      const Id type = index_.part_type(structure, field.member);
      const Op op = index_.definition(type).op();
      const Extent extent = extent_of(type, field);
      const bool loose = op == Op::TypeVector && rules_.relaxed && !rules_.scalar;
      const std::uint64_t alignment = loose ? vector_extent(type, 1).alignment : extent.alignment;
      path_.push_back(field.member);
      if (field.offset % alignment != 0)
        blame_field(field, fmt::format("is not aligned to {} bytes", alignment));
      if (field.offset < free_from)
        blame_field(field, "overlaps the member before it, or that member's padding");
      if (loose && straddles(start + field.offset, extent.size))
        blame_field(field, "straddles a 16-byte boundary");
      check_contents(type, field, start + field.offset);
      path_.pop_back();
      free_from = field.offset + extent.size;
      if (!rules_.scalar && (op == Op::TypeArray || op == Op::TypeStruct))
        free_from = round_up(free_from, alignment);
    }
  }

  void check_contents(Id id, const Field& field, std::uint64_t start) {
    const Instruction type = index_.definition(id);
    if (type.op() == Op::TypeStruct) return check_struct(id, start);
    if (!is_array(type.op()) && type.op() != Op::TypeMatrix) return;
    const Word stride = is_array(type.op()) ? stride_of(id) : matrix_stride(field);
    if (const std::uint64_t alignment = extent_of(id, field).alignment; stride % alignment != 0) {
      blame_field(field, fmt::format("has a stride of {}, which is not a multiple of {}", stride, alignment),
                  stride);
    }
    if (!is_array(type.op())) return;
    const bool of_structs = index_.definition(type[2]).op() == Op::TypeStruct;
    const std::uint64_t length = of_structs ? index_.constant_value(type[3]).value_or(runtime_length_) : 1;
    for (Word element = 0; element < std::clamp<std::uint64_t>(length, 1, distinct_elements); ++element) {
      path_.push_back(element);
      check_contents(type[2], field, start + std::uint64_t{element} * stride);
      path_.pop_back();
    }
  }

  const Index& index_;
  LayoutRules rules_;
  /// How many elements of a runtime array are judged. The validator judges one.
  Word runtime_length_;
  bool std140_;
  std::unordered_map<Id, Extent> extents_;
  std::unordered_set<std::uint64_t> checked_;
  std::vector<Word> path_;
  std::optional<LayoutFault> fault_;
};

std::vector<Enable> weakest_addition(const Index& index, Id block, bool uniform, LayoutRules rules,
                                     const Target& target) {
  const auto passes = [&](LayoutRules tried) { return !LayoutChecker(index, tried, uniform).check(block); };
  if (!passes({.scalar = true})) return {};
  const LayoutRules enabled = layout_rules(target);
  const bool prefer_scalar =
      target.device && enabled.scalar && !passes({enabled.relaxed, enabled.std430_uniforms});
  if (!prefer_scalar) {
    if (passes({true, rules.std430_uniforms})) return {relaxed_layout};
    if (passes({rules.relaxed, true})) return {std430_uniforms};
    if (passes({true, true})) return {relaxed_layout, std430_uniforms};
  }
  return {scalar_layout};
}

}  // namespace

LayoutRules layout_rules(const Target& target) {
  return {.relaxed = relaxed_layout.is_core(target) || device_has(target, relaxed_layout.extension),
          .std430_uniforms = device_has(target, std430_uniforms.feature),
          .scalar = target.device ? device_has(target, scalar_layout.feature) : target.scalar_block_layout};
}

std::optional<LayoutFault> find_layout_fault(const Index& index, Id block, LayoutRules rules, bool uniform) {
  return LayoutChecker(index, rules, uniform, distinct_elements).check(block);
}

std::vector<LayoutNeed> find_layout_needs(const Index& index, LayoutRules rules, const Target& target) {
  std::vector<LayoutNeed> needs;
  for (const Instruction global : index.module()[Section::globals]) {
    // Buffer references have a pointer type and no variable.
    const Instruction pointer = global.op() == Op::Variable ? index.definition(global[1]) : global;
    if (pointer.op() != Op::TypePointer) continue;
    const auto storage = pointer.as<StorageClass>(2);
    const bool bound = storage == StorageClass::Uniform || storage == StorageClass::StorageBuffer ||
                       storage == StorageClass::PushConstant;
    if (global.op() == Op::Variable ? !bound : storage != StorageClass::PhysicalStorageBuffer) continue;
    const Id block = index.without_arrays(pointer[3]);
    const bool is_block = index.has_decoration(block, Decoration::Block);
    if (!is_block && !index.has_decoration(block, Decoration::BufferBlock)) continue;
    const bool uniform = is_block && storage == StorageClass::Uniform;
    if (std::optional<LayoutFault> fault = LayoutChecker(index, rules, uniform).check(block)) {
      needs.push_back({std::move(*fault), weakest_addition(index, block, uniform, rules, target)});
    }
  }
  return needs;
}

}  // namespace kiln
