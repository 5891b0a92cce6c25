#include "engine/scene/scene.hpp"

#include <kiln/utf8_path.hpp>

#include "engine/scene/mistakes.hpp"
#include "shadergen/project/discovery.hpp"

namespace kiln::scene {

namespace fs = std::filesystem;

Result<std::unique_ptr<Scene>> Scene::open(const gpu::Vulkan& vk, Runtime& runtime, SceneDesc desc) {
  KILN_TRY(desc.input, find_input(desc.input));
  if (desc.watch_files) runtime.files().follow_current_folder();
  std::unique_ptr<Scene> scene(new Scene(vk, runtime, std::move(desc)));
  KILN_CHECK(scene->versions_.start());
  scene->log_new_diagnostics();
  return scene;
}

Scene::Scene(const gpu::Vulkan& vk, Runtime& runtime, SceneDesc desc)
    : desc_(std::move(desc)),
      versions_(vk, runtime, desc_),
      renderer_(vk, runtime.target(), desc_.for_probing) {}

Result<void> Scene::record(const gpu::Frame& frame, const FrameInput& input) {
  SceneVersion& shown = versions_.shown();
  if (versions_.update(renderer_, renderer_.resize(input.size))) {
    renderer_.invalidate();
    mistakes_ =
        shown.is_complete() ? find_mistakes(*shown.loaded, shown.passes, desc_.compile) : Diagnostics();
  }
  KILN_CHECK(renderer_.record(frame, input, shown));
  log_new_diagnostics();
  return {};
}

Diagnostics Scene::own_diagnostics() const {
  Diagnostics found;
  add_once(found, versions_.load_diagnostics());
  add_once(found, versions_.shown().resource_errors);
  add_once(found, versions_.newest().resource_errors);
  for (const Pass& pass : versions_.newest().passes) add_once(found, pass.errors);
  add_once(found, mistakes_);
  return found;
}

void Scene::log_new_diagnostics() {
  const Diagnostics before = std::exchange(logged_, own_diagnostics());
  for (const Diagnostic& diagnostic : logged_) {
    if (desc_.log && std::ranges::count(before, diagnostic) == 0) desc_.log(diagnostic);
  }
}

Diagnostics Scene::errors() const {
  Diagnostics errors = own_diagnostics();
  for (const Pass& pass : versions_.newest().passes) add_once(errors, pass.pipeline->status().diagnostics);
  std::erase_if(errors, [](const Diagnostic& diagnostic) { return diagnostic.severity != Severity::error; });
  return errors;
}

std::vector<fs::path> Scene::files() const {
  const SceneVersion& shown = versions_.shown();
  std::vector<fs::path> files = shown.loaded ? shown.loaded->files : std::vector<fs::path>();
  files.push_back(desc_.input);
  for (const Pass& pass : versions_.newest().passes)
    std::ranges::copy(pass.pipeline->status().files, std::back_inserter(files));
  return files;
}

std::vector<SamplerState> Scene::samplers(const Pass& pass) const {
  return samplers_of(*versions_.shown().loaded, pass, textures());
}

Result<void> Scene::choose_texture(const PassSampler& sampler, const fs::path& picture,
                                   std::optional<bool> srgb) {
  const fs::path file = saved_values_file(desc_.input);
  SavedValues values{.textures = textures()};
  values.textures.erase(sampler);
  if (!picture.empty()) values.textures[sampler] = {path_to_save(picture, file), srgb};
  if (const Result<SavedValues> read = parse_saved_values(format_saved_values(values), file);
      !read || read->textures != values.textures) {
    return fail(codes::scene_value,
                "the path cannot be saved: it must be UTF-8, with no backslash or control character",
                to_utf8(picture));
  }
  choose_textures(std::move(values.textures));
  return {};
}

Result<void> Scene::save_parameters() {
  const fs::path file = saved_values_file(desc_.input);
  // A file that cannot be read may be a newer Kiln's, or half edited. Either way it is not ours to replace.
  KILN_CHECK(read_saved_values(file));
  if (!versions_.shown().loaded) return {};
  if (versions_.shown().is_complete())
    choose_textures(without_strays(textures(), *versions_.shown().loaded, passes(), desc_.compile));
  const bool with_camera = has_unsaved_camera();
  KILN_CHECK(versions_.save(with_camera ? &renderer_.camera() : nullptr, file));
  if (with_camera) renderer_.camera().note_saved();
  return {};
}

UnsavedEdit Scene::unsaved_parameters() const {
  return versions_.tuning().unsaved(passes(), saved_values_file(desc_.input));
}

Result<void> Scene::restore_parameters(const UnsavedEdit& edit) {
  ChosenTextures restored = textures();
  KILN_CHECK(restore_tweaks(edit, passes(), restored));
  choose_textures(std::move(restored));
  return {};
}

}  // namespace kiln::scene
