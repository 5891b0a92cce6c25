#pragma once

#include <kiln/shader.hpp>

namespace kiln::scene {

/// What a scene must know of a shader's code, beyond its reflection.
struct CodeFacts {
  /// Reads an image through its filter, and not only by texel.
  bool samples = false;
  bool discards = false;
  bool compares_with_bare_sampler = false;
  bool refers_to_point_size = false;
};

[[nodiscard]] CodeFacts facts_of(const Shader& shader);

}  // namespace kiln::scene
