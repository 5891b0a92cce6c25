// What must be known about a GLSL file before it is preprocessed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace kiln::glsl {

struct Directive {
  std::size_t offset = 0;
  std::size_t size = 0;
  std::uint32_t line = 0;
  /// Inside an #if of any kind, so only the preprocessor can tell whether it counts.
  bool conditional = false;

  explicit operator bool() const { return size != 0; }
};

/// Each directive is the first of its kind.
struct Outline {
  Directive version;
  Directive pragma_stage;
  /// The word in `#pragma shader_stage(word)`.
  std::string stage_name;
  bool is_blank = true;
  bool has_includes = false;
  bool has_main = false;
  bool has_main_image = false;
};

[[nodiscard]] Outline outline_of(std::string_view text);

struct IncludeDirective {
  /// Empty if a macro gives it.
  std::filesystem::path name;
  /// Inside an #if, so the compiler may have passed over it.
  bool conditional = false;
};

/// It serves HLSL and Slang too, which have GLSL's directives and comments.
[[nodiscard]] std::vector<IncludeDirective> include_directives(std::string_view text);

}  // namespace kiln::glsl
