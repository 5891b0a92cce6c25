// The names that glslc gives to stages.
#pragma once

#include <optional>
#include <string_view>

#include <kiln/reflection.hpp>

namespace kiln::glsl {

/// From "a.frag" or "a.frag.glsl", in any letter case.
[[nodiscard]] std::optional<Stage> stage_of_file(std::string_view file_name);

/// "frag"
[[nodiscard]] std::string_view extension_of(Stage stage);

/// From the extensions that OpenGL's programs use and glslc does not know, such as .vs and .fsh.
[[nodiscard]] std::optional<Stage> stage_of_opengl_file(std::string_view file_name);

/// From a name that `#pragma shader_stage` or -fshader-stage takes, such as "fragment" or "frag".
[[nodiscard]] std::optional<Stage> stage_named(std::string_view name);

}  // namespace kiln::glsl
