// glslang takes a buffer reference that is a constant for a constant struct, and crashes on folding a member
// of it. A comma expression has the same value, and is no constant.
#pragma once

#include <optional>

#include "shadergen/frontends/glsl/token_stream.hpp"

namespace kiln::glsl {

/// Spells `r.member` as `(0, r).member` where `r` may be a constant reference. Nothing if there is none.
[[nodiscard]] std::optional<TokenStream> with_constant_addresses_hidden(const TokenStream& stream);

}  // namespace kiln::glsl
