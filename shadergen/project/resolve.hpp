#pragma once

#include "shadergen/project/description.hpp"
#include "shadergen/project/faults.hpp"

namespace kiln::project {

/// After an image's name, these name images that exist without being declared.
inline constexpr std::string_view previous_suffix = ".previous";
inline constexpr std::string_view depth_suffix = ".depth";

/// Checks what each name refers to, adds the images that are implied, and completes paths and passes' names.
void resolve(Description& scene, Faults& faults);

}  // namespace kiln::project
