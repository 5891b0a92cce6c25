// glslViewer makes a whole scene of one OpenGL-style file, by drawing it with different macros defined. This
// gives a scene those passes and their images. docs/opengl.md is the manual.
#pragma once

#include "shadergen/project/project.hpp"
#include "shadergen/project/sources.hpp"

namespace kiln::project {

/// What the scene declares or binds itself stays as it is. Any thread may call it.
void add_viewer_passes(Description& scene, const CompileOptions& options, const DependOn& depend_on);

/// The part of that which a shader needs in order to compile: the defines of a model and an environment.
void add_viewer_defines(Description& scene, const CompileOptions& options);

/// Takes out the defines of a mesh's varyings, which a pass over the whole picture does not get.
void remove_model_defines(std::vector<Define>& defines);

/// Each pass that `add_viewer_passes` makes of a source, as a shader named NAME@PASS.
[[nodiscard]] std::vector<BakeSource> viewer_pass_sources(const BakeSource& source);

}  // namespace kiln::project
