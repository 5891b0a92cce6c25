#include <algorithm>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/spelling.hpp"
#include "shadergen/platform/paths.hpp"
#include "shadergen/project/formats.hpp"
#include "shadergen/project/parse.hpp"

namespace kiln::project {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_items = 256;
/// The most that every desktop device can draw to at once.
constexpr std::size_t max_targets = 8;

class Resolver {
 public:
  Resolver(Description& scene, Faults& faults) : scene_(scene), faults_(faults) {}

  void run() {
    if (std::max({scene_.passes.size(), scene_.images.size(), scene_.buffers.size(), scene_.meshes.size()}) >
        max_items) {
      return faults_.add(
          codes::scene_limit, 0,
          fmt::format("a scene may have {} each of passes, images, buffers and meshes", max_items));
    }
    if (!has_named(scene_.images, picture_name))
      scene_.images.push_back({.name = std::string(picture_name), .format = "rgba8"});
    if (std::string& panorama = scene_.environment.name; !panorama.empty())
      panorama = to_utf8(beside_scene(utf8_path(panorama)));
    for (ShaderSpec& shader : scene_.shaders) shader.file = beside_scene(shader.file);
    for (ImageSpec& image : scene_.images) resolve_image(image);
    for (const BufferSpec& buffer : scene_.buffers) resolve_buffer(buffer);
    for (MeshSpec& mesh : scene_.meshes) resolve_named_mesh(mesh);
    for (PassSpec& pass : scene_.passes) resolve_attachments(pass);
    for (PassSpec& pass : scene_.passes) resolve_pass(pass);
  }

 private:
  void fault(std::uint32_t line, std::string message) {
    faults_.add(codes::scene_value, line, std::move(message));
  }

  void unknown(const Mention& mention, std::string_view kind, const std::vector<std::string>& valid) {
    faults_.add(codes::scene_unknown_name, mention.line,
                fmt::format("no {} is named '{}'{}", kind, mention.name, suggest(mention.name, valid)));
  }

  [[nodiscard]] fs::path beside_scene(const fs::path& file) const {
    return platform::joined(scene_.file.parent_path(), file);
  }

  void check_declared_name(const std::string& name, std::uint32_t line) {
    if (name.empty() || name.find_first_of("./") != std::string::npos)
      fault(line, fmt::format("'{}' cannot name a resource: give it a name without '.' or '/'", name));
  }

  void resolve_image(ImageSpec& image) {
    check_declared_name(image.name, image.line);
    for (fs::path& file : image.files) file = beside_scene(file);
    image.mipmaps = image.sampling.filter == Filter::mipmap;
    const Format& format = *find_named(formats, image.format);
    if (image.name == picture_name && (format.is_depth() || format.texel() != BaseType::floating))
      fault(image.line, fmt::format("the picture cannot be shown in the format '{}'", image.format));
    if (format.is_depth() && image.kind != ImageKind::flat) fault(image.line, "a depth image must be 2D");
  }

  void resolve_buffer(const BufferSpec& buffer) {
    check_declared_name(buffer.name, buffer.line);
    if (has_named(scene_.images, buffer.name))
      fault(buffer.line, fmt::format("'{}' names both an image and a buffer", buffer.name));
    if (buffer.count && !buffer.count->of.name.empty()) declared_image(buffer.count->of);
  }

  void resolve_named_mesh(MeshSpec& mesh) {
    check_declared_name(mesh.name, mesh.source.line);
    if (has_named(scene_.images, mesh.name) || has_named(scene_.buffers, mesh.name))
      fault(mesh.source.line, fmt::format("'{}' names both a mesh and an image or a buffer", mesh.name));
    resolve_mesh(mesh.source);
    for (const std::string_view suffix : {vertices_suffix, indices_suffix})
      scene_.buffers.push_back({mesh.name + std::string(suffix), mesh.source.line, CountSpec{}, mesh.name});
  }

  const ImageSpec* declared_image(const Mention& mention) {
    const ImageSpec* image = find_named(scene_.images, mention.name);
    if (image == nullptr) unknown(mention, "image", names_of(scene_.images));
    return image;
  }

  /// The image before `suffix` in a name that is not yet an image's own.
  const ImageSpec* implied_by(std::string_view name, std::string_view suffix) {
    if (!name.ends_with(suffix) || has_named(scene_.images, name)) return nullptr;
    return find_named(scene_.images, name.substr(0, name.size() - suffix.size()));
  }

  void resolve_resource(const Mention& mention) {
    if (mention.name.empty() || has_named(scene_.buffers, mention.name)) return;
    if (mention.name == keyboard_name && !has_named(scene_.images, keyboard_name)) {
      scene_.images.push_back({.name = mention.name,
                               .format = "r8",
                               .size = {{key_codes, 3, 1}},
                               .sampling = {Filter::nearest},
                               .is_keyboard = true});
    }
    if (const ImageSpec* source = implied_by(mention.name, previous_suffix)) {
      ImageSpec previous = *source;
      previous.history_of = std::exchange(previous.name, mention.name);
      previous.files.clear();
      scene_.images.push_back(std::move(previous));
    }
    if (has_named(scene_.images, mention.name)) return;
    std::vector<std::string> valid = names_of(scene_.buffers);
    for (const ImageSpec& image : scene_.images) {
      valid.push_back(image.name);
      if (mention.name.find('.') != std::string::npos)
        valid.push_back(image.name + std::string(previous_suffix));
    }
    unknown(mention, "image or buffer", valid);
  }

