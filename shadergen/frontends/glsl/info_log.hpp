// Makes diagnostics of glslang's log: one error for each mistake, in the user's files and in GLSL's words.
#pragma once

#include <string_view>

#include <kiln/result.hpp>

#include "shadergen/frontends/glsl/printer.hpp"

namespace kiln::glsl {

/// `printed` is the text of the stream's own tokens. If the log has errors, glslang is run again on the
/// faulty functions, to place and explain them. Warnings come first.
[[nodiscard]] Diagnostics read_info_log(std::string_view log, const GlslangText& printed,
                                        const TokenStream& stream);

}  // namespace kiln::glsl
