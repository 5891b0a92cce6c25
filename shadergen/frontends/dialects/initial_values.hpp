// Reads the constants that a module's global variables start as.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include <kiln/shader.hpp>

namespace kiln::glsl {

/// By the variable's name. An array or a struct has a hint for each scalar, vector and matrix in it.
using InitialValues = std::map<std::string, std::vector<ParameterHint>, std::less<>>;

/// A variable whose initializer glslang did not fold is left out.
[[nodiscard]] Result<InitialValues> read_initial_values(std::span<const std::uint32_t> words);

}  // namespace kiln::glsl
