#pragma once

#include <cstddef>
#include <optional>

#include "shadergen/frontends/glsl/failed_shader.hpp"

namespace kiln::glsl {

/// The misspelt type or keyword that made the parser stop at this token, if there is one.
[[nodiscard]] std::optional<std::size_t> misspelt_word_before(FailedShader& shader, std::size_t at);

/// Says what is missing, and where. The fault is at the first token that the parser could not take.
void report_syntax_error(FailedShader& shader, const Fault& fault);

}  // namespace kiln::glsl
