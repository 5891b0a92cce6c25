// The operations of kiln::emit::Emitter. Each means what its namesake in GLSL means.
#pragma once

#include <cstdint>

#include <kiln/emit/types.hpp>

namespace kiln::emit {

/// Operands share one type, except that a scalar widens to go with a vector. Nothing else converts by itself.
// clang-format off
enum class Op : std::uint16_t {
  // `multiply` is the linear-algebra product when an operand is a matrix. `remainder` takes the sign of the
  // dividend, as % does in C++, and `mod` that of the divisor.
  negate, add, subtract, multiply, divide, remainder, mod,
  // These promise that the integer result does not overflow. The hint is emitted where the target allows it.
  add_no_wrap, subtract_no_wrap, multiply_no_wrap,
  // The carry, the borrow, and the upper half of the product.
  add_carry, subtract_borrow, multiply_high,

  bit_not, bit_and, bit_or, bit_xor, shift_left, shift_right,
  bit_count, bit_reverse, find_lsb, find_msb, bitfield_extract, bitfield_insert,

  // Component by component. `select` takes a condition, then two values of any one type.
  equal, not_equal, less, less_equal, greater, greater_equal, is_nan, is_inf,
  logical_not, logical_and, logical_or, any, all, select,

  abs, sign, floor, ceil, trunc, round, round_even, fract, min, max, clamp, mix, step, smoothstep, fma,
  // As min, max and clamp, but a NaN operand loses to a number.
  nmin, nmax, nclamp,
  // The two results each of GLSL's modf (whose other is `trunc`) and frexp.
  modf_fraction, frexp_significand, frexp_exponent, ldexp,
  radians, degrees, sin, cos, tan, asin, acos, atan, atan2, sinh, cosh, tanh, asinh, acosh, atanh,
  pow, exp, log, exp2, log2, sqrt, inverse_sqrt,

  dot, cross, length, distance, normalize, face_forward, reflect, refract,
  transpose, determinant, inverse, outer_product,

  pack_snorm4x8, pack_unorm4x8, pack_snorm2x16, pack_unorm2x16, pack_half2x16, pack_double2x32,
  unpack_snorm4x8, unpack_unorm4x8, unpack_snorm2x16, unpack_unorm2x16, unpack_half2x16, unpack_double2x32,

  // Fragment shaders only. The first operand of an interpolation is the place of an input.
  dfdx, dfdy, fwidth, dfdx_fine, dfdy_fine, fwidth_fine, dfdx_coarse, dfdy_coarse, fwidth_coarse,
  interpolate_at_centroid, interpolate_at_sample, interpolate_at_offset,

  // Marks an index into an array of descriptors as one that may differ among invocations.
  non_uniform,

  subgroup_elect, subgroup_all, subgroup_any, subgroup_all_equal,
  subgroup_ballot, subgroup_inverse_ballot, subgroup_ballot_bit_extract, subgroup_ballot_find_lsb,
  subgroup_ballot_find_msb, subgroup_ballot_bit_count, subgroup_ballot_inclusive_bit_count,
  subgroup_ballot_exclusive_bit_count, subgroup_broadcast, subgroup_broadcast_first,
  subgroup_shuffle, subgroup_shuffle_xor, subgroup_shuffle_up, subgroup_shuffle_down,
  quad_broadcast, quad_swap_horizontal, quad_swap_vertical, quad_swap_diagonal,
};
// clang-format on

/// How a subgroup's values are combined. The last three are logical on bools, and bitwise on integers.
enum class Fold : std::uint8_t { add, multiply, min, max, bit_and, bit_or, bit_xor };

/// Whose values an invocation gets: everyone's, those up to its own, or those before its own.
enum class Scan : std::uint8_t { reduce, inclusive, exclusive };

enum class Atomic : std::uint8_t {
  load,
  store,
  exchange,
  compare_exchange,
  add,
  min,
  max,
  bit_and,
  bit_or,
  bit_xor
};

enum class Barrier : std::uint8_t {
  /// Waits for the whole workgroup, and orders its accesses to the memory.
  workgroup,
  /// The same for the subgroup.
  subgroup,
  /// Waits for nobody, and orders this invocation's accesses as the whole device sees them.
  memory,
};

enum class Memory : std::uint8_t { workgroup, buffers, images, all };

/// The optional operands of sampling. Without `lod` or gradients, the level comes from derivatives, which
/// only fragment shaders have.
struct Sampling {
  Operand lod;
  Operand bias;
  Operand dx;
  Operand dy;
  /// In texels. It must be a constant, except in a gather.
  Operand offset;
  /// The reference depth, which a depth texture needs and no other takes.
  Operand compare;
};

enum class ImageQuery : std::uint8_t {
  /// Takes a level for a texture with levels. An array's layers are the last component.
  size,
  levels,
  samples,
  /// Takes coordinates. Fragment shaders only.
  lod,
};

}  // namespace kiln::emit
