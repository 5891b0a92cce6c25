#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "shadergen/frontends/glsl/lexer.hpp"

namespace kiln::glsl {

struct Evaluation {
  /// Nothing if the expression is malformed.
  std::optional<std::int32_t> value;
  /// How many tokens were read.
  std::size_t size = 0;
  /// The first name, which counted as 0. Like `divides_by_zero`, it leaves out what follows a short circuit.
  const Token* name = nullptr;
  bool divides_by_zero = false;
};

/// Reads whole numbers and the operators of an #if from the front, in 32 bits that wrap. It recurses, so the
/// tokens must have passed `check_depth`.
[[nodiscard]] Evaluation evaluate(std::span<const Token> tokens);

}  // namespace kiln::glsl
