// What `live`, `render` and `test` open: a kiln.toml, a Shadertoy export, a model or one shader, with its
// saved values.
#pragma once

#include <functional>

#include "shadergen/project/description.hpp"
#include "shadergen/project/saved_values.hpp"
#include "shadergen/project/staging.hpp"

namespace kiln::project {

struct Project {
  Description description;
  SavedValues saved;
  Diagnostics warnings;
};

/// Called with each file whose change calls for another load, before the file is read.
using DependOn = std::function<void(const std::filesystem::path&)>;

/// `options` serve to tell a lone shader's stage, and their SourceSettings go over every shader's. Any thread
/// may call it.
[[nodiscard]] Result<Project> load_project(const std::filesystem::path& file, const CompileOptions& options,
                                           const DependOn& depend_on, const Staging& staging = {});

/// The first half of `load_project`, for a kiln.toml, an export or a model. It reads no saved values.
[[nodiscard]] Result<Project> read_scene(const std::filesystem::path& file);

/// Whether `read_scene` takes the file, rather than its being one shader.
[[nodiscard]] bool holds_a_scene(const std::filesystem::path& file);

/// Gives a lone shader that says it is a material a sphere to be drawn on, unless `staging` has a mesh.
[[nodiscard]] Staging with_default_mesh(Staging staging, const std::filesystem::path& shader);

/// An absent file holds no values.
[[nodiscard]] Result<SavedValues> read_saved_values(const std::filesystem::path& file);

/// Which entry point of an HLSL or Slang file is drawn when the file stands alone, if any can be.
[[nodiscard]] std::optional<Stage> drawable_stage(const std::filesystem::path& file,
                                                  const CompileOptions& options);

/// How a shader of that stage is drawn alone. Fails with "not-drawable" unless it is a fragment or compute
/// shader.
[[nodiscard]] Result<PassKind> lone_pass_kind(const std::filesystem::path& shader, Stage stage);

}  // namespace kiln::project
