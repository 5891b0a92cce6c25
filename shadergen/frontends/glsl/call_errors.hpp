// Words the errors of calls and constructors.
#pragma once

#include <cstddef>
#include <string>

#include "shadergen/frontends/glsl/failed_shader.hpp"

namespace kiln::glsl {

/// From the function's or the type's name to the parenthesis at `close`.
[[nodiscard]] TokenRange call_ending_at(const Nesting& tokens, std::size_t close);

/// Whether neither the shader nor GLSL has a function of the name at this token.
[[nodiscard]] bool is_unknown_function(const FailedShader& shader, std::size_t at);

/// For both, the fault is at the closing parenthesis, and its operands are the arguments.
void report_failed_call(FailedShader& shader, const Fault& fault);
void report_failed_constructor(FailedShader& shader, const Fault& fault, std::string_view cause);

}  // namespace kiln::glsl
