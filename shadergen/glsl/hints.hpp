// Reads what comments say of parameters:
//
//   float speed;  // How fast it turns. @range(0, 4) @default(1)
#pragma once

#include <string_view>

#include <kiln/shader.hpp>

namespace kiln::glsl {

/// A comment counts if it has one of @range, @default, @colour, @color and @toggle, and ends a declaration's
/// line or stands alone on the line before it. A malformed one gets a warning.
void read_hints(std::string_view text, const std::string& file, std::vector<ParameterHint>& hints,
                Diagnostics& warnings);

}  // namespace kiln::glsl
