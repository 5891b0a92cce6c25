// Everything that a scene reads from disk, but for its shaders, which the runtime loads.
#pragma once

#include "engine/scene/assets.hpp"
#include "engine/scene/description.hpp"
#include "shadergen/project/project.hpp"

namespace kiln::scene {

struct LoadedScene {
  Description description;
  SavedValues saved;
  Assets assets;
  /// Warnings, and errors that do not keep the scene from being drawn.
  Diagnostics diagnostics;
  /// Those that were read, or looked for.
  std::vector<std::filesystem::path> files;
  /// If a pass has surface vertices.
  std::optional<Shader> surface_vertices;
};

struct LoadRequest {
  /// A kiln.toml, a Shadertoy export or a shader.
  std::filesystem::path file;
  CompileOptions compile;
  /// May be empty.
  std::function<void(Description&)> adjust;
  /// Takes the place of `file`, unless it is null.
  std::shared_ptr<const Project> project;
  /// Its assets are shared where their files have not changed. It may be null.
  std::shared_ptr<const LoadedScene> earlier;
  /// Called with each file whose change calls for another load, before the file is read.
  std::function<void(const std::filesystem::path&)> depend_on;
};

/// Any thread may call it.
[[nodiscard]] Result<LoadedScene> load_scene(const gpu::Vulkan& vk, const LoadRequest& request);

}  // namespace kiln::scene
