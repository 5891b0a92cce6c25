// The arguments that `live` and `render` share.
#pragma once

#include <charconv>

#include <kiln/app.hpp>

#include "shadergen/base/error.hpp"
#include "shadergen/platform/this_program.hpp"
#include "tools/kiln/command.hpp"

namespace kiln::cli {

struct AppFlags {
  std::filesystem::path input;
  std::string size = "1280x720";
  std::string device;
  std::filesystem::path mesh;
  std::filesystem::path environment;

  /// `sized` is what --size measures.
  std::vector<Argument> arguments(const std::string& sized) {
    return {{"input", "IN", "A shader, graph, Shadertoy export or .spv; a model; a kiln.toml or its folder",
             &input, true},
            {"--size", "WxH", "The " + sized + "'s size in pixels (default: 1280x720)", &size},
            {"--mesh", "MODEL", "Draw the shader on a .gltf, .glb or .obj file, or a shape such as sphere",
             &mesh},
            {"--environment", "FILE", "An .hdr or .exr panorama, for light and skybox (default: a studio)",
             &environment},
            {"--device", "NAME", "Part of a Vulkan device's name (default: the most capable)", &device}};
  }

  /// A failure is wrong usage.
  [[nodiscard]] Result<AppDesc> desc(const CompileOptions& options) const {
    AppDesc result{.input = input,
                   .compile = options,
                   .device = device,
                   .validate = platform::environment_variable("KILN_VALIDATE") == "1",
                   .log = [](const Diagnostic& diagnostic) { report({diagnostic}); },
                   .mesh = mesh,
                   .environment = environment};
    const auto read = [](std::string_view text, std::uint32_t& side) {
      const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), side);
      return error == std::errc() && end == text.data() + text.size() && side > 0;
    };
    const std::size_t cross = size.find_first_of("xX");
    if (cross == std::string::npos || !read(size.substr(0, cross), result.width) ||
        !read(size.substr(cross + 1), result.height)) {
      return fail(codes::usage, "--size takes a width and a height, such as 1280x720, not \"" + size + '"');
    }
    return result;
  }
};

}  // namespace kiln::cli
