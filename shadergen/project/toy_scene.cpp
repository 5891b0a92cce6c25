#include "shadergen/project/toy_scene.hpp"

#include <algorithm>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/files.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/frontends/graph/front_end.hpp"
#include "shadergen/platform/folders.hpp"
#include "shadergen/platform/paths.hpp"
#include "shadergen/project/parse.hpp"

namespace kiln::project {
namespace {

namespace fs = std::filesystem;

using glsl::ToyInput;
using glsl::ToyPass;

template <class Enum>
Enum enumerator(const std::vector<std::string>& names, std::string_view name) {
  return static_cast<Enum>(std::ranges::find(names, name) - names.begin());
}

class ToyConverter {
 public:
  ToyConverter(const glsl::ToyExport& toy, const fs::path& folder) : toy_(toy), folder_(folder) {}

  Description run() {
    for (const ToyPass& pass : toy_.passes) add_pass(pass);
    std::ranges::sort(scene_.images, {}, &ImageSpec::name);
    return std::move(scene_);
  }

 private:
  void add_pass(const ToyPass& pass) {
    PassSpec spec{.shaders = {{pass.name + ".glsl"}}, .targets = {{std::string(picture_name)}}};
    if (pass.kind != ToyPass::Kind::image) {
      spec.targets[0].name = drawn_image(pass.name, pass.kind == ToyPass::Kind::cubemap);
      spec.clear = false;
    }
    for (std::uint32_t channel = 0; channel < 4; ++channel) {
      const std::string name = fmt::format("iChannel{}", channel);
      const auto input = std::ranges::find(pass.inputs, channel, &ToyInput::channel);
      if (input == pass.inputs.end()) {
        if (pass.code.find(name) != std::string::npos || toy_.common.find(name) != std::string::npos)
          spec.links.push_back({name, {black_image()}});
      } else if (input->kind != ToyInput::Kind::video) {
        const SamplerSpec sampling{enumerator<Filter>(filter_names, input->filter),
                                   enumerator<Wrap>(wrap_names, input->wrap)};
        spec.links.push_back({name, {image_for(*input)}, sampling});
      }
    }
    scene_.passes.push_back(std::move(spec));
  }

  std::string declare(const ImageSpec& image) {
    if (!has_named(scene_.images, image.name)) scene_.images.push_back(image);
    return image.name;
  }

  /// It reads as WebGL's unbound channels do: opaque black.
  std::string black_image() { return declare({.name = "black", .format = "r8", .size = {{1, 1, 1}}}); }

  std::string drawn_image(const std::string& name, bool cube) {
    if (!cube) return declare({.name = name, .format = "rgba32f"});
    return declare({.name = name, .kind = ImageKind::cube, .format = "rgba16f", .size = {{1024, 1024, 1}}});
  }

  std::string image_for(const ToyInput& input) {
    using Kind = ToyInput::Kind;
    if (input.kind == Kind::keyboard) return std::string(keyboard_name);
    if (input.kind == Kind::sound) return declare({.name = "silence", .format = "r8", .size = {{512, 2, 1}}});
    if (input.kind != Kind::buffer && input.kind != Kind::cube_buffer) return texture_image(input);
    return input.source.empty() ? black_image() : drawn_image(input.source, input.kind == Kind::cube_buffer);
  }

  /// The site's path under the export's folder, unless the file lies right beside the export.
  [[nodiscard]] fs::path texture_path(const ToyInput& input) const {
    std::string source = input.source;
    std::ranges::replace(source, '\\', '/');
    source = source.substr(0, source.find_first_of(std::string_view("?\0", 2)));
    if (const std::size_t scheme = source.find("://"); scheme != std::string::npos)
      source.erase(0, source.find('/', scheme + 3));
    fs::path path;
    for (const fs::path& part : platform::below_root(utf8_path(source))) {
      if (part != ".." && part != "." && !part.empty()) path /= part;
    }
    if (path.empty()) path = "texture.png";
    // A scene tells a volume by its extension.
    if ((input.kind == ToyInput::Kind::volume) != is_volume_file(path))
      path += input.kind == ToyInput::Kind::volume ? ".bin" : ".png";
    return !platform::is_present(folder_ / path) && platform::is_present(folder_ / path.filename())
               ? path.filename()
               : path;
  }

