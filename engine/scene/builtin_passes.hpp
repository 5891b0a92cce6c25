// Kiln's own shaders in a scene: the glTF material, and the skybox.
#pragma once

#include "engine/scene/description.hpp"

namespace kiln::scene {

/// Gives the material to each pass that names no shader, and puts a skybox ahead of each that asks for one.
void add_builtin_passes(Description& scene);

}  // namespace kiln::scene
