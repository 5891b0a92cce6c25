// Finds the members of uniform blocks and structs in preprocessed GLSL, and the comments on them.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "shadergen/frontends/glsl/comments.hpp"

namespace kiln::glsl {

struct DeclaredMember {
  /// As reflection names it: by its instance, else by its own name. Empty for a struct's member, and
  /// for a uniform outside any block.
  std::string block;
  std::string name;
  /// As it is spelt, without array dimensions.
  std::string type;
  /// Of a scalar, vector or matrix, and 0 for an array or a struct.
  std::uint32_t components = 0;
  /// It is outside any block, and is no sampler or image.
  bool is_plain_uniform = false;
  /// Indices into the list of comments, in the order of the text.
  std::vector<std::size_t> comments;
};

[[nodiscard]] std::vector<DeclaredMember> declared_members(std::span<const Token> code,
                                                           std::span<const Comment> comments);

}  // namespace kiln::glsl
