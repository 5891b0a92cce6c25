// The reader of each model format, and what they share. They leave out tangents that the file lacks, and
// bounds, and give parts in any order of kinds. A diagnostic that names no file is about the model's own.
#pragma once

#include <span>

#include "engine/media/model.hpp"
#include "shadergen/base/try.hpp"

namespace kiln::media {

inline constexpr std::size_t max_vertices = std::size_t{1} << 23;
inline constexpr std::size_t max_indices = 6 * max_vertices;
inline constexpr std::size_t max_parts = std::size_t{1} << 20;
/// Of all the files that a model names. Its embedded images may have as many again.
inline constexpr std::size_t max_model_bytes = std::size_t{1} << 31;

/// `folder` is where the files that it names are.
[[nodiscard]] Result<Model> read_gltf(std::string bytes, const std::filesystem::path& folder,
                                      const FileReader& read);
[[nodiscard]] Result<Model> read_obj(std::string text, const std::filesystem::path& folder,
                                     const FileReader& read);

/// Gives a tangent to each vertex that has none, from the uv set of its part's normal map. A vertex on a seam
/// where the map is mirrored becomes two.
void add_tangents(Model& model);

/// Cuts a polygon of three or more corners, which may be concave, into triangles of its corners' places.
[[nodiscard]] std::vector<std::array<std::uint32_t, 3>> triangulate(
    std::span<const std::array<float, 3>> corners);

[[nodiscard]] inline tl::unexpected<Diagnostics> bad_model(std::string cause) {
  return fail(codes::mesh_unreadable, std::move(cause));
}

[[nodiscard]] Result<void> check_mesh_size(std::size_t vertices, std::size_t indices, std::size_t parts = 0);

/// Adds a warning to the model's omissions, unless it is there already.
void note_omission(Model& model, std::string message);

}  // namespace kiln::media
