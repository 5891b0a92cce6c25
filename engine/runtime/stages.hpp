// From a recipe's sources to shaders that belong together.
#pragma once

#include <vector>

#include "engine/runtime/context.hpp"
#include "engine/runtime/recipe.hpp"

namespace kiln::reload {

/// Compiles each stage, adds the full-screen vertex shader if one is due, and checks that the stages make a
/// pipeline that the host accepts. It appends its steps.
[[nodiscard]] Result<std::vector<Shader>> compile_stages(const Context& context, const Recipe& recipe,
                                                         const FileReader& read_file,
                                                         std::vector<StepTime>& steps);

/// The file to blame for what is wrong with the pipeline as a whole.
[[nodiscard]] std::string main_file(const Recipe& recipe);

}  // namespace kiln::reload
