// How a module made by kiln::emit::Emitter meets the pipeline around it.
#pragma once

#include <cstdint>

#include <kiln/emit/types.hpp>

namespace kiln::emit {

struct Options {
  /// Keep the names of variables, members and functions. Reflection takes its names from them.
  bool names = true;
  /// Keep source files and lines.
  bool lines = false;
};

// clang-format off
enum class BuiltIn : std::uint8_t {
  // Vertex inputs, then outputs.
  vertex_index, instance_index, base_vertex, base_instance, draw_index, position, point_size,
  // Outputs of a vertex shader and inputs of a fragment shader. Both are arrays of floats.
  clip_distance, cull_distance,
  // Fragment inputs, then outputs.
  frag_coord, front_facing, point_coord, primitive_id, layer, sample_id, sample_position, sample_mask_in,
  helper_invocation, frag_depth, sample_mask,
  // Compute inputs.
  global_invocation_id, local_invocation_id, local_invocation_index, workgroup_id, num_workgroups, subgroup_id,
  num_subgroups,
  // Vertex and fragment inputs, then inputs of every stage.
  view_index, subgroup_size, subgroup_invocation_id, subgroup_eq_mask, subgroup_ge_mask, subgroup_gt_mask,
  subgroup_le_mask, subgroup_lt_mask,
};
// clang-format on

/// Promises and requests of a fragment shader, and of a vertex shader for `invariant_position`.
enum class Mode : std::uint8_t {
  early_fragment_tests,
  depth_greater,
  depth_less,
  depth_unchanged,
  invariant_position,
};

/// A fragment input that holds integers or doubles is flat whatever it asks for.
enum class Interpolation : std::uint8_t { smooth, flat, no_perspective };
enum class SamplePoint : std::uint8_t { centre, centroid, sample };

/// For an input or an output.
struct Varying {
  Interpolation interpolation = Interpolation::smooth;
  SamplePoint at = SamplePoint::centre;
  /// The first of the location's four 32-bit components that it takes.
  std::uint32_t component = 0;
  /// Makes a fragment output the second source of dual-source blending.
  bool second_source = false;
};

enum class Access : std::uint8_t { read_write, read_only, write_only };

/// Where a descriptor is bound, and how it is used.
struct Slot {
  std::uint32_t set = 0;
  std::uint32_t binding = 0;
  /// These two are for storage buffers and storage images.
  Access access = Access::read_write;
  bool coherent = false;
  /// Resources may share a binding if all of them say so.
  bool aliased = false;
};

/// How many descriptors a binding has.
struct Count {
  bool is_array = false;
  /// 0 leaves the length of an array to the host.
  std::uint32_t length = 0;
};

struct Parameter {
  Type type;
  /// Takes a place, copies it in, and copies it back when the function returns.
  bool inout = false;
  std::string_view name;
};

}  // namespace kiln::emit
