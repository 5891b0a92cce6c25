#include "engine/scene/loaded_scene.hpp"

#include <fmt/core.h>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <kiln/utf8_path.hpp>

#include "engine/scene/builtin_passes.hpp"
#include "engine/scene/camera.hpp"
#include "engine/scene/chosen_textures.hpp"
#include "engine/scene/mesh.hpp"
#include "engine/scene/repeat_changes.hpp"
#include "shadergen/base/files.hpp"
#include "shadergen/base/spelling.hpp"
#include "shadergen/frontends/graph/front_end.hpp"
#include "shadergen/platform/folders.hpp"
#include "shadergen/platform/paths.hpp"
#include "shadergen/project/faults.hpp"

namespace kiln::scene {
namespace {

namespace fs = std::filesystem;

/// Those with the same extension, if there are any.
std::vector<std::string> files_beside(const fs::path& file) {
  constexpr std::size_t most = 1000;
  std::vector<std::string> alike;
  std::vector<std::string> others;
  const auto entries = platform::list_folder(file.has_parent_path() ? file.parent_path() : ".");
  for (const platform::FolderEntry& entry : entries.value_or(std::vector<platform::FolderEntry>())) {
    if (alike.size() + others.size() == most) break;
    const bool is_alike = lower_case_extension(entry.path) == lower_case_extension(file);
    (is_alike ? alike : others).push_back(to_utf8(entry.path.filename()));
  }
  return alike.empty() ? others : alike;
}

std::string no_such_file(const fs::path& file) {
  return fmt::format("there is no file '{}'{}", to_utf8(file),
                     suggest(to_utf8(file.filename()), files_beside(file)));
}

/// The smallest sphere that holds both.
media::Sphere enclose(const media::Sphere& one, const media::Sphere& other) {
  const glm::dvec3 start = glm::make_vec3(one.centre.data());
  const glm::dvec3 way = glm::make_vec3(other.centre.data()) - start;
  const double apart = glm::length(way);
  if (apart <= std::abs(one.radius - other.radius)) return one.radius > other.radius ? one : other;
  const double radius = (one.radius + apart + other.radius) / 2;
  const glm::dvec3 centre = start + way * ((radius - one.radius) / apart);
  return {{centre.x, centre.y, centre.z}, radius};
}

class Loader {
 public:
  Loader(const gpu::Vulkan& vk, const SceneDesc& desc, const LoadedScene* earlier, const DependOn& watch)
      : desc_(desc),
        earlier_(earlier),
        watch_(watch),
        asset_source_{vk, [this](const fs::path& file) { return read_asset(file); },
                      earlier != nullptr ? &earlier->assets : nullptr} {}

  Result<LoadedScene> run(const TextureEdit& edit) {
    const auto note_file = [this](const fs::path& file) { depend_on(file); };
    KILN_TRY(Project project, desc_.project
                                  ? *desc_.project
                                  : load_project(desc_.input, desc_.compile, note_file, desc_.staging));
    loaded_.saved = std::move(project.saved);
    loaded_.diagnostics = std::move(project.warnings);
    Description& scene = loaded_.description = std::move(project.description);
    const fs::path values_file = scene.saved_values;
    if (desc_.adjust) desc_.adjust(scene);
    if (!scene.lone) check_files_exist();
    if (!faults_.found.empty()) return tl::unexpected(std::move(faults_.found));

    for (ImageSpec& image : scene.images) {
      if (!image.files.empty()) KILN_CHECK(load_texture(image));
      if (image.history_of.empty()) continue;
      const ImageSpec& source = *find_named(scene.images, image.history_of);
      image.format = source.format;
      image.size = source.size;
      image.kind = source.kind;
      image.layers = source.layers;
    }
    KILN_CHECK(load_meshes());
    for (const PassSpec& pass : scene.passes) {
      if (pass.has_surface_vertices && !loaded_.surface_vertices) {
        KILN_TRY(loaded_.surface_vertices, graph::mesh_vertex_shader(desc_.compile.target));
      }
    }
    if (!scene.environment.name.empty())
      KILN_CHECK(loaded_.assets.load_environment(asset_source_, scene.environment.name));
    if (scene.camera.frames_target || scene.camera.frames_distance) frame_meshes();
    add_builtin_passes(scene);
    loaded_.textures = edit.chosen;
    repeat_changes(edit.saved, loaded_.saved.textures, loaded_.textures);
    for (auto& [sampler, texture] : loaded_.textures) load_chosen(sampler, texture, values_file);
    return std::move(loaded_);
  }

 private:
  /// Those that passes draw, and then those that have names.
  [[nodiscard]] std::vector<Mention> meshes() const {
    std::vector<Mention> all;
    for (const PassSpec& pass : loaded_.description.passes) {
      if (!pass.mesh.name.empty()) all.push_back(pass.mesh);
    }
    for (const MeshSpec& mesh : loaded_.description.meshes) {
      if (!has_named(all, mesh.source.name)) all.push_back(mesh.source);
    }
    return all;
  }

  Result<void> load_meshes() {
    for (const Mention& mesh : meshes()) KILN_CHECK(loaded_.assets.load_mesh(asset_source_, mesh.name));
    for (BufferSpec& buffer : loaded_.description.buffers) {
      if (const std::shared_ptr<const Mesh> mesh = loaded_.mesh_of(buffer))
        buffer.count = CountSpec{{buffer.holds_indices() ? mesh->index_count : mesh->vertex_count, 1, 1}};
    }
    return {};
  }

