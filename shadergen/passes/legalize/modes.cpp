// Execution modes: the origin, repeats and the workgroup size.
#include <algorithm>

#include "shadergen/passes/legalize/passes.hpp"
#include "shadergen/target/registry.hpp"
#include "shadergen/target/workgroup_size.hpp"

namespace kiln::passes {
namespace {

constexpr const char* origin_vuid = "VUID-StandaloneSpirv-OriginLowerLeft-04653";
constexpr const char* spirv_modes = "SPIR-V: Execution Mode";
constexpr const char* local_size_id_vuid = "VUID-RuntimeSpirv-LocalSizeId-06434";
constexpr const char* limit_vuids = "VUID-RuntimeSpirv-x-06429 to 06432";
constexpr Rule origin_missing{codes::origin_missing, origin_vuid, "add OriginUpperLeft"};
constexpr Rule origin_lower_left{codes::origin_lower_left, origin_vuid};
constexpr Rule origin_operands{codes::origin_operands, spirv_modes, "cut the operands"};
constexpr Rule origin_misplaced{codes::origin_misplaced, spirv_modes, "drop the mode"};
constexpr Rule pixel_center_integer{codes::pixel_center_integer,
                                    "VUID-StandaloneSpirv-PixelCenterInteger-04654"};
constexpr Rule mode_repeated{codes::mode_repeated, spirv_modes, "keep the first"};
constexpr Rule size_conflict{codes::workgroup_size_conflict, spirv_modes};
constexpr Rule size_missing{codes::workgroup_size_missing, "VUID-StandaloneSpirv-None-10685"};
constexpr Rule size_zero{codes::workgroup_size_zero, "SPIR-V: Universal Validation Rules"};
constexpr Rule size_limit{codes::workgroup_size_limit, limit_vuids};
constexpr Rule default_size_limit{codes::workgroup_size_default, limit_vuids, "", Severity::warning};
constexpr Rule derivative_group{codes::workgroup_size_derivatives, spirv_modes};
constexpr Rule local_size_id{codes::local_size_id, local_size_id_vuid,
                             "use LocalSize or a WorkgroupSize constant"};
constexpr Rule local_size_id_shared{codes::local_size_id_shared, local_size_id_vuid};

bool is_fragment_function(const Module& module, Id function) {
  for (const Instruction entry : module[Section::entry_points]) {
    if (entry[2] == function && entry.as<ExecutionModel>(1) == ExecutionModel::Fragment) return true;
  }
  return false;
}

bool same_size(const Index& index, Instruction first, Instruction second) {
  const WorkgroupSize a(index, first);
  const WorkgroupSize b(index, second);
  return !a.specializable && !b.specializable && a.size == b.size;
}

/// Returns the words of the mode to keep: all, some or none.
Words settle_mode(Legalizer& legalizer, Instruction mode, const Code& kept) {
  const Id function = mode[1];
  const auto kind = mode.as<ExecutionMode>(2);
  Words words = mode.words(1);
  if (kind == ExecutionMode::OriginLowerLeft) {
    legalizer.report(origin_lower_left, function,
                     "{0} has OriginLowerLeft, and flipping it needs the framebuffer's height");
  } else if (kind == ExecutionMode::PixelCenterInteger) {
    legalizer.report(pixel_center_integer, function,
                     "{0} has PixelCenterInteger, and dropping it would move every pixel");
  } else if (kind == ExecutionMode::OriginUpperLeft && !is_fragment_function(legalizer.module, function)) {
    legalizer.report(origin_misplaced, function, "{0} has OriginUpperLeft but is not a fragment entry point");
    return {};
  } else if (kind == ExecutionMode::OriginUpperLeft && words.size() > 2) {
    legalizer.report(origin_operands, function, "OriginUpperLeft on {0} has {1} stray operands",
                     words.size() - 2);
    words = words.first(2);
  }
  for (const Instruction earlier : kept) {
    const bool two_sizes = earlier[1] == function && is_local_size(earlier) && is_local_size(mode);
    if (std::ranges::equal(earlier.words(1), words) ||
        (two_sizes && same_size(legalizer.index(), earlier, mode))) {
      legalizer.report(mode_repeated, function, "{0} has {1} more than once",
                       two_sizes ? "its workgroup size" : name_of(OperandKind::ExecutionMode, mode[2]));
      return {};
    }
    if (two_sizes) legalizer.report(size_conflict, function, "{0} has two different workgroup sizes");
  }
  return words;
}

/// Validators from before SPV_KHR_compute_shader_derivatives lack this rule.
void check_derivative_groups(Legalizer& legalizer, const EntryPoint& entry, const WorkgroupSize& given) {
  const Code& modes = legalizer.module[Section::execution_modes];
  const auto [x, y, z] = given.size;
  if (find_mode(modes, entry.function, ExecutionMode::DerivativeGroupQuadsKHR) &&
      (x % 2 != 0 || y % 2 != 0)) {
    legalizer.report(derivative_group, entry,
                     "{0} takes derivatives in quads, which do not tile its workgroup of {1}x{2}x{3}", x, y,
                     z);
  }
  if (find_mode(modes, entry.function, ExecutionMode::DerivativeGroupLinearKHR) && x * y * z % 4 != 0) {
    legalizer.report(derivative_group, entry,
                     "{0} takes derivatives in fours, which do not divide its workgroup of {1}x{2}x{3}", x, y,
                     z);
  }
}

void check_size(Legalizer& legalizer, const EntryPoint& entry, Instruction source, bool in_force) {
  const WorkgroupSize given(legalizer.index(), source);
  const auto [x, y, z] = given.size;
  if (given.always_empty) {
    legalizer.report(size_zero, entry, "{0} has an empty workgroup of {1}x{2}x{3}", x, y, z);
  }
  if (in_force && !given.specializable) check_derivative_groups(legalizer, entry, given);
  if (!in_force || !legalizer.target.device || entry.model != ExecutionModel::GLCompute) return;
  const auto [max_x, max_y, max_z] = legalizer.target.device->max_workgroup_size;
  const Word max_invocations = legalizer.target.device->max_workgroup_invocations;
  if (x > max_x || y > max_y || z > max_z || static_cast<double>(x) * y * z > max_invocations) {
    legalizer.report(
        given.specializable ? default_size_limit : size_limit, entry,
        "{0} has a workgroup of {1}x{2}x{3}; the device allows {4}x{5}x{6}, and {7} invocations in all", x, y,
        z, max_x, max_y, max_z, max_invocations);
  }
}

}  // namespace

void lower_local_size_id(Legalizer& legalizer) {
  if (!legalizer.below(2) && has_maintenance4(legalizer.target)) return;
  bool has_any = false;
  for (const Instruction mode : legalizer.module[Section::execution_modes]) {
    if (!is_local_size_id(mode)) continue;
    legalizer.report(local_size_id, mode[1], "{0} has LocalSizeId, which needs SPIR-V 1.2 and maintenance4");
    has_any = true;
  }
  if (!has_any) return;
  if (const Id function = replace_local_size_ids(legalizer.index(), legalizer.edit()); function != 0)
    legalizer.report(local_size_id_shared, function, "{0} {1}", shared_size_fault);
}

void settle_execution_modes(Legalizer& legalizer) {
  Code kept;
  for (const Instruction mode : legalizer.module[Section::execution_modes]) {
    if (const Words words = settle_mode(legalizer, mode, kept); !words.empty()) kept.emit(mode.op(), words);
  }
  for (const Instruction instruction : legalizer.module[Section::entry_points]) {
    const EntryPoint entry(instruction);
    if (entry.model == ExecutionModel::Fragment &&
        !find_mode(kept, entry.function, ExecutionMode::OriginUpperLeft) &&
        !find_mode(kept, entry.function, ExecutionMode::OriginLowerLeft)) {
      legalizer.report(origin_missing, entry, "fragment {0} has no origin");
      kept.emit(Op::ExecutionMode, entry.function, ExecutionMode::OriginUpperLeft);
    }
  }
  legalizer.overwrite(Section::execution_modes) = std::move(kept);
}

void check_workgroup_sizes(Legalizer& legalizer) {
  const Code& modes = legalizer.module[Section::execution_modes];
  for (const Instruction instruction : legalizer.module[Section::entry_points]) {
    const EntryPoint entry(instruction);
    if (entry.model < ExecutionModel::GLCompute) continue;
    const Instruction constant = workgroup_size_constant(legalizer.index());
    Instruction mode = find_mode(modes, entry.function, ExecutionMode::LocalSize);
    if (!mode) mode = find_mode(modes, entry.function, ExecutionMode::LocalSizeId);
    if (constant) check_size(legalizer, entry, constant, true);
    if (mode) check_size(legalizer, entry, mode, !constant);
    if (!constant && !mode && entry.model == ExecutionModel::GLCompute &&
        !find_mode(modes, entry.function, ExecutionMode::TileShadingRateQCOM)) {
      legalizer.report(size_missing, entry, "compute {0} has no workgroup size");
    }
  }
}

}  // namespace kiln::passes
