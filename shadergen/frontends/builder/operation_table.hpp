// For each Op: the operands that it takes, and its opcode for each kind of component.
#pragma once

#include <cstdint>

#include <kiln/emit/operations.hpp>

#include "shadergen/frontends/builder/type_table.hpp"
#include "shadergen/spirv/generated/enums.hpp"

namespace kiln::emit {

// Short names for the tables of operations and built-ins.
inline constexpr Type truth{Scalar::boolean};
inline constexpr Type sint{Scalar::i32};
inline constexpr Type uint{Scalar::u32};
inline constexpr Type uvec2{Scalar::u32, 2};
inline constexpr Type uvec3{Scalar::u32, 3};
inline constexpr Type uvec4{Scalar::u32, 4};
inline constexpr Type real32{Scalar::f32};
inline constexpr Type vec2{Scalar::f32, 2};
inline constexpr Type vec4{Scalar::f32, 4};
inline constexpr Type real64{Scalar::f64};

/// A core instruction, one of GLSL.std.450, or by default none.
struct Opcode {
  constexpr Opcode() = default;
  constexpr Opcode(spirv::Op op) : number(static_cast<std::uint16_t>(op)) {}
  constexpr Opcode(spirv::GlslStd450 op) : number(static_cast<std::uint16_t>(op)), extended(true) {}

  std::uint16_t number = 0;
  bool extended = false;
};

struct Opcodes {
  Opcode real;
  Opcode signed_integer;
  Opcode unsigned_integer;
  Opcode boolean;

  [[nodiscard]] constexpr Opcode pick(Scalar scalar) const {
    if (is_float(scalar)) return real;
    if (is_integer(scalar)) return is_signed(scalar) ? signed_integer : unsigned_integer;
    return scalar == Scalar::boolean ? boolean : Opcode{};
  }
};

/// How the types of the operands and the result relate. T is the operands' common scalar or vector type.
enum class Signature : std::uint8_t {
  /// T... -> T
  same,
  /// Also for matrices, and for specialization constants.
  arithmetic,
  no_wrap,
  derivative,
  /// T... -> as many bools, as many ints, or one component.
  to_bools,
  to_ints,
  to_scalar,
  /// T... -> one member of the pair that the instruction gives.
  second_of_pair,
  first_of_pair,
  first_with_exponent,
  exponent,
  /// T and integers, which have as many components as T or only one.
  with_integers,
  bitfield,
  /// One operand of type `from`, and a result of type `to`.
  fixed,
  select,
  cross,
  refract,
  matrix,
  interpolate,
  non_uniform,
  subgroup,
};

/// The component sizes that Vulkan allows, as a mask of bit counts.
enum Widths : std::uint8_t { any_width = 8 | 16 | 32 | 64, up_to_32 = 16 | 32, only_32 = 32 };

struct Operation {
  Op op;
  const char* name;
  std::uint8_t arity;
  Signature form;
  Opcodes opcodes;
  Widths widths = any_width;
  /// Where they are fixed. A subgroup operation without them takes and gives T.
  Type from;
  Type to;
};

/// Null for a value outside the enumeration.
[[nodiscard]] const Operation* find_operation(Op op);

}  // namespace kiln::emit
