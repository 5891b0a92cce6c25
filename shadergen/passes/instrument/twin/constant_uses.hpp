// Lists the numbers in a module's code. Equal literals share one constant, and an edit parts them, so each
// use of a constant counts by itself.
#pragma once

#include <cstdint>
#include <vector>

#include "shadergen/spirv/index.hpp"

namespace kiln::instrument {

/// A larger table would be rebuilt by every invocation, and the twin would crawl.
inline constexpr std::uint32_t max_numbers_in_a_constant = 64;

/// One scalar of the constant that is an instruction's operand.
struct Number {
  spirv::Instruction user;
  /// The operand's word.
  std::uint32_t at = 0;
  /// A specialization constant counts too.
  spirv::Instruction scalar;

  /// Its first 32 bits. True is 1.
  [[nodiscard]] spirv::Word bits() const { return scalar.op() == spirv::Op::ConstantTrue ? 1 : scalar[3]; }
};

/// Those of the global variables' initializers and then those of the functions, in order. The scalars of one
/// use are adjacent. A constant that is too large, or has a null part, is left out.
[[nodiscard]] std::vector<Number> numbers_of(const spirv::Index& index);

}  // namespace kiln::instrument
