// Reads glslang's descriptions of types, such as "temp highp 3-component vector of float".
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kiln::glsl {

struct TypeDescription {
  /// As GLSL spells it. glslang names no struct or block, so for those it is "struct" or "block".
  std::string element;
  /// As "[4][]". Empty unless it is an array.
  std::string dimensions;
  /// The names of a struct's or a block's members.
  std::vector<std::string> members;
  /// "out", "inout" or empty.
  std::string direction;
  /// The word that follows the type, which for a parameter is its name.
  std::string name;
};

/// It takes any text.
[[nodiscard]] TypeDescription read_type_description(std::string_view text);

/// Splits a list of descriptions at the commas that stand outside brackets.
[[nodiscard]] std::vector<std::string_view> split_descriptions(std::string_view list);

}  // namespace kiln::glsl
