# The repairs to glslang's output, and refusals in GLSL's terms.
target_sources(kiln_shadergen PRIVATE
  composite_twins.cpp compute_derivatives.cpp constant_conversions.cpp constant_lookups.cpp constant_reductions.cpp
  conversions.cpp culprit.cpp glsl_terms.cpp glslang_declarations.cpp image_arguments.cpp loop_hints.cpp
  member_locations.cpp non_uniform.cpp number_writer.cpp operand_widths.cpp sampled_images.cpp)
target_sources(kiln_shadergen PRIVATE
  buffer_blocks.cpp built_ins.cpp composites.cpp declarations.cpp descriptor_arrays.cpp device.cpp environment.cpp
  explicit_layout.cpp groups.cpp helper_invocation.cpp hints.cpp interfaces.cpp legalize.cpp legalizer.cpp lower.cpp
  modes.cpp raise.cpp spirv_tools.cpp validation_proxy.cpp)
# The rules that validators have gained since 2023.
target_sources(kiln_shadergen PRIVATE
  alignment.cpp constant_composites.cpp image_formats.cpp image_operands.cpp loop_headers.cpp memory_semantics.cpp
  mesh_outputs.cpp module_dump.cpp negative_indices.cpp opaque_stores.cpp repeated_decorations.cpp runtime_arrays.cpp
  single_variables.cpp subgroup_operands.cpp subgroup_size.cpp tessellation_levels.cpp variable_pointers.cpp
  varying_references.cpp)
