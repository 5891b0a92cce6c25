// A model in the host's memory: geometry in world space, in parts that each have a material.
#pragma once

#include <filesystem>
#include <string>

#include <kiln/compile_options.hpp>

#include "engine/media/geometry.hpp"
#include "engine/media/material.hpp"

namespace kiln::media {

enum class PartKind : std::uint8_t { triangles, lines, points };

/// One primitive, where one node puts it.
struct Part {
  std::uint32_t first_index = 0;
  std::uint32_t index_count = 0;
  std::uint32_t material = 0;
  PartKind kind = PartKind::triangles;
  /// False for lines and points that the file gives no normals.
  bool is_lit = true;
  /// Of its bounding box.
  std::array<double, 3> centre{};
};

struct ModelImage {
  /// The file that holds it, and which image of that it is, if the file is the model's own.
  std::string file;
  std::string place;
  /// Still encoded. An image that cannot be read matters only to a shader that samples it.
  Result<std::string> bytes;
};

struct Model {
  Geometry geometry;
  /// They cover the indices, in order. Lines and points follow all of the triangles.
  std::vector<Part> parts;
  std::vector<Material> materials;
  std::vector<ModelImage> images;
  /// Around every finite vertex.
  Sphere bounds;
  /// What a shader that uses the materials will not get: errors for what the file requires, and warnings for
  /// the rest. The geometry is right all the same.
  Diagnostics omissions;
};

/// Reads glTF's default scene from a .gltf or .glb file, or an .obj file with its materials. Every vertex has
/// a normal and a tangent.
[[nodiscard]] Result<Model> load_model(const std::filesystem::path& file, const FileReader& read);

/// One of `make_shape`'s.
[[nodiscard]] Model shape_model(std::string_view name);

}  // namespace kiln::media
