// Shadertoy's exported JSON, from its API or from the browser, as plain values.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include <kiln/compile_options.hpp>

#include "shadergen/frontends/draft.hpp"

namespace kiln::glsl {

/// The define that names which pass of an export to compile. Without it, the image is.
inline constexpr std::string_view toy_pass_define = "KILN_TOY_PASS";
inline constexpr std::string_view toy_common_file = "common.glsl";

struct ToyInput {
  enum class Kind : std::uint8_t {
    texture,
    cube_texture,
    volume,
    buffer,
    cube_buffer,
    keyboard,
    sound,
    video
  };

  Kind kind = Kind::texture;
  std::uint32_t channel = 0;
  /// For a buffer, the name of the pass that draws it, which may be absent. Otherwise the site's path.
  std::string source;
  /// As a kiln.toml spells them.
  std::string_view filter;
  std::string_view wrap;
  bool vflip = false;
  bool srgb = false;
};

struct ToyPass {
  /// In the order in which they run.
  enum class Kind : std::uint8_t { buffer, cubemap, image };

  Kind kind = Kind::image;
  /// Ours, and fit for a file: "buffer_a", "cube_a" or "image".
  std::string name;
  std::string code;
  std::vector<ToyInput> inputs;
};

struct ToyExport {
  std::string title;
  std::string author;
  std::string common;
  /// In the order in which they run. The last is the image.
  std::vector<ToyPass> passes;
  /// Of what cannot run.
  Diagnostics warnings;
};

/// At least one shader. `file` is only named, not read.
[[nodiscard]] Result<std::vector<ToyExport>> parse_export(std::string_view text,
                                                          const std::filesystem::path& file);

/// The lines that must come before a pass's code: its channels' types, and an #include of Common.
[[nodiscard]] std::string pass_heading(const ToyExport& toy, const ToyPass& pass);

/// Compiles one pass of the file's first shader. Errors name the pass as if the file were a folder.
[[nodiscard]] Result<Draft> compile_export(const std::filesystem::path& file, std::string_view text,
                                           const CompileOptions& options,
                                           Unreachable unreachable = Unreachable::checked_now);

}  // namespace kiln::glsl
