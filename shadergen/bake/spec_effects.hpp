#pragma once

#include "shadergen/pack/records.hpp"

namespace kiln::bake {

/// Reflects the shader again with another value for each constant, and sees what moves.
[[nodiscard]] std::vector<pack::SpecEffect> find_spec_effects(const Shader& shader, const Target& target);

}  // namespace kiln::bake
