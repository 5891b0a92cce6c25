// Everything that a scene reads from disk, but for its shaders, which the runtime loads.
#pragma once

#include "engine/scene/assets.hpp"
#include "shadergen/project/project.hpp"

namespace kiln::scene {

struct LoadedScene {
  /// Null unless the buffer starts with a mesh's vertices or indices.
  [[nodiscard]] std::shared_ptr<const Mesh> mesh_of(const BufferSpec& buffer) const;

  Description description;
  SavedValues saved;
  /// The saved ones, with the user's changes. Each that could be read is among the description's images.
  ChosenTextures textures;
  Assets assets;
  /// Warnings, and errors that do not keep the scene from being drawn.
  Diagnostics diagnostics;
  /// Those that were read, or looked for.
  std::vector<std::filesystem::path> files;
  /// If a pass has surface vertices.
  std::optional<Shader> surface_vertices;
};

struct SceneDesc {
  /// A shader, a Shadertoy export, a model, a kiln.toml, or a folder that holds one.
  std::filesystem::path input;
  /// The options that the runtime compiles with, for reading a shader before its pipeline is made.
  CompileOptions compile;
  /// Reload the scene's own files when they change.
  bool watch_files = false;
  /// Keep what passes that do not run in each frame started from, so that they can be probed later.
  bool for_probing = false;
  /// Called once for each diagnostic that is not a pipeline's, on the thread that calls the scene.
  std::function<void(const Diagnostic&)> log;
  /// Changes each version of the scene as it is read, on any thread.
  std::function<void(Description&)> adjust;
  /// Drawn in the place of what `input` holds, unless it is null.
  std::shared_ptr<const Project> project;
  Staging staging;
};

/// The user's choices, and the saved ones that they started from. What the file has changed since then wins.
struct TextureEdit {
  ChosenTextures saved;
  ChosenTextures chosen;
};

/// The assets of `earlier`, which may be null, are shared where their files have not changed. Any thread may
/// call it.
[[nodiscard]] Result<LoadedScene> load_scene(const gpu::Vulkan& vk, const SceneDesc& desc,
                                             const LoadedScene* earlier, const DependOn& depend_on,
                                             const TextureEdit& edit = {});

}  // namespace kiln::scene
