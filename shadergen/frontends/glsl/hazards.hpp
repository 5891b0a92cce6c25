#pragma once

#include <span>

#include "shadergen/frontends/glsl/lexer.hpp"

namespace kiln::glsl {

/// Throws a SourceRefusal for faulty code that glslang would crash on rather than report.
void check_hazards(std::span<const Token> tokens);

}  // namespace kiln::glsl
