// Which words of a Shadertoy shader belong to the language, and which to the user. Listing the former keeps
// this right whatever later versions of GLSL reserve.
#pragma once

#include <array>

#include "shadergen/frontends/dialects/globals.hpp"

namespace kiln::glsl {

inline constexpr std::array<std::string_view, 4> toy_channel_names{"iChannel0", "iChannel1", "iChannel2",
                                                                   "iChannel3"};

/// Those of GLSL ES 3.00.
void mark_es_keywords(EditedSource& source);

/// Marks the user's names, and respells the members of iCh0 to iCh3 as the uniforms that hold the same.
void mark_toy_names(EditedSource& source, std::span<const Global> globals);

/// iTime, iChannel0 and the rest, in today's spelling or an older one.
[[nodiscard]] bool is_toy_uniform(std::string_view word);

}  // namespace kiln::glsl