  std::string texture_image(const ToyInput& input) {
    std::vector<fs::path> files{texture_path(input)};
    for (int face = 1; input.kind == ToyInput::Kind::cube_texture && face < 6; ++face) {
      files.push_back(files[0].parent_path() / utf8_path(fmt::format("{}_{}{}", to_utf8(files[0].stem()),
                                                                     face, to_utf8(files[0].extension()))));
    }
    // The site turns the whole of a cube over, not only each face.
    if (files.size() == 6 && input.vflip) std::swap(files[2], files[3]);
    // A scene shows each dialect a flat picture the right way up, which for Shadertoy is what vflip does.
    const bool flip = input.kind == ToyInput::Kind::texture ? !input.vflip : files.size() == 6 && input.vflip;
    for (const ImageSpec& known : scene_.images) {
      if (known.files == files && known.flip == flip && known.srgb == input.srgb) return known.name;
    }
    return declare({.name = fmt::format("texture_{}", ++textures_),
                    .kind = kind_of_texture(files),
                    .format = "rgba16f",
                    .sampling = {Filter::linear, Wrap::repeat},
                    .files = files,
                    .srgb = input.srgb,
                    .flip = flip,
                    .optional = true});
  }

  const glsl::ToyExport& toy_;
  const fs::path& folder_;
  int textures_ = 0;
  Description scene_;
};

toml::table image_table(const ImageSpec& image) {
  if (image.files.empty()) {
    toml::table table{{"format", image.format}};
    if (image.size.texels[0] != 0)
      table.insert("size", toml::array{image.size.texels[0], image.size.texels[1]});
    if (image.kind == ImageKind::cube) table.insert("cube", true);
    return table;
  }
  toml::array faces;
  for (const fs::path& file : image.files) faces.push_back(to_utf8(file));
  toml::table table{{"file", to_utf8(image.files[0])}, {"filter", "linear"}, {"optional", true}};
  if (faces.size() > 1) table.insert_or_assign("file", faces);
  if (image.flip) table.insert("flip", true);
  if (image.srgb) table.insert("srgb", true);
  return table;
}

toml::table pass_table(const PassSpec& pass) {
  toml::table table{{"fragment", pass.shaders[0].name}};
  if (pass.targets[0].name != picture_name) table.insert("targets", pass.targets[0].name);
  if (pass.clear) table.insert("clear", *pass.clear);
  toml::table links;
  for (const Link& link : pass.links) {
    if (!link.sampling) {
      links.insert(link.name, link.resource.name);
      continue;
    }
    toml::table sampled{{"image", link.resource.name},
                        {"filter", filter_names[static_cast<std::size_t>(link.sampling->filter)]},
                        {"wrap", wrap_names[static_cast<std::size_t>(link.sampling->wrap)]}};
    sampled.is_inline(true);
    links.insert(link.name, std::move(sampled));
  }
  if (!links.empty()) table.insert("bind", std::move(links));
  return table;
}

}  // namespace

bool is_toy_export(const fs::path& file) {
  return lower_case_extension(file) == ".json" && !graph::is_graph_file(file);
}

Description toy_scene(const glsl::ToyExport& toy, const fs::path& folder) {
  return ToyConverter(toy, folder).run();
}

std::string format_toy_scene(const glsl::ToyExport& toy, const Description& scene) {
  toml::table images;
  for (const ImageSpec& image : scene.images) images.insert(image.name, image_table(image));
  toml::array passes;
  for (const PassSpec& pass : scene.passes) passes.push_back(pass_table(pass));
  toml::table root{{"version", 1}, {"passes", passes}};
  if (!images.empty()) root.insert("images", images);
  return fmt::format("# From Shadertoy: {:.500}, by {:.500}.\n{}\n", to_toml(toml::value(toy.title)),
                     to_toml(toml::value(toy.author)), to_toml(root));
}

Result<Description> describe_export(std::string_view text, const fs::path& file, Diagnostics& warnings) {
  KILN_TRY(const std::vector<glsl::ToyExport> toys, glsl::parse_export(text, file));
  warnings = toys[0].warnings;
  if (toys.size() > 1) {
    warnings.push_back(
        {Severity::warning, codes::toy_several,
         fmt::format("the export holds {} shaders, and the first is drawn: `kiln import` unpacks all",
                     toys.size()),
         to_utf8(file)});
  }
  Description scene = toy_scene(toys[0], file.parent_path());
  scene.file = file;
  Faults faults;
  resolve(scene, faults);
  if (!faults.found.empty()) return fail(codes::toy_export, faults.found.front().message, to_utf8(file));
  for (PassSpec& pass : scene.passes) {
    pass.shaders[0].file = file;
    pass.defines.push_back({std::string(glsl::toy_pass_define), pass.name});
  }
  return scene;
}

}  // namespace kiln::project
