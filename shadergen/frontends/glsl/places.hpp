// Gives a diagnostic its file, line and range in the user's source.
#pragma once

#include <span>
#include <string_view>

#include <kiln/result.hpp>

#include "shadergen/frontends/glsl/token_stream.hpp"

namespace kiln::glsl {

/// At the token that starts at `place`, or at all of its line if it has no column. An error also names a
/// character nearby that is hard to see, and the first error those further up.
[[nodiscard]] Diagnostic placed(Diagnostic diagnostic, Place place, const TokenStream& stream,
                                bool is_first = true);

/// The same over those of the tokens that stand on the first one's line. A macro's are at its use.
[[nodiscard]] Diagnostic placed_over(Diagnostic diagnostic, std::span<const Token> tokens,
                                     const TokenStream& stream, bool is_first = true);

/// The same just after a token, where something is missing.
[[nodiscard]] Diagnostic placed_after(Diagnostic diagnostic, const Token& token, const TokenStream& stream,
                                      bool is_first = true);

/// What the file has at that place: for a token from a macro's body, that is the macro's name.
[[nodiscard]] std::string_view written_at(Place place, const TokenStream& stream);

}  // namespace kiln::glsl
