// A Shadertoy export as a scene. Opening an export and importing it both go through the text of one
// kiln.toml, so they cannot draw differently.
#pragma once

#include "shadergen/frontends/dialects/toy_export.hpp"
#include "shadergen/project/description.hpp"

namespace kiln::scene {

/// Any .json but a graph's.
[[nodiscard]] bool is_toy_export(const std::filesystem::path& file);

struct ToyScene {
  /// Each pass's shader is a file of the pass's name, with ".glsl".
  std::string toml;
  /// Relative, and never outside the folder.
  std::vector<std::filesystem::path> textures;
};

/// `folder` is the export's, where its textures may be.
[[nodiscard]] ToyScene toy_scene(const glsl::ToyExport& toy, const std::filesystem::path& folder);

/// The scene of an export's first shader, whose passes compile from the export itself.
[[nodiscard]] Result<Description> describe_export(std::string_view text, const std::filesystem::path& file,
                                                  Diagnostics& warnings);

}  // namespace kiln::scene
