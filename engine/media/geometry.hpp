// Meshes in the host's memory: the built-in shapes, and glTF files.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string_view>
#include <vector>

#include <kiln/compile_options.hpp>

namespace kiln::media {

struct Vertex {
  std::array<float, 3> position{};
  std::array<float, 3> normal{};
  std::array<float, 2> uv{};
  std::array<float, 4> colour{1, 1, 1, 1};
};

/// Triangles, anticlockwise from the front, with y up.
struct Geometry {
  std::vector<Vertex> vertices;
  std::vector<std::uint32_t> indices;
};

/// `name` is "quad", "plane", "sphere", "torus" or "cube". Each shape is centred on the origin, and reaches 1
/// from it.
[[nodiscard]] Geometry make_shape(std::string_view name);

/// Joins the triangles of the default scene of a .gltf or .glb file, placed as its nodes say.
[[nodiscard]] Result<Geometry> load_gltf(const std::filesystem::path& file, const FileReader& read);

}  // namespace kiln::media
