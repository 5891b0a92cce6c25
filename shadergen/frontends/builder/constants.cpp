// Numbers from the host as constants of the shader.
#include <bit>
#include <cmath>

#include "shadergen/base/float16.hpp"
#include "shadergen/frontends/builder/codegen.hpp"

namespace kiln::emit {
namespace {

using Kind = Operand::Kind;

double real_of(const Operand& number) {
  if (number.kind == Kind::real) return std::bit_cast<double>(number.bits);
  if (number.kind == Kind::signed_integer) return static_cast<double>(static_cast<std::int64_t>(number.bits));
  return static_cast<double>(number.bits);
}

std::optional<std::uint64_t> float_bits(const Operand& number, Scalar scalar) {
  const double real = real_of(number);
  if (scalar == Scalar::f64) return std::bit_cast<std::uint64_t>(real);
  const double rounds_to_infinity = scalar == Scalar::f16 ? 65520 : 0x1.FFFFFFp127;
  if (std::isfinite(real) && std::abs(real) >= rounds_to_infinity) return std::nullopt;
  return scalar == Scalar::f16 ? to_float16(real) : std::bit_cast<std::uint32_t>(static_cast<float>(real));
}

std::optional<std::uint64_t> integer_bits(Operand number, Scalar scalar) {
  if (number.kind == Kind::real) {
    const double real = real_of(number);
    if (real != std::trunc(real) || std::abs(real) >= 0x1p63) return std::nullopt;
    number = static_cast<std::int64_t>(real);
  }
  const std::uint64_t highest = ~std::uint64_t{0} >> (64 - bits_of(scalar) + (is_signed(scalar) ? 1 : 0));
  const bool negative = number.kind == Kind::signed_integer && number.bits >> 63 != 0;
  const bool fits = negative ? is_signed(scalar) && ~number.bits <= highest : number.bits <= highest;
  return fits ? std::optional(number.bits) : std::nullopt;
}

std::uint64_t literal_bits(const Codegen& c, const Operand& number, Scalar scalar) {
  if (!is_literal(number)) refuse(codes::builder_type, "a constant needs a plain number or bool");
  if (number.kind == Kind::boolean && scalar == Scalar::boolean) return number.bits;
  if (number.kind == Kind::boolean || !is_number(scalar)) {
    refuse(codes::builder_type, "a {} cannot stand for {}", number.kind == Kind::boolean ? "bool" : "number",
           c.name({scalar}));
  }
  const auto bits = is_float(scalar) ? float_bits(number, scalar) : integer_bits(number, scalar);
  if (!bits) refuse(codes::builder_range, "{} does not fit in {}", real_of(number), c.name({scalar}));
  return *bits;
}

Scalar natural_scalar(Kind kind) {
  if (kind == Kind::boolean) return Scalar::boolean;
  return kind == Kind::real ? Scalar::f32 : kind == Kind::signed_integer ? Scalar::i32 : Scalar::u32;
}

}  // namespace

Computed Codegen::literal(const Operand& number, Scalar scalar) {
  if (scalar == Scalar::none) scalar = natural_scalar(number.kind);
  const std::uint64_t bits = literal_bits(*this, number, scalar);
  return {.id = declare.scalar_constant(scalar, bits),
          .type = {scalar},
          .bits = bits,
          .constancy = Constancy::constant};
}

Computed Codegen::zero(Type type) {
  const bool plain = is_scalar_or_vector(type) && type.rows == 1;
  const Id id = plain ? declare.scalar_constant(type.scalar, 0)
                      : declare.intern(Spv::ConstantNull, declare.type(type), {});
  return {.id = id, .type = type, .constancy = Constancy::constant};
}

Value Emitter::constant(Type type, Operand number) {
  return codegen_->run([&](Codegen& c) {
    c.check_known(type);
    if (!is_scalar_or_vector(type))
      refuse(codes::builder_type, "one number cannot make a constant {}", c.name(type));
    return c.publish(c.splat(c.literal(number, type.scalar), type.rows));
  });
}

Value Emitter::zero(Type type) {
  return codegen_->run([&](Codegen& c) {
    c.check_sized(type);
    return c.publish(c.zero(type));
  });
}

Value Emitter::spec_constant(std::string_view name, Scalar type, std::uint32_t id, Operand initial) {
  return codegen_->run([&](Codegen& c) {
    check_name(name);
    c.check_known({type});
    const std::uint64_t bits = literal_bits(c, initial, type);
    if (const auto [other, added] = c.spec_constant_names.try_emplace(id, name); !added) {
      refuse(codes::builder_binding_clash, "'{}' and '{}' both have specialization id {}", other->second,
             name, id);
    }
    const Id type_id = c.declare.type({type});
    const Id result = c.module.new_id();
    spirv::Code& globals = c.module[Section::globals];
    if (type == Scalar::boolean) {
      globals.emit(bits != 0 ? Spv::SpecConstantTrue : Spv::SpecConstantFalse, type_id, result);
    } else if (bits_of(type) == 64) {
      globals.emit(Spv::SpecConstant, type_id, result, bits, bits >> 32);
    } else {
      globals.emit(Spv::SpecConstant, type_id, result, bits);
    }
    c.declare.decorate(result, Decoration::SpecId, id);
    c.declare.name(result, name);
    return c.publish(
        Computed{.id = result, .type = {type}, .bits = bits, .constancy = Constancy::specialized});
  });
}

}  // namespace kiln::emit
