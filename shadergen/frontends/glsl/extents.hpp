// How deep and how large expanded GLSL is, judged without parsing it. Each check throws a SourceRefusal.
#pragma once

#include <span>

#include "shadergen/frontends/glsl/lexer.hpp"

namespace kiln::glsl {

/// glslang recurses over brackets and over chains such as a + b + c, and would overflow its stack.
inline constexpr std::size_t max_bracket_depth = 256;
inline constexpr std::size_t max_chained_operators = 4096;
/// A list becomes one instruction, whose length has 16 bits.
inline constexpr std::size_t max_list_items = 65'532;
/// glslang visits every member of a nested struct, copies every part of a constant that it folds, and
/// compares arrays element by element.
inline constexpr std::size_t max_parts = std::size_t{1} << 18;

/// Brackets, operators and lists.
void check_depth(std::span<const Token> tokens);

/// Structs, constants and variables. The tokens must have passed `check_depth`.
void check_sizes(std::span<const Token> tokens);

}  // namespace kiln::glsl
