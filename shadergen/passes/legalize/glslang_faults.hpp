// The passes that repair what glslang makes of valid GLSL, by file. legalize.cpp holds their order.
#pragma once

#include "shadergen/passes/legalize/legalizer.hpp"

namespace kiln::passes {

/// An ill-typed instruction has no meaning of its own. It can be repaired only if its maker is known, and
/// with that the source that it stands for.
[[nodiscard]] inline bool is_from_glslang(const Module& module) {
  constexpr Word glslang = 8;
  constexpr Word shaderc = 13;
  return module.generator >> 16 == glslang || module.generator >> 16 == shaderc;
}

/// The type that an OpCompositeExtract really reaches, whatever its result type says.
[[nodiscard]] inline Id extracted_type(const Index& index, Instruction extract) {
  Id type = index.type_of(extract[3]);
  for (const Word part : extract.words(4)) type = index.part_type(type, part);
  return type;
}

// composite_twins.cpp
/// Converts a value that is used as another layout of its type, with the bools that a block keeps as
/// integers.
void convert_composite_twins(Legalizer& legalizer);

// conversions.cpp
/// Supplies the steps that glslang leaves out of constructors of 8- and 16-bit types.
void complete_conversions(Legalizer& legalizer);

// constant_conversions.cpp
/// Below 1.4, spells out UConvert in specialization constants.
void lower_constant_conversions(Legalizer& legalizer);

// constant_lookups.cpp
/// Makes a constant of `table[N]`, where N is a specialization constant and the value is used as one.
void hoist_constant_lookups(Legalizer& legalizer);

// constant_reductions.cpp
void expand_constant_reductions(Legalizer& legalizer);

// operand_widths.cpp
/// Does derivatives and bit operations in 32 bits, the only width that Vulkan has them for.
void compute_in_32_bits(Legalizer& legalizer);

// compute_derivatives.cpp
/// Without a derivative group, GLSL's derivatives are 0.
void zero_ungrouped_derivatives(Legalizer& legalizer);

// image_arguments.cpp
/// Copies a function for each format of the images that it is called with.
void specialize_image_arguments(Legalizer& legalizer);

// non_uniform.cpp
/// Carries NonUniform from an index to the image or sampler that an access is given.
void spread_non_uniform(Legalizer& legalizer);

// sampled_images.cpp
/// Combines an image with its sampler in the block that uses the two.
void move_sampled_images(Legalizer& legalizer);

// loop_hints.cpp
void drop_conflicting_loop_hints(Legalizer& legalizer);

// member_locations.cpp
/// Where a block and all its members have locations, the members' hold.
void drop_block_locations(Legalizer& legalizer);

// glslang_declarations.cpp
/// Declares what glslang forgets, and drops what the other repairs have left unused.
void correct_glslang_declarations(Legalizer& legalizer);

}  // namespace kiln::passes
