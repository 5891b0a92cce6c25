// Reads what comments say of parameters:
//
//   float speed;  // How fast it turns. @range(0, 4) @default(1)
#pragma once

#include <span>

#include "shadergen/frontends/glsl/comments.hpp"
#include "shadergen/frontends/glsl/token_stream.hpp"

namespace kiln::glsl {

/// Only a dialect has uniforms outside a block.
enum class PlainUniformTags : std::uint8_t { refused, read };

/// Fills the stream's hints from the tags in comments on a uniform block's members, or right above them. A
/// malformed or misspelt tag gets a warning.
void read_hints(std::span<const Comment> comments, TokenStream& stream, PlainUniformTags plain_uniforms);

}  // namespace kiln::glsl
