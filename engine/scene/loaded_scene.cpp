#include "engine/scene/loaded_scene.hpp"

#include <fmt/core.h>

#include "shadergen/base/files.hpp"
#include "shadergen/base/spelling.hpp"
#include "shadergen/frontends/graph/front_end.hpp"
#include "shadergen/project/faults.hpp"
#include "shadergen/project/toy_scene.hpp"

namespace kiln::scene {
namespace {

namespace fs = std::filesystem;

/// Those with the same extension, if there are any.
std::vector<std::string> files_beside(const fs::path& file) {
  constexpr std::size_t most = 1000;
  std::vector<std::string> alike;
  std::vector<std::string> others;
  std::error_code error;
  for (fs::directory_iterator entry(file.has_parent_path() ? file.parent_path() : ".", error), end;
       entry != end && alike.size() + others.size() < most; entry.increment(error)) {
    const bool is_alike =
        fold_name(entry->path().extension().string()) == fold_name(file.extension().string());
    (is_alike ? alike : others).push_back(entry->path().filename().string());
  }
  return alike.empty() ? others : alike;
}

std::string no_such_file(const fs::path& file) {
  return fmt::format("there is no file '{}'{}", file.string(),
                     suggest(file.filename().string(), files_beside(file)));
}

class Loader {
 public:
  Loader(const gpu::Vulkan& vk, const LoadRequest& request)
      : request_(request),
        asset_source_{vk, [this](const fs::path& file) { return read(file, max_media_file_size); },
                      request.earlier ? &request.earlier->assets : nullptr} {}

  Result<LoadedScene> run() {
    Description& scene = loaded_.description;
    KILN_TRY(scene,
             is_scene_file(request_.file) || is_toy_export(request_.file) ? read_scene() : look_at_shader());
    choose_variants(scene, request_.compile.defines);
    if (request_.adjust) request_.adjust(scene);
    if (!scene.lone) check_files_exist();
    if (!faults_.found.empty()) return tl::unexpected(std::move(faults_.found));

    for (ImageSpec& image : scene.images) {
      if (!image.files.empty()) KILN_CHECK(load_texture(image));
      if (image.history_of.empty()) continue;
      const ImageSpec& source = *find_named(scene.images, image.history_of);
      image.format = source.format;
      image.size = source.size;
    }
    for (const PassSpec& pass : scene.passes) {
      if (!pass.mesh.name.empty()) KILN_CHECK(loaded_.assets.load_mesh(asset_source_, pass.mesh.name));
      if (pass.has_surface_vertices && !loaded_.surface_vertices) {
        KILN_TRY(loaded_.surface_vertices, graph::surface_vertex_shader(request_.compile.target));
      }
    }
    KILN_TRY(loaded_.saved, read_saved_values());
    return std::move(loaded_);
  }

 private:
  Result<std::string> read(const fs::path& file, std::size_t max_size = max_file_size) {
    request_.depend_on(file);
    loaded_.files.push_back(file);
    return read_file(file, max_size);
  }

  Result<Description> read_scene() {
    KILN_TRY(const std::string text, read(request_.file));
    return is_scene_file(request_.file) ? parse_description(text, request_.file)
                                        : describe_export(text, request_.file, loaded_.diagnostics);
  }

