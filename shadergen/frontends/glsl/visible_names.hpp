// Which of a shader's own names are in scope at a token.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "shadergen/frontends/glsl/nesting.hpp"

namespace kiln::glsl {

struct VisibleName {
  enum class Kind : std::uint8_t { variable, function, type };

  Kind kind = Kind::variable;
  /// The token that declares it.
  std::size_t at = 0;
};

/// The latest comes first. A name is taken for declared where it follows a word, so no type need be known.
[[nodiscard]] std::vector<VisibleName> visible_names(const Nesting& tokens, std::size_t place);

/// The tokens that name the members of the struct or block that opens at this brace.
[[nodiscard]] std::vector<std::size_t> member_names(const Nesting& tokens, std::size_t open);

}  // namespace kiln::glsl
