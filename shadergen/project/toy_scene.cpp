#include "shadergen/project/toy_scene.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "shadergen/base/spelling.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/project/toml_text.hpp"

namespace kiln::scene {
namespace {

namespace fs = std::filesystem;

using glsl::ToyInput;
using glsl::ToyPass;

class ToyWriter {
 public:
  ToyWriter(const glsl::ToyExport& toy, const fs::path& folder) : toy_(toy), folder_(folder) {}

  ToyScene run() {
    std::string passes;
    for (const ToyPass& pass : toy_.passes) passes += pass_table(pass);
    scene_.toml = fmt::format("# From Shadertoy: {:.500}, by {:.500}.\nversion = 1\n",
                              toml_string(toy_.title), toml_string(toy_.author));
    for (const auto& [name, keys] : images_) scene_.toml += fmt::format("\n[images.{}]\n{}", name, keys);
    scene_.toml += passes;
    return std::move(scene_);
  }

 private:
  std::string pass_table(const ToyPass& pass) {
    std::string table = fmt::format("\n[[passes]]\nfragment = \"{}.glsl\"\n", pass.name);
    if (pass.kind != ToyPass::Kind::image) {
      table += fmt::format("targets = \"{}\"\nclear = false\n",
                           drawn_image(pass.name, pass.kind == ToyPass::Kind::cubemap));
    }
    for (std::uint32_t channel = 0; channel < 4; ++channel) {
      const std::string name = fmt::format("iChannel{}", channel);
      const auto input = std::ranges::find(pass.inputs, channel, &ToyInput::channel);
      if (input == pass.inputs.end()) {
        if (pass.code.find(name) != std::string::npos || toy_.common.find(name) != std::string::npos)
          table += fmt::format("bind.{} = \"{}\"\n", name, black_image());
      } else if (input->kind != ToyInput::Kind::video) {
        table += fmt::format("bind.{} = {{ image = \"{}\", filter = \"{}\", wrap = \"{}\" }}\n", name,
                             image_for(*input), input->filter, input->wrap);
      }
    }
    return table;
  }

  std::string declare(std::string name, std::string keys) {
    images_[name] = std::move(keys);
    return name;
  }

  /// It reads as WebGL's unbound channels do: opaque black.
  std::string black_image() { return declare("black", "format = \"r8\"\nsize = [1, 1]\n"); }

  std::string drawn_image(const std::string& name, bool cube) {
    return declare(
        name, cube ? "format = \"rgba16f\"\nsize = [1024, 1024]\ncube = true\n" : "format = \"rgba32f\"\n");
  }

  std::string image_for(const ToyInput& input) {
    using Kind = ToyInput::Kind;
    if (input.kind == Kind::keyboard) return std::string(keyboard_name);
    if (input.kind == Kind::sound) return declare("silence", "format = \"r8\"\nsize = [512, 2]\n");
    if (input.kind != Kind::buffer && input.kind != Kind::cube_buffer) return texture_image(input);
    return input.source.empty() ? black_image() : drawn_image(input.source, input.kind == Kind::cube_buffer);
  }

  /// The site's path under the export's folder, unless the file lies right beside the export.
  [[nodiscard]] fs::path texture_path(const ToyInput& input) const {
    std::string_view source = input.source;
    source = source.substr(0, source.find_first_of(std::string_view("?\0", 2)));
    if (const std::size_t scheme = source.find("://"); scheme != std::string_view::npos)
      source.remove_prefix(std::min(source.find('/', scheme + 3), source.size()));
    fs::path path;
    for (const fs::path& part : fs::path(source).relative_path()) {
      if (part != ".." && part != "." && !part.empty()) path /= part;
    }
    if (path.empty()) path = "texture.png";
    // A scene tells a volume by its extension.
    if ((input.kind == ToyInput::Kind::volume) != is_volume_file(path))
      path += input.kind == ToyInput::Kind::volume ? ".bin" : ".png";
    std::error_code error;
    return !fs::exists(folder_ / path, error) && fs::exists(folder_ / path.filename(), error)
               ? path.filename()
               : path;
  }

  std::string texture_image(const ToyInput& input) {
    std::vector<fs::path> files{texture_path(input)};
    for (int face = 1; input.kind == ToyInput::Kind::cube_texture && face < 6; ++face) {
      files.push_back(files[0].parent_path() /
                      fmt::format("{}_{}{}", files[0].stem().string(), face, files[0].extension().string()));
    }
    // The site turns the whole of a cube over, not only each face.
    if (files.size() == 6 && input.vflip) std::swap(files[2], files[3]);
    std::string list;
    for (const fs::path& file : files) {
      list += fmt::format(files.size() == 1 ? fmt::runtime("{}") : fmt::runtime("  {},\n"),
                          toml_string(file.string()));
      if (std::ranges::count(scene_.textures, file) == 0) scene_.textures.push_back(file);
    }
    // A scene shows each dialect a flat picture the right way up, which for Shadertoy is what vflip does.
    const bool flip = input.kind == ToyInput::Kind::texture ? !input.vflip : files.size() == 6 && input.vflip;
    std::string keys = fmt::format("file = {}\noptional = true\nfilter = \"linear\"\n{}{}",
                                   files.size() == 1 ? list : "[\n" + list + "]", flip ? "flip = true\n" : "",
                                   input.srgb ? "srgb = true\n" : "");
    for (const auto& [name, known] : images_) {
      if (known == keys) return name;
    }
    return declare(fmt::format("texture_{}", ++textures_), std::move(keys));
  }

  const glsl::ToyExport& toy_;
  const fs::path& folder_;
  /// Each one's keys, by its name.
  std::map<std::string, std::string> images_;
  int textures_ = 0;
  ToyScene scene_;
};

/// The lines are those of a text that the user never sees.
void forget_lines(Description& scene) {
  for (ImageSpec& image : scene.images) image.line = 0;
  for (PassSpec& pass : scene.passes) {
    pass.line = pass.shaders[0].line = pass.targets[0].line = 0;
    for (Link& link : pass.links) link.resource.line = 0;
  }
}

}  // namespace

bool is_toy_export(const fs::path& file) {
  return fold_name(file.extension().string()) == ".json" &&
         fold_name(file.stem().extension().string()) != ".graph";
}

ToyScene toy_scene(const glsl::ToyExport& toy, const fs::path& folder) {
  return ToyWriter(toy, folder).run();
}

Result<Description> describe_export(std::string_view text, const fs::path& file, Diagnostics& warnings) {
  KILN_TRY(const std::vector<glsl::ToyExport> toys, glsl::parse_export(text, file));
  warnings = toys[0].warnings;
  if (toys.size() > 1) {
    warnings.push_back(
        {Severity::warning, "toy-several",
         fmt::format("the export holds {} shaders, and the first is drawn: `kiln import` unpacks all",
                     toys.size()),
         file.string()});
  }
  Result<Description> scene = parse_description(toy_scene(toys[0], file.parent_path()).toml, file);
  if (!scene) return fail("toy-export", scene.error().front().message, file.string());
  forget_lines(*scene);
  for (PassSpec& pass : scene->passes) {
    pass.shaders[0].file = file;
    pass.defines.push_back({std::string(glsl::toy_pass_define), pass.name});
  }
  return scene;
}

}  // namespace kiln::scene
