// Puts each kind of glslang's errors into plain words, at the tokens that it is about.
#pragma once

#include <string>
#include <vector>

#include "shadergen/frontends/glsl/failed_shader.hpp"

namespace kiln::glsl {

/// The expressions whose types `report` needs for this fault.
[[nodiscard]] std::vector<TokenRange> operands_of(const Nesting& tokens, const Fault& fault);

/// Adds one error and its notes to the shader's diagnostics.
void report(FailedShader& shader, const Fault& fault);

/// The same for an error that glslang gives no line.
void report_unplaced(FailedShader& shader, const LogEntry& entry);

/// A message that has no wording of its own: glslang's, tidied.
[[nodiscard]] std::string plain_message(const LogEntry& entry);

}  // namespace kiln::glsl
