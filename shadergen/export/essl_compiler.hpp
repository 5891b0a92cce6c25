#pragma once

#include <optional>
#include <string>

#include <kiln/reflection.hpp>

namespace kiln {

/// The first error of Khronos's reference compiler in this GLSL ES for OpenGL, with the line that it is in.
/// The stage is compute or comes before it.
[[nodiscard]] std::optional<std::string> find_essl_error(const std::string& text, Stage stage);

}  // namespace kiln
