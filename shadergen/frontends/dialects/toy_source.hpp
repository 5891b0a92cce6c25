// A preprocessed Shadertoy shader as tokens, and the two passes that edit it into Vulkan GLSL.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "shadergen/frontends/glsl/lexer.hpp"

namespace kiln::glsl {

/// Goes before the user's own names, so that no keyword or built-in of any later GLSL, and no name in our
/// wrapper, can be mistaken for one. It is taken off again in messages and debug names.
inline constexpr std::string_view toy_name_prefix = "K0";

struct ToyToken : Token {
  bool dropped = false;
};

/// Generated text, to go before a token.
struct ToyInsertion {
  std::size_t before = 0;
  std::string text;
  /// Tokens to repeat after the text, as they are finally spelt.
  std::size_t repeat_begin = 0;
  std::size_t repeat_end = 0;
};

struct ToySource {
  /// Ending in a token of Kind::end.
  std::vector<ToyToken> tokens;
  /// Ordered by place.
  std::vector<ToyInsertion> insertions;
  /// The user's functions and structs.
  std::unordered_set<std::string_view> callables;
  /// The user's global variables.
  std::unordered_set<std::string_view> globals;
  /// The sampler types that the user declares for iChannel0 to 3. Empty for the rest.
  std::array<std::string_view, 4> channel_types;
};

/// Lists what the user declares, zeroes every variable and out parameter, drops repeats of Shadertoy's own
/// uniforms, and adds `main`.
void edit_declarations(ToySource& source);

/// Whether the word at `index` gets the prefix.
[[nodiscard]] bool is_users_name(const ToySource& source, std::size_t index);

/// Today's spelling of a built-in function.
[[nodiscard]] std::string_view modern_spelling(std::string_view word);

/// Takes the prefix off every name in `text`.
[[nodiscard]] std::string restore_names(std::string_view text);

[[nodiscard]] bool is_es_keyword(std::string_view word);
/// iTime, iChannel0 and the rest, in today's spelling or an older one.
[[nodiscard]] bool is_toy_uniform(std::string_view word);

}  // namespace kiln::glsl
