#pragma once

#include "shadergen/frontends/literals/expressions.hpp"

namespace kiln::literals {

/// Reads the declarations and statements of a shader that has compiled. Gives nothing if it meets syntax that
/// it does not know, as an extension may bring.
[[nodiscard]] std::optional<Constants> find_constants(const glsl::TokenStream& stream);

}  // namespace kiln::literals
