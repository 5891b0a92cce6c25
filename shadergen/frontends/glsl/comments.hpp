// The comments that may hold tags. The preprocessor gathers them, since only it knows which lines count.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "shadergen/frontends/glsl/lexer.hpp"

namespace kiln::glsl {

struct Comment {
  /// Without its slashes and stars, and on one line. Comments that follow each other are one.
  std::string text;
  /// On the line of the code that it touches: after the tokens before this place, and before the rest.
  Place place;
  /// Of its first '@', as an editor counts.
  std::uint32_t line = 0;
  /// It has lines of its own, right above the code. Otherwise it shares a line with code.
  bool is_above = false;
};

/// Appends each comment that has an '@' and touches code. `gap` is all between two tokens, and ends at
/// `next`.
void read_comments(std::string_view gap, bool follows_code, const Token& next,
                   std::vector<Comment>& comments);

}  // namespace kiln::glsl
