#include "shadergen/passes/legalize/legalize.hpp"

#include "shadergen/passes/legalize/glslang_faults.hpp"
#include "shadergen/passes/legalize/passes.hpp"

namespace kiln {
namespace {

using namespace passes;

constexpr std::array built_passes{
    derive_memory_model,      lower_local_size_id,      settle_execution_modes,     check_workgroup_sizes,
    settle_helper_invocation, settle_interfaces,        lower_terminate_invocation, drop_hints,
    settle_declarations,      mark_unwritten_resources, check_device_features,      check_block_layouts,
};

constexpr std::array repair_passes{
    flatten_decoration_groups,
    resolve_linkage,
    settle_instruction_sets,
    // These mend ill-typed code, so they precede all that trust types.
    hoist_constant_lookups,
    convert_composite_twins,
    complete_conversions,
    specialize_image_arguments,
    lower_constant_conversions,
    expand_constant_reductions,
    zero_ungrouped_derivatives,
    compute_in_32_bits,
    spread_non_uniform,
    move_sampled_images,
    drop_conflicting_loop_hints,
    drop_block_locations,
    lower_local_size_id,
    settle_execution_modes,
    check_workgroup_sizes,
    move_buffer_blocks,
    mark_unsized_structs,
    check_subgroup_size,
    settle_memory_semantics,
    settle_alignments,
    settle_subgroup_operands,
    settle_constant_composites,
    unsign_negative_indices,
    widen_image_operands,
    mark_tessellation_levels,
    split_selecting_loop_headers,
    merge_equal_branch_targets,
    unwrap_sampled_buffers,
    settle_helper_invocation,
    flatten_descriptor_arrays,
    drop_descriptor_array_strides,
    // This converts with OpCopyLogical, and leaves it to the next pass to expand that where it must.
    strip_explicit_layouts,
    expand_composite_operations,
    lower_instructions,
    lower_terminate_invocation,
    // These look at what the module has come to use, so they follow all that rewrite it.
    settle_interfaces,
    merge_repeated_built_ins,
    unlist_second_variables,
    drop_hints,
    drop_repeated_decorations,
    correct_glslang_declarations,
    settle_declarations,
    check_image_formats,
    check_opaque_stores,
    check_variable_pointers,
    check_varying_references,
    check_mesh_outputs,
    mark_unwritten_resources,
    check_device_features,
    check_block_layouts,
};

}  // namespace

std::vector<Finding> legalize(Module& module, const Target& target, Provenance provenance) {
  Legalizer legalizer(module, target, provenance);
  legalizer.run(check_environment);
  if (!legalizer.refused()) legalizer.run(choose_version);
  if (legalizer.refused()) return legalizer.take_findings();

  if (provenance == Provenance::built) {
    for (const auto pass : built_passes) legalizer.run(pass);
    return legalizer.take_findings();
  }
  // Flattening groups is not a repair, so it is undone if nothing else was needed.
  std::optional<Module> with_groups;
  if (has_opcode(module[Section::annotations], Op::DecorationGroup)) with_groups = module;
  for (const auto pass : repair_passes) legalizer.run(pass);
  if (with_groups && !legalizer.repaired()) module = std::move(*with_groups);
  return legalizer.take_findings();
}

Diagnostic to_diagnostic(const Finding& finding) {
  if (!finding.repair.empty())
    return {Severity::note, finding.code, finding.message + "; repaired: " + finding.repair};
  return {finding.severity, finding.code, finding.message, finding.file, finding.line};
}

}  // namespace kiln