  void frame_meshes() {
    std::optional<media::Sphere> all;
    std::string model;
    for (const Mention& mesh : meshes()) {
      const media::Sphere& bounds = loaded_.assets.mesh(mesh.name).bounds;
      if (!all) model = to_utf8(utf8_path(mesh.name).filename());
      all = all ? enclose(*all, bounds) : bounds;
    }
    if (all) frame_camera(*all, model, loaded_.description.camera, loaded_.saved.camera);
  }

  void depend_on(const fs::path& file) {
    watch_(file);
    loaded_.files.push_back(file);
  }

  Result<std::string> read_asset(const fs::path& file) {
    depend_on(file);
    return read_file(file, max_media_file_size);
  }

  void check_exists(const fs::path& file, std::uint32_t line) {
    if (platform::is_present(file)) return;
    watch_(file);
    // A branch switch may have made it before the watch began.
    if (platform::is_present(file)) return;
    faults_.add(codes::file_missing, line, no_such_file(file));
  }

  void check_files_exist() {
    // A good version is better to look at than a stand-in, and a stand-in than nothing.
    const bool has_good_version = earlier_ != nullptr && !has_errors(earlier_->diagnostics);
    for (ImageSpec& image : loaded_.description.images) {
      image.optional |= !has_good_version;
      if (image.optional) continue;
      for (const fs::path& file : image.files) check_exists(file, image.line);
    }
    for (const PassSpec& pass : loaded_.description.passes) {
      for (const ShaderSpec& shader : pass.shaders) {
        if (!shader.built && shader.text.empty()) check_exists(shader.file, shader.line);
      }
    }
    for (const Mention& mesh : meshes()) {
      if (utf8_path(mesh.name).has_extension()) check_exists(utf8_path(mesh.name), mesh.line);
    }
    const Mention& panorama = loaded_.description.environment;
    if (!panorama.name.empty()) check_exists(utf8_path(panorama.name), panorama.line);
  }

  Result<void> load_texture(ImageSpec& image) {
    KILN_CHECK(loaded_.assets.load_texture(asset_source_, image));
    const Asset& texture = *loaded_.assets.texture(image);
    image.format = texture.format;
    image.size.texels = texture.size;
    image.layers = texture.layers;
    if (!texture.is_stand_in) image.kind = texture.kind;
    if (texture.is_stand_in) report_stand_in(image, texture);
    return {};
  }

  /// A picture that cannot be read is an error, but the scene is drawn without it and the choice stays.
  void load_chosen(const PassSampler& sampler, ChosenTexture& texture, const fs::path& values_file) {
    const auto saved = loaded_.saved.textures.find(sampler);
    texture.line = saved != loaded_.saved.textures.end() && saved->second == texture ? saved->second.line : 0;
    PassSpec* pass = find_named(loaded_.description.passes, sampler.pass);
    if (pass == nullptr) return;
    const fs::path file = platform::joined(values_file.parent_path(), texture.file);
    ImageSpec image{.name = chosen_image_name(sampler),
                    .line = texture.line,
                    .kind = kind_of_texture({&file, 1}),
                    .sampling = {Filter::mipmap, Wrap::repeat},
                    .mipmaps = true,
                    .files = {file},
                    .srgb = texture.srgb == true,
                    .linear = texture.srgb == false};
    const Result<void> read = load_texture(image);
    if (read) return loaded_.description.images.push_back(std::move(image));
    pass->takes_stand_ins = true;
    const Diagnostic& cause = read.error().front();
    const std::string reason = cause.code == codes::file_missing
                                   ? no_such_file(file)
                                   : fmt::format("'{}': {}", to_utf8(file), cause.message);
    loaded_.diagnostics.push_back(
        {Severity::error, cause.code,
         fmt::format("cannot use the texture chosen for '{}': {}", sampler.name, reason),
         to_utf8(values_file), texture.line});
  }

  void report_stand_in(const ImageSpec& image, const Asset& texture) {
    for (const auto& [file, hash] : texture.sources) {
      if (hash != 0) continue;
      loaded_.diagnostics.push_back(
          loaded_.description.expects_stand_ins
              ? Diagnostic{Severity::warning, codes::texture_missing,
                           fmt::format("a texture is not on disk, so a stand-in is drawn: put it at '{}'",
                                       to_utf8(file)),
                           faults_.file, image.line}
              : Diagnostic{Severity::error, codes::file_missing, no_such_file(file), faults_.file,
                           image.line});
    }
  }

  const SceneDesc& desc_;
  const LoadedScene* earlier_;
  const DependOn& watch_;
  Assets::Source asset_source_;
  Faults faults_{to_utf8(desc_.input)};
  LoadedScene loaded_;
};

}  // namespace

std::shared_ptr<const Mesh> LoadedScene::mesh_of(const BufferSpec& buffer) const {
  const MeshSpec* mesh = find_named(description.meshes, buffer.mesh);
  return mesh != nullptr ? assets.share_mesh(mesh->source.name) : nullptr;
}

Result<LoadedScene> load_scene(const gpu::Vulkan& vk, const SceneDesc& desc, const LoadedScene* earlier,
                               const DependOn& depend_on, const TextureEdit& edit) {
  return Loader(vk, desc, earlier, depend_on).run(edit);
}

}  // namespace kiln::scene
