// A Shadertoy export as a scene. Opening an export and importing it start from one Description, so they
// cannot draw differently.
#pragma once

#include "shadergen/frontends/dialects/toy_export.hpp"
#include "shadergen/project/description.hpp"

namespace kiln::project {

/// Any .json but a graph's.
[[nodiscard]] bool is_toy_export(const std::filesystem::path& file);

/// Not yet resolved. Each pass's shader is a file of the pass's name, with ".glsl". The textures' paths are
/// relative, and never lead out of the export's `folder`.
[[nodiscard]] Description toy_scene(const glsl::ToyExport& toy, const std::filesystem::path& folder);

/// The kiln.toml of what `toy_scene` gave.
[[nodiscard]] std::string format_toy_scene(const glsl::ToyExport& toy, const Description& scene);

/// The scene of an export's first shader, whose passes compile from the export itself.
[[nodiscard]] Result<Description> describe_export(std::string_view text, const std::filesystem::path& file,
                                                  Diagnostics& warnings);

}  // namespace kiln::project
