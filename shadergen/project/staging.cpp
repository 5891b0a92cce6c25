#include "shadergen/project/staging.hpp"

#include <algorithm>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/error.hpp"
#include "shadergen/base/files.hpp"
#include "shadergen/base/spelling.hpp"
#include "shadergen/base/text.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/project/sources.hpp"

namespace kiln::project {
namespace {

namespace fs = std::filesystem;

/// Every Vulkan device has four.
constexpr std::uint32_t usual_samples = 4;

/// For the one pass of a scene that has no kiln.toml.
void put_on_model(Description& scene, const fs::path& mesh) {
  PassSpec& pass = scene.passes[0];
  pass.kind = PassKind::draw;
  pass.mesh = {to_utf8(mesh)};
  pass.has_surface_vertices = true;
  pass.state = {.materials_cull = true, .materials_blend = true};
  pass.skybox = true;
  present_model(pass);
  if (!has_named(scene.images, pass.depth.name))
    scene.images.push_back({.name = pass.depth.name, .format = "depth"});
  scene.camera.frame();
}

Result<void> check_mesh_name(const fs::path& mesh) {
  const std::string name = to_utf8(mesh);
  if (mesh.has_extension() || std::ranges::count(shape_names, name) != 0) return {};
  return fail(codes::scene_unknown_name,
              fmt::format("the mesh '{}' is neither a .gltf, .glb or .obj file nor a built-in shape{}", name,
                          suggest(name, {shape_names.begin(), shape_names.end()})));
}

Result<void> replace_meshes(Description& scene, const fs::path& mesh) {
  bool has_mesh = !scene.meshes.empty();
  for (MeshSpec& named : scene.meshes) named.source.name = to_utf8(mesh);
  for (PassSpec& pass : scene.passes) {
    if (pass.mesh.name.empty()) continue;
    pass.mesh.name = to_utf8(mesh);
    has_mesh = true;
  }
  if (!has_mesh)
    return fail(codes::scene_value, "a mesh is given, but no pass draws one", to_utf8(scene.file));
  scene.camera.frames_target = scene.camera.frames_distance = true;
  return {};
}

Result<void> apply_mesh(Description& scene, const fs::path& mesh) {
  KILN_CHECK(check_mesh_name(mesh));
  if (is_model_file(scene.file))
    return fail(codes::scene_value, "it is a model already, and a mesh goes with a shader",
                to_utf8(scene.file));
  if (!scene.lone) return replace_meshes(scene, mesh);
  if (scene.passes[0].kind == PassKind::compute)
    return fail(codes::not_drawable, "a compute shader cannot be drawn on a mesh", to_utf8(scene.file));
  put_on_model(scene, mesh);
  return {};
}

Result<void> apply_preview(Description& scene, const fs::path& shader, const fs::path& mesh) {
  if (Result<void> named = check_mesh_name(mesh); !named) {
    blame(named.error(), to_utf8(shader));
    return named;
  }
  const auto draws_mesh = [](const PassSpec& pass) { return !pass.mesh.name.empty(); };
  const bool is_only_mesh = std::ranges::count_if(scene.passes, draws_mesh) == 1;
  for (PassSpec& pass : scene.passes) {
    if (!draws_mesh(pass) || pass.shaders.empty() ||
        absolute_name(pass.shaders.back().file) != absolute_name(shader))
      continue;
    if (scene.lone) return apply_mesh(scene, mesh);
    pass.mesh.name = to_utf8(mesh);
    if (is_only_mesh) scene.camera.frames_target = scene.camera.frames_distance = true;
  }
  return {};
}

}  // namespace

bool is_model_file(const fs::path& file) {
  const std::string extension = lower_case_extension(file);
  return extension == ".gltf" || extension == ".glb" || extension == ".obj";
}

bool declares_material(std::string_view text) {
  constexpr std::string_view pragma = "#pragma";
  while (!text.empty()) {
    const std::string_view line = trimmed(take_line(text));
    if (line.starts_with(pragma) && trimmed(line.substr(pragma.size())).starts_with("kiln_material"))
      return true;
  }
  return false;
}

void present_model(PassSpec& pass) {
  pass.materials = true;
  pass.state.samples = usual_samples;
  if (!pass.targets.empty()) pass.depth = {pass.targets[0].name + std::string(depth_suffix), pass.line};
}

Description model_description(const fs::path& model) {
  Description scene{
      .file = model,
      .images = {{.name = std::string(picture_name), .format = "rgba8"}},
      .passes = {{.name = std::string(model_pass_name), .targets = {{std::string(picture_name)}}}}};
  put_on_model(scene, model);
  return scene;
}

Result<void> apply_staging(const Staging& staging, Description& scene) {
  if (!staging.environment.empty()) {
    scene.environment = {to_utf8(staging.environment)};
    if (scene.lone && scene.passes[0].kind == PassKind::draw) scene.passes[0].skybox = true;
  }
  if (!staging.mesh.empty()) KILN_CHECK(apply_mesh(scene, staging.mesh));
  for (const auto& [shader, mesh] : staging.previews) KILN_CHECK(apply_preview(scene, shader, mesh));
  return {};
}

}  // namespace kiln::project
