// Writes arithmetic on scalars and vectors, for the repairs that spell an operation out.
#pragma once

#include <cstdint>
#include <optional>

#include "shadergen/spirv/rewriter.hpp"

namespace kiln::passes {

/// A scalar or vector type, whether or not the module declares it yet.
struct NumberType {
  enum class Kind : std::uint8_t { boolean, signed_integer, unsigned_integer, floating };

  Kind kind = Kind::unsigned_integer;
  /// A bool counts as 32, as it does in a block.
  spirv::Word bits = 32;
  spirv::Word components = 1;

  [[nodiscard]] bool is_integer() const {
    return kind == Kind::signed_integer || kind == Kind::unsigned_integer;
  }
  [[nodiscard]] NumberType with(Kind other) const { return {other, bits, components}; }
  [[nodiscard]] NumberType with_bits(spirv::Word other) const { return {kind, other, components}; }

  bool operator==(const NumberType&) const = default;
};

/// Nothing for any other type, or for a float with an encoding of its own.
[[nodiscard]] std::optional<NumberType> number_type(const spirv::Index& index, spirv::Id type);

class NumberWriter {
 public:
  NumberWriter(spirv::Rewriter& edit, spirv::Rewriter::Place place) : edit_(edit), place_(place) {}

  spirv::Id type(NumberType number);

  template <class... Operands>
  spirv::Id operate(spirv::Op op, NumberType result, const Operands&... operands) {
    return place_.value(op, type(result), operands...);
  }

  /// A scalar in every component.
  spirv::Id splat(NumberType number, spirv::Id scalar);
  /// The type must have 32 bits.
  spirv::Id constant(NumberType number, spirv::Word bits);

  /// As a GLSL constructor converts. Values of 8 or 16 bits only change their width, which needs no more than
  /// the capability to store them.
  spirv::Id convert(spirv::Id value, NumberType from, NumberType to);

  /// Ends the code that stands instead of `original`, by giving a value its result id.
  void finish(spirv::Instruction original, spirv::Id value) {
    place_.emit(spirv::Op::CopyObject, original[1], original[2], value);
  }

 private:
  spirv::Id resize(spirv::Id value, NumberType from, NumberType to);
  spirv::Id change_kind(spirv::Id value, NumberType from, NumberType to);

  spirv::Rewriter& edit_;
  spirv::Rewriter::Place place_;
};

}  // namespace kiln::passes
