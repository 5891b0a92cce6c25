#include "shadergen/target/workgroup_size.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "shadergen/base/error.hpp"
#include "shadergen/target/registry.hpp"
#include "shadergen/target/usage.hpp"

namespace kiln {
namespace {

bool all_sizes_equal(const spirv::Module& module, spirv::Instruction mode) {
  for (const spirv::Instruction other : module[spirv::Section::execution_modes]) {
    if (is_local_size(other) && !std::ranges::equal(other.words(2), mode.words(2))) return false;
  }
  return true;
}

void add_workgroup_size_constant(const spirv::Index& index, spirv::Rewriter& edit, spirv::Instruction mode) {
  using namespace spirv;
  Code& globals = edit.append(Section::globals);
  const Id uint = edit.type(Op::TypeInt, {32, 0});
  std::array<Id, 3> parts{mode[3], mode[4], mode[5]};
  for (Id& part : parts) {
    if (index.type_of(part) == uint) continue;
    // Adding zero is the one way to change a specialization constant's signedness.
    const Id given = std::exchange(part, edit.new_id());
    globals.emit(Op::SpecConstantOp, uint, part, Op::IAdd, given, edit.uint_constant(0));
  }
  const Id constant = edit.new_id();
  globals.emit(Op::SpecConstantComposite, edit.type(Op::TypeVector, {uint, 3}), constant, parts);
  edit.append(Section::annotations).emit(Op::Decorate, constant, Decoration::BuiltIn, BuiltIn::WorkgroupSize);
}

}  // namespace

WorkgroupSize::WorkgroupSize(const spirv::Index& index, spirv::Instruction source) {
  using spirv::Op;
  const bool is_replicated = source.op() == Op::ConstantCompositeReplicateEXT ||
                             source.op() == Op::SpecConstantCompositeReplicateEXT;
  for (std::uint32_t axis = 0; axis < 3; ++axis) {
    const spirv::Word operand = source[is_replicated ? 3 : 3 + axis];
    if (source.op() == Op::ExecutionMode || source.op() == Op::ConstantNull) {
      size[axis] = operand;
      always_empty |= operand == 0;
    } else if (const std::optional<std::uint64_t> value = index.constant_value(operand)) {
      size[axis] = spirv::word(*value);
      always_empty |= *value == 0;
    } else {
      specializable = true;
      if (index.definition(operand).op() == Op::SpecConstant) size[axis] = index.definition(operand)[3];
    }
  }
}

bool is_local_size(spirv::Instruction mode) {
  const auto kind = mode.as<spirv::ExecutionMode>(2);
  return kind == spirv::ExecutionMode::LocalSize || kind == spirv::ExecutionMode::LocalSizeId;
}

bool is_local_size_id(spirv::Instruction mode) {
  return mode.op() == spirv::Op::ExecutionModeId &&
         mode.as<spirv::ExecutionMode>(2) == spirv::ExecutionMode::LocalSizeId;
}

spirv::Instruction workgroup_size_constant(const spirv::Index& index) {
  const std::vector<spirv::Id> ids = ids_of_built_in(index.module(), spirv::BuiltIn::WorkgroupSize);
  return ids.empty() ? spirv::Instruction() : index.definition(ids.front());
}

spirv::Id replace_local_size_ids(const spirv::Index& index, spirv::Rewriter& edit) {
  using namespace spirv;
  Id unreplaceable = 0;
  bool has_constant = static_cast<bool>(workgroup_size_constant(index));
  for (const Instruction mode : index.module()[Section::execution_modes]) {
    if (!is_local_size_id(mode)) continue;
    WorkgroupSize given(index, mode);
    if (given.specializable && !std::exchange(has_constant, true)) {
      if (all_sizes_equal(index.module(), mode)) {
        add_workgroup_size_constant(index, edit, mode);
      } else {
        unreplaceable = mode[1];
      }
    }
    if (given.specializable) std::ranges::replace(given.size, 0U, 1U);
    edit.replace(mode).emit(Op::ExecutionMode, mode[1], ExecutionMode::LocalSize, given.size);
  }
  return unreplaceable;
}

Result<bool> avoid_local_size_id(spirv::Module& module, const Target& target) {
  bool has_any = false;
  for (const spirv::Instruction mode : module[spirv::Section::execution_modes])
    has_any |= is_local_size_id(mode);
  if (!has_any || device_has(target, "maintenance4")) return false;
  const spirv::Index index(module);
  spirv::Rewriter edit(module, index);
  if (const spirv::Id function = replace_local_size_ids(index, edit); function != 0)
    return fail(codes::local_size_id_shared,
                fmt::format("{} {}", index.describe(function), shared_size_fault));
  return edit.commit();
}

}  // namespace kiln