  Result<Description> look_at_shader() {
    const fs::path& file = request_.file;
    const std::string extension = fold_name(file.extension().string());
    if (graph::is_graph_file(file)) return look_at_graph();
    if (extension == ".comp") return lone_description(file, PassKind::compute);
    if (extension == ".frag") return lone_description(file, PassKind::full_screen);

    CompileOptions options = request_.compile;
    options.optimize = false;
    Compilation trial = compile(file, options);
    const auto is_drawable = [](Stage stage) { return stage == Stage::compute || stage == Stage::fragment; };
    if (!trial.shader || !is_drawable(trial.shader->reflection.stage)) {
      // Only a good save can tell the stage. Later ones are the runtime's alone, and are not compiled twice.
      // The files are read again under watch, since that save may have come already.
      options.read_file = [this](const fs::path& source) { return read(source); };
      trial = compile(file, options);
    }
    if (!trial.shader) return errors_of(trial.shader);
    const bool computes = trial.shader->reflection.stage == Stage::compute;
    if (!is_drawable(trial.shader->reflection.stage)) {
      return fail(
          "not-drawable",
          fmt::format("a {} shader cannot be shown alone: give a fragment or compute shader, or a kiln.toml",
                      to_string(trial.shader->reflection.stage)),
          file.string());
    }
    return lone_description(file, computes ? PassKind::compute : PassKind::full_screen);
  }

  Result<Description> look_at_graph() {
    KILN_TRY(const std::string text, read(request_.file));
    KILN_TRY(const graph::Graph graph, graph::parse(text, request_.file));
    const PassKind kind = graph.kind == graph::Kind::compute   ? PassKind::compute
                          : graph.kind == graph::Kind::surface ? PassKind::draw
                                                               : PassKind::full_screen;
    return lone_description(request_.file, kind);
  }

  Result<SavedValues> read_saved_values() {
    fs::path& file = loaded_.description.saved_values;
    if (file.empty()) file = saved_values_file(request_.file);
    Result<std::string> text = read(file);
    if (text) return parse_saved_values(*text, file);
    if (text.error().front().code == "file-missing") return SavedValues{};
    return errors_of(text);
  }

  void check_exists(const fs::path& file, std::uint32_t line) {
    if (std::error_code error; fs::exists(file, error)) return;
    request_.depend_on(file);
    // A branch switch may have made it before the watch began.
    if (std::error_code error; fs::exists(file, error)) return;
    faults_.add("file-missing", line, no_such_file(file));
  }

  void check_files_exist() {
    // A good version is better to look at than a stand-in, and a stand-in than nothing.
    const bool has_good_version = request_.earlier && !has_errors(request_.earlier->diagnostics);
    for (ImageSpec& image : loaded_.description.images) {
      image.optional |= !has_good_version;
      if (image.optional) continue;
      for (const fs::path& file : image.files) check_exists(file, image.line);
    }
    for (const PassSpec& pass : loaded_.description.passes) {
      for (const ShaderSpec& shader : pass.shaders) {
        if (!shader.built) check_exists(shader.file, shader.line);
      }
      if (fs::path(pass.mesh.name).has_extension()) check_exists(pass.mesh.name, pass.mesh.line);
    }
  }

  Result<void> load_texture(ImageSpec& image) {
    KILN_CHECK(loaded_.assets.load_texture(asset_source_, image));
    const Asset& texture = *loaded_.assets.texture(image);
    image.format = texture.format;
    image.size.texels = texture.size;
    if (texture.is_stand_in) report_stand_in(image, texture);
    return {};
  }

  void report_stand_in(const ImageSpec& image, const Asset& texture) {
    for (const auto& [file, hash] : texture.sources) {
      if (hash != 0) continue;
      const std::string scene = request_.file.string();
      loaded_.diagnostics.push_back(
          loaded_.description.expects_stand_ins
              ? Diagnostic{Severity::warning, "texture-missing",
                           fmt::format("a texture is not on disk, so a stand-in is drawn: put it at '{}'",
                                       file.string()),
                           scene, image.line}
              : Diagnostic{Severity::error, "file-missing", no_such_file(file), scene, image.line});
    }
  }

  const LoadRequest& request_;
  Assets::Source asset_source_;
  Faults faults_{request_.file.string()};
  LoadedScene loaded_;
};

}  // namespace

Result<LoadedScene> load_scene(const gpu::Vulkan& vk, const LoadRequest& request) {
  return Loader(vk, request).run();
}

}  // namespace kiln::scene
