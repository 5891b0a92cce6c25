// The words that GLSL keeps for itself.
#pragma once

#include <span>
#include <string>

#include "shadergen/language/types.hpp"

namespace kiln::language {

struct Keyword {
  /// A `statement` starts one, or continues one as `else` does. A `reserved` word has no use yet.
  enum class Kind : std::uint8_t { type, qualifier, statement, other, reserved };

  std::string text;
  Kind kind = Kind::other;
  Type type;
  /// Worth offering in a shader that enables no extension.
  bool is_core = true;
};

/// Of the latest GLSL. An older dialect may use some as names, so a declaration wins over this.
[[nodiscard]] const Keyword* find_keyword(std::string_view word);
[[nodiscard]] std::span<const Keyword> all_keywords();

/// What may stand within `layout()`, and after `#`.
[[nodiscard]] std::span<const std::string_view> layout_qualifiers();
[[nodiscard]] std::span<const std::string_view> directive_names();

/// The words of a list that has one space between each two.
[[nodiscard]] std::vector<std::string_view> words_of(std::string_view list);

}  // namespace kiln::language
