// Makes diagnostics that name the user's files, and that point out what glslang cannot know.
#pragma once

#include <string_view>

#include <kiln/result.hpp>

#include "shadergen/frontends/glsl/printer.hpp"

namespace kiln::glsl {

/// Gives the diagnostic its file, line and column. An error also names a character nearby that is hard to
/// see.
[[nodiscard]] Diagnostic placed(Diagnostic diagnostic, Place place, const TokenStream& stream,
                                bool is_first = true);

/// Turns glslang's log of `printed` into diagnostics, without its summaries and knock-on errors.
[[nodiscard]] Diagnostics read_info_log(std::string_view log, const GlslangText& printed,
                                        const TokenStream& stream);

}  // namespace kiln::glsl
