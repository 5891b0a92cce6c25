// Finds the members of uniform blocks and structs in preprocessed GLSL, and the lines that they came from.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace kiln::glsl {

struct DeclaredMember {
  /// As reflection names it: by its instance, else by its own name. Empty for a struct's member.
  std::string block;
  std::string name;
  /// Of a scalar, vector or matrix, and 0 for an array or a struct.
  std::uint32_t components = 0;
  /// A SourceFile's label.
  std::string_view file;
  std::uint32_t line = 0;
};

/// `code` is what `preprocess` made of a shader that compiles.
[[nodiscard]] std::vector<DeclaredMember> declared_members(std::string_view code,
                                                           std::string_view main_label);

}  // namespace kiln::glsl
