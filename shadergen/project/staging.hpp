// Scenes that need no kiln.toml: a model alone, or a shader on a model and under an environment.
#pragma once

#include <map>

#include "shadergen/project/description.hpp"

namespace kiln::project {

/// By a fragment shader's file, the mesh that an editor wants to see it on.
using MeshPreviews = std::map<std::filesystem::path, std::filesystem::path>;

/// What --mesh and --environment say, or a test's keys of those names. Either may be empty.
struct Staging {
  /// A model's file, or one of `shape_names`.
  std::filesystem::path mesh;
  std::filesystem::path environment;
  /// These win over `mesh`, in the passes that draw a mesh with those shaders.
  MeshPreviews previews;
};

/// By its extension.
[[nodiscard]] bool is_model_file(const std::filesystem::path& file);

/// Whether GLSL text has the line `#pragma kiln_material`.
[[nodiscard]] bool declares_material(std::string_view text);

/// The scene of a model alone.
[[nodiscard]] Description model_description(const std::filesystem::path& model);

/// A lone fragment shader is put on the mesh. In any other scene, the mesh takes the place of every pass's.
[[nodiscard]] Result<void> apply_staging(const Staging& staging, Description& scene);

/// Gives a pass with a mesh what shows a model well: its materials, multisampling and a depth test.
void present_model(PassSpec& pass);

}  // namespace kiln::project
