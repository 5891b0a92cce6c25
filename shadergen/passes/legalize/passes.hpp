// The passes of legalize, by file. legalize.cpp holds their order.
#pragma once

#include <vector>

#include "shadergen/passes/legalize/job.hpp"

namespace kiln::passes {

// environment.cpp
/// Refuses OpenCL kernels, modules that may be either kind, and physical addressing.
void check_environment(Job& job);
/// Sets the header's version. The passes after it make the rest agree.
void choose_version(Job& job);
void derive_memory_model(Job& job);
void resolve_linkage(Job& job);
/// Drops OpenCL.std if it is never called, and non-semantic sets if the target cannot take them.
void settle_instruction_sets(Job& job);

// modes.cpp
void lower_local_size_id(Job& job);
/// Leaves one origin on each fragment entry point, and no mode twice.
void settle_execution_modes(Job& job);
void check_workgroup_sizes(Job& job);

// interfaces.cpp
/// Lists each entry point's globals, and adds the Flat and DepthReplacing that they call for.
void settle_interfaces(Job& job);

// built_ins.cpp
/// Where an interface has two variables for one built-in, the first takes over the second's uses.
void merge_repeated_built_ins(Job& job);

// hints.cpp
/// Drops what the target cannot take and results do not depend on.
void drop_hints(Job& job);
/// The instruction's operands, with some bits of its masks cleared and their parameters gone.
[[nodiscard]] std::vector<Word> without_mask_bits(Instruction instruction, OperandKind kind, Word bits);

// declarations.cpp
/// Makes capabilities and extensions match what is used and what the target allows.
void settle_declarations(Job& job);

// device.cpp
void check_device_features(Job& job);
void check_block_layouts(Job& job);

// groups.cpp
/// Applies each group's decorations directly, so that no other pass need know of groups.
void flatten_decoration_groups(Job& job);

// buffer_blocks.cpp
/// From 1.4, moves BufferBlock variables and the pointers derived from them to StorageBuffer.
void move_buffer_blocks(Job& job);

// explicit_layout.cpp
/// Gives undecorated twins of their types to variables that may not have a layout.
void strip_explicit_layouts(Job& job);

// descriptor_arrays.cpp
/// Gives an array of arrays of descriptors one dimension, in the order in which a host binds them.
void flatten_descriptor_arrays(Job& job);
void drop_descriptor_array_strides(Job& job);

// raise.cpp
void merge_equal_branch_targets(Job& job);
void unwrap_sampled_buffers(Job& job);

// helpers.cpp
/// Keeps HelperInvocation true after a demotion, in the way that the version has for it.
void settle_helper_invocation(Job& job);

// composites.cpp
/// Below 1.4, expands OpCopyLogical and the OpSelect forms that came with it.
void expand_composite_operations(Job& job);

// lower.cpp
/// Rewrites or refuses the forms of old instructions that only later versions allow.
void lower_instructions(Job& job);
void lower_terminate_invocation(Job& job);
/// Replaces an OpCopyMemory by a load and a store, converting between the two types if they differ.
void split_copy_memory(Job& job, Instruction copy, Id stored_type, Id loaded_type);

}  // namespace kiln::passes
