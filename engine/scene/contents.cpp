#include "engine/scene/contents.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/media/geometry.hpp"
#include "engine/media/textures.hpp"
#include "shadergen/base/files.hpp"
#include "shadergen/base/spelling.hpp"
#include "shadergen/frontends/graph/front_end.hpp"
#include "shadergen/project/faults.hpp"
#include "shadergen/project/toy_scene.hpp"

namespace kiln::scene {
namespace {

namespace fs = std::filesystem;

std::size_t hash_of(const Result<std::string>& bytes) { return bytes ? std::hash<std::string>{}(*bytes) : 0; }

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
  Loader(const gpu::Vulkan& vk, const LoadRequest& request) : vk_(vk), request_(request) {}

  Result<Contents> run() {
    Description& scene = contents_.description;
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
      if (!pass.mesh.name.empty()) KILN_CHECK(load_mesh(pass.mesh.name));
      if (pass.has_surface_vertices && !contents_.surface_vertices) {
        KILN_TRY(contents_.surface_vertices, graph::surface_vertex_shader(request_.compile.target));
      }
    }
    KILN_TRY(contents_.saved, read_saved_values());
    return std::move(contents_);
  }

 private:
  Result<std::string> read(const fs::path& file, std::size_t max_size = max_file_size) {
    request_.depend_on(file);
    contents_.files.push_back(file);
    return read_file(file, max_size);
  }

  Result<Description> read_scene() {
    KILN_TRY(const std::string text, read(request_.file));
    return is_scene_file(request_.file) ? parse_description(text, request_.file)
                                        : describe_export(text, request_.file, contents_.diagnostics);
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
    fs::path& file = contents_.description.saved_values;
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
    for (ImageSpec& image : contents_.description.images) {
      image.optional |= !has_good_version;
      if (image.optional) continue;
      for (const fs::path& file : image.files) check_exists(file, image.line);
    }
    for (const PassSpec& pass : contents_.description.passes) {
      for (const ShaderSpec& shader : pass.shaders) {
        if (!shader.built) check_exists(shader.file, shader.line);
      }
      if (fs::path(pass.mesh.name).has_extension()) check_exists(pass.mesh.name, pass.mesh.line);
    }
  }

  std::shared_ptr<const Asset> unchanged_asset(const std::string& key) {
    if (!request_.earlier || !request_.earlier->assets.contains(key)) return nullptr;
    const std::shared_ptr<const Asset>& asset = request_.earlier->assets.at(key);
    const auto unchanged = [&](const auto& source) {
      return hash_of(read(source.first, max_media_file_size)) == source.second;
    };
    return std::ranges::all_of(asset->sources, unchanged) ? asset : nullptr;
  }

  /// `make(asset, reader)` is called only if no asset with that key is up to date.
  template <class Make>
  Result<const Asset*> load_asset(const std::string& key, const Make& make) {
    std::shared_ptr<const Asset>& loaded = contents_.assets[key];
    if (!loaded) loaded = unchanged_asset(key);
    if (loaded) return loaded.get();
    Asset asset;
    KILN_CHECK(make(asset, [&](const fs::path& file) {
      Result<std::string> bytes = read(file, max_media_file_size);
      asset.sources.emplace_back(file, hash_of(bytes));
      return bytes;
    }));
    loaded = std::make_shared<const Asset>(std::move(asset));
    return loaded.get();
  }

  Result<void> load_texture(ImageSpec& image) {
    const auto decode = [&](Asset& asset, const FileReader& reader) -> Result<void> {
      KILN_TRY(const Texels texels, decode_texture(image, reader));
      asset.format = texels.format;
      asset.size = texels.size;
      asset.is_stand_in = texels.is_stand_in;
      KILN_TRY(asset.data,
               upload(vk_, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, {std::as_bytes(std::span(texels.bytes))}));
      return {};
    };
    KILN_TRY(const Asset* texture, load_asset(texture_key(image), decode));
    image.format = texture->format;
    image.size.texels = texture->size;
    if (texture->is_stand_in) report_stand_in(image, *texture);
    return {};
  }

  void report_stand_in(const ImageSpec& image, const Asset& texture) {
    for (const auto& [file, hash] : texture.sources) {
      if (hash != 0) continue;
      const std::string scene = request_.file.string();
      contents_.diagnostics.push_back(
          contents_.description.expects_stand_ins
              ? Diagnostic{Severity::warning, "texture-missing",
                           fmt::format("a texture is not on disk, so a stand-in is drawn: put it at '{}'",
                                       file.string()),
                           scene, image.line}
              : Diagnostic{Severity::error, "file-missing", no_such_file(file), scene, image.line});
    }
  }

  Result<const Asset*> load_mesh(const std::string& name) {
    return load_asset(name, [&](Asset& asset, const FileReader& reader) -> Result<void> {
      KILN_TRY(const Geometry geometry,
               fs::path(name).has_extension() ? load_gltf(name, reader) : make_shape(name));
      const auto vertices = std::as_bytes(std::span(geometry.vertices));
      asset.index_offset = vertices.size();
      asset.index_count = gpu::count(geometry.indices);
      KILN_TRY(asset.data, upload(vk_, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT,
                                  {vertices, std::as_bytes(std::span(geometry.indices))}));
      return {};
    });
  }

  const gpu::Vulkan& vk_;
  const LoadRequest& request_;
  Faults faults_{request_.file.string()};
  Contents contents_;
};

}  // namespace

std::string texture_key(const ImageSpec& image) {
  std::string key = fmt::format("{:d}{:d}", image.srgb, image.flip);
  for (const fs::path& file : image.files) key += '\0' + file.string();
  return key;
}

Result<Contents> load_contents(const gpu::Vulkan& vk, const LoadRequest& request) {
  return Loader(vk, request).run();
}

Result<gpu::Buffer> upload(const gpu::Vulkan& vk, VkBufferUsageFlags usage,
                           std::initializer_list<std::span<const std::byte>> parts) {
  VkDeviceSize size = 0;
  for (const auto part : parts) size += part.size();
  KILN_TRY(gpu::Buffer buffer, gpu::create_buffer(vk, size, usage, gpu::Memory::upload));
  auto out = buffer.bytes.begin();
  for (const auto part : parts) out = std::ranges::copy(part, out).out;
  return buffer;
}

}  // namespace kiln::scene