  void resolve_attachments(PassSpec& pass) {
    if (pass.kind == PassKind::compute) return;
    if (pass.targets.size() > max_targets)
      return faults_.add(codes::scene_limit, pass.line,
                         fmt::format("a pass may have {} targets", max_targets));
    if (pass.targets.empty() && pass.depth.name.empty())
      return fault(pass.line, "a pass with no 'targets' must name a 'depth' image");

    const std::size_t faults_before = faults_.found.size();
    for (const Mention& target : pass.targets) {
      check_attachment(target, false);
      if (find_named(pass.targets, target.name) != &target)
        fault(target.line, fmt::format("'{}' is a target twice", target.name));
    }
    if (pass.depth.name.empty() || faults_.found.size() != faults_before) return;
    if (const ImageSpec* colour = implied_by(pass.depth.name, depth_suffix)) {
      scene_.images.push_back(
          {.name = pass.depth.name, .line = pass.depth.line, .format = "depth", .size = colour->size});
    }
    check_attachment(pass.depth, true);
  }

  void check_attachment(const Mention& mention, bool depth) {
    const ImageSpec* image = declared_image(mention);
    if (image == nullptr) return;
    if (!image->files.empty() || image->kind == ImageKind::volume) {
      fault(mention.line, fmt::format("a pass cannot draw to '{}', which is {}", mention.name,
                                      image->files.empty() ? "3D" : "read from a file"));
    } else if (depth != (image->format == "depth")) {
      fault(mention.line, depth ? fmt::format("'{}' needs format = \"depth\"", mention.name)
                                : fmt::format("'{}' is a depth image: give it as 'depth'", mention.name));
    }
  }

  void check_sizes_agree(const PassSpec& pass) {
    const ImageSpec* first = find_named(scene_.images, pass.depth.name);
    for (const Mention& target : pass.targets) {
      const ImageSpec* image = find_named(scene_.images, target.name);
      if (first == nullptr) first = image;
      if (image != nullptr && image->kind == ImageKind::cube && pass.state.samples > 1)
        fault(target.line, "a pass that draws to a cube cannot have several 'samples'");
      if (image != nullptr && image->kind != first->kind) {
        fault(target.line, "a pass that draws to a cube can have only cubes as targets, and no depth");
      } else if (image != nullptr && image->size != first->size) {
        fault(target.line,
              fmt::format("'{}' and '{}' need the same 'size' or 'scale' to be drawn to together",
                          first->name, image->name));
      }
    }
  }

  void resolve_shader(ShaderSpec& shader, PassSpec& pass) {
    if (const ShaderSpec* declared = find_named(scene_.shaders, shader.name)) {
      shader = *declared;
      for (const Define& define : shader.defines) {
        if (!has_named(pass.defines, define.name)) pass.defines.push_back(define);
      }
      add_default_variant(shader.build.axes, pass.defines);
    } else if (utf8_path(shader.name).has_extension() || scene_.shaders.empty()) {
      shader.file = beside_scene(utf8_path(std::exchange(shader.name, {})));
      shader.build.source = scene_.build.source;
    } else {
      unknown({shader.name, shader.line}, "shader", names_of(scene_.shaders));
    }
  }

  void resolve_mesh(Mention& mesh) {
    if (utf8_path(mesh.name).has_extension()) {
      mesh.name = to_utf8(beside_scene(utf8_path(mesh.name)));
    } else if (!mesh.name.empty() && std::ranges::find(shape_names, mesh.name) == shape_names.end()) {
      unknown(mesh, "built-in shape", {shape_names.begin(), shape_names.end()});
    }
  }

  void name_pass(PassSpec& pass) {
    if (!pass.name.empty()) {
      if (find_named(scene_.passes, pass.name) != &pass)
        fault(pass.line, fmt::format("two passes are named '{}'", pass.name));
      return;
    }
    std::string stem(model_pass_name);
    if (!pass.shaders.empty()) {
      const ShaderSpec& shader = pass.shaders.back();
      stem = shader.name.empty() ? to_utf8(shader.file.stem()) : shader.name;
    }
    std::string name = stem;
    for (int copy = 2; has_named(scene_.passes, name); ++copy) name = fmt::format("{}-{}", stem, copy);
    pass.name = name;
  }

  void resolve_pass(PassSpec& pass) {
    for (ShaderSpec& shader : pass.shaders) resolve_shader(shader, pass);
    name_pass(pass);
    check_sizes_agree(pass);
    if (const MeshSpec* named = find_named(scene_.meshes, pass.mesh.name)) {
      pass.mesh = named->source;
    } else {
      resolve_mesh(pass.mesh);
    }
    resolve_resource(pass.vertices.of);
    resolve_resource(pass.instances.of);
    if (pass.threads) resolve_resource(pass.threads->of);
    for (const Link& link : pass.links) {
      if (!has_named(scene_.meshes, link.resource.name)) resolve_resource(link.resource);
      ImageSpec* image = find_named(scene_.images, link.resource.name);
      if (image != nullptr && link.sampling) image->mipmaps |= link.sampling->filter == Filter::mipmap;
    }
  }

  Description& scene_;
  Faults& faults_;
};

}  // namespace

void resolve(Description& scene, Faults& faults) {
  Resolver(scene, faults).run();
  std::ranges::stable_sort(faults.found, {}, &Diagnostic::line);
}

}  // namespace kiln::project
