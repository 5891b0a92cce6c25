// glslViewer makes a whole scene of one OpenGL-style file, by drawing it with different macros defined. This
// gives a scene those passes and their images. docs/opengl.md is the manual.
#pragma once

#include "shadergen/project/project.hpp"

namespace kiln::project {

/// What the scene declares or binds itself stays as it is. Any thread may call it.
void add_viewer_passes(Description& scene, const CompileOptions& options, const DependOn& depend_on);

/// The part of that which a shader needs in order to compile: the defines of a model and an environment.
void add_viewer_defines(Description& scene, const CompileOptions& options);

}  // namespace kiln::project
