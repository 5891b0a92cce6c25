#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "shadergen/frontends/glsl/macros.hpp"

namespace kiln::glsl {

/// The value of whole numbers and the operators of an #if, in 32 bits that wrap. Nothing if the tokens start
/// with anything else. It recurses, so they must have passed `check_depth`.
[[nodiscard]] std::optional<std::int32_t> evaluate(std::span<const PlacedToken> tokens);

}  // namespace kiln::glsl
