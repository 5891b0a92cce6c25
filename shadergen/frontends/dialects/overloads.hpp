// A user's function may have the name of a built-in one. Old shaders define `round`, `inverse` or
// `max(int, int)` for themselves, which GLSL 4.60 does not allow.
#pragma once

#include "shadergen/frontends/dialects/globals.hpp"
#include "shadergen/frontends/dialects/names.hpp"

namespace kiln::glsl {

/// Takes out of `callables` the names that only overload a built-in function, and so must keep their
/// spelling. One that redefines a built-in stays, and the code that is returned forwards its other overloads.
[[nodiscard]] std::string settle_overloads(const EditedSource& source, std::span<const Global> globals,
                                           NameSet& callables);

}  // namespace kiln::glsl
