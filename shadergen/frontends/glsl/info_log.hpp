#pragma once

#include <string_view>

#include <kiln/result.hpp>

#include "shadergen/frontends/glsl/sources.hpp"

namespace kiln::glsl {

/// Turns glslang's log into diagnostics at the user's files, without its summaries and knock-on errors.
[[nodiscard]] Diagnostics read_info_log(std::string_view log, const Sources& sources);

}  // namespace kiln::glsl
