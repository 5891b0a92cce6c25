#pragma once

#include <kiln/shader.hpp>

namespace kiln::scene {

/// What a scene must know of a shader's code, beyond its reflection.
struct ShaderTraits {
  /// Reads an image through its filter, and not only by texel.
  bool samples = false;
  bool discards = false;
  bool compares_with_bare_sampler = false;
  bool refers_to_point_size = false;
};

[[nodiscard]] ShaderTraits traits_of_code(const Shader& shader);

}  // namespace kiln::scene
