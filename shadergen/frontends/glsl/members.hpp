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
  /// Of a scalar, vector or matrix, and 0 for an array or a struct.
  std::uint32_t components = 0;
  /// Places in the list of comments, in the order of the text.
  std::vector<std::size_t> comments;
};

/// `code` is what `preprocess` made of a shader that compiles, after `mark_comments`.
[[nodiscard]] std::vector<DeclaredMember> declared_members(std::string_view code,
                                                           std::span<const Comment> comments);

}  // namespace kiln::glsl
