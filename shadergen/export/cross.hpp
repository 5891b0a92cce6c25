// Source for other graphics APIs, through SPIRV-Cross.
#pragma once

#include <string>

#include <kiln/shader.hpp>

namespace kiln {

enum class CrossLanguage : std::uint8_t { essl, hlsl, msl };

/// Of the entry point that the shader's reflection describes. Fails with "cross-compile" for what the
/// language cannot express.
[[nodiscard]] Result<std::string> cross_compile(const Shader& shader, CrossLanguage language);

}  // namespace kiln
