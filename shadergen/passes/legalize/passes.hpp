// The passes of legalize, by file. legalize.cpp holds their order.
#pragma once

#include <vector>

#include "shadergen/passes/legalize/legalizer.hpp"

namespace kiln::passes {

// environment.cpp
/// Refuses OpenCL kernels, modules that may be either kind, and physical addressing.
void check_environment(Legalizer& legalizer);
/// Sets the header's version. The passes after it make the rest agree.
void choose_version(Legalizer& legalizer);
void derive_memory_model(Legalizer& legalizer);
void resolve_linkage(Legalizer& legalizer);
/// Drops OpenCL.std if it is never called, and non-semantic sets if the target cannot take them.
void settle_instruction_sets(Legalizer& legalizer);

// modes.cpp
void lower_local_size_id(Legalizer& legalizer);
/// Leaves one origin on each fragment entry point, and no mode twice.
void settle_execution_modes(Legalizer& legalizer);
void check_workgroup_sizes(Legalizer& legalizer);

// interfaces.cpp
/// Lists each entry point's globals, and adds the Flat and DepthReplacing that they call for.
void settle_interfaces(Legalizer& legalizer);

// built_ins.cpp
/// Where an interface has two variables for one built-in, the first takes over the second's uses.
void merge_repeated_built_ins(Legalizer& legalizer);

// hints.cpp
/// Drops what the target cannot take and results do not depend on.
void drop_hints(Legalizer& legalizer);
/// The instruction's operands, with some bits of its masks cleared and their parameters gone.
[[nodiscard]] std::vector<Word> without_mask_bits(Instruction instruction, OperandKind kind, Word bits);

// declarations.cpp
/// Makes capabilities and extensions match what is used and what the target allows.
void settle_declarations(Legalizer& legalizer);

// Rules that Debian 12's validator lacks, a file to each.
void settle_alignments(Legalizer& legalizer);             // alignment.cpp
void settle_constant_composites(Legalizer& legalizer);    // constant_composites.cpp
void check_image_formats(Legalizer& legalizer);           // image_formats.cpp
void widen_image_operands(Legalizer& legalizer);          // image_operands.cpp
void split_selecting_loop_headers(Legalizer& legalizer);  // loop_headers.cpp
void settle_memory_semantics(Legalizer& legalizer);       // memory_semantics.cpp
void check_mesh_outputs(Legalizer& legalizer);            // mesh_outputs.cpp
void unsign_negative_indices(Legalizer& legalizer);       // negative_indices.cpp
void check_opaque_stores(Legalizer& legalizer);           // opaque_stores.cpp
void drop_repeated_decorations(Legalizer& legalizer);     // repeated_decorations.cpp
void mark_unsized_structs(Legalizer& legalizer);          // runtime_arrays.cpp
void unlist_second_variables(Legalizer& legalizer);       // single_variables.cpp
void settle_subgroup_operands(Legalizer& legalizer);      // subgroup_operands.cpp
void mark_tessellation_levels(Legalizer& legalizer);      // tessellation_levels.cpp
void check_variable_pointers(Legalizer& legalizer);       // variable_pointers.cpp
void check_varying_references(Legalizer& legalizer);      // varying_references.cpp

// subgroup_size.cpp
/// Refuses to raise a module that reads SubgroupSize to 1.6.
void check_subgroup_size(Legalizer& legalizer);

// device.cpp
/// Adds NonWritable where that saves a feature which the device lacks.
void mark_unwritten_resources(Legalizer& legalizer);
void check_device_features(Legalizer& legalizer);
void check_block_layouts(Legalizer& legalizer);

// groups.cpp
/// Applies each group's decorations directly, so that no other pass need know of groups.
void flatten_decoration_groups(Legalizer& legalizer);

// buffer_blocks.cpp
/// From 1.4, moves BufferBlock variables and the pointers derived from them to StorageBuffer.
void move_buffer_blocks(Legalizer& legalizer);

// explicit_layout.cpp
/// Gives undecorated twins of their types to variables that may not have a layout.
void strip_explicit_layouts(Legalizer& legalizer);

// descriptor_arrays.cpp
/// Gives an array of arrays of descriptors one dimension, in the order in which a host binds them.
void flatten_descriptor_arrays(Legalizer& legalizer);
void drop_descriptor_array_strides(Legalizer& legalizer);

// raise.cpp
void merge_equal_branch_targets(Legalizer& legalizer);
void unwrap_sampled_buffers(Legalizer& legalizer);

// helper_invocation.cpp
/// Keeps HelperInvocation true after a demotion, in the way that the version has for it.
void settle_helper_invocation(Legalizer& legalizer);

// composites.cpp
/// Below 1.4, expands OpCopyLogical and the OpSelect forms that came with it.
void expand_composite_operations(Legalizer& legalizer);

// lower.cpp
/// Rewrites or refuses the forms of old instructions that only later versions allow.
void lower_instructions(Legalizer& legalizer);
void lower_terminate_invocation(Legalizer& legalizer);
/// Replaces an OpCopyMemory by a load and a store, converting between the two types if they differ.
void split_copy_memory(Legalizer& legalizer, Instruction copy, Id stored_type, Id loaded_type);

}  // namespace kiln::passes
