// The steps of reading a kiln.toml.
#pragma once

#include "shadergen/project/table.hpp"
#include "shadergen/project/tests.hpp"

namespace kiln::project {

/// Reads the keys that [camera] has both in a scene and in saved values.
void read_camera_pose(Table& table, CameraPose& pose);

/// Reads include_dirs, preamble, language, [compilers] and [bake].
void read_build_settings(Table& root, Description& scene);

/// Reads a shader's variants, exclude, compiler and arguments, once its defines are read.
void read_shader_build(Table& table, const Description& scene, ShaderSpec& shader);

/// Reads one [[tests]] table, once the scene's tables are read.
void read_test(Table& table, Manifest& manifest);

/// Checks what each name refers to, adds the images that are implied, and completes paths and passes' names.
void resolve(Description& scene, Faults& faults);

}  // namespace kiln::project
