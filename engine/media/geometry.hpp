// Vertices and indices in the host's memory.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

namespace kiln::media {

struct Vertex {
  std::array<float, 3> position{};
  std::array<float, 3> normal{};
  /// From the top left of a texture.
  std::array<float, 2> uv{};
  /// `own_colour` times the material's base colour factor, for shaders that know nothing of materials.
  std::array<float, 4> colour{1, 1, 1, 1};
  std::array<float, 4> own_colour{1, 1, 1, 1};
  /// As in glTF: cross(normal, xyz) * w points up a normal map. A w of 0 stands for none.
  std::array<float, 4> tangent{};
  std::array<float, 2> uv1{};
  /// `uv` as OpenGL has it. Only a mesh on the device has it filled.
  std::array<float, 2> uv_from_bottom{};
};

/// Triangles are anticlockwise from the front, and y is up.
struct Geometry {
  std::vector<Vertex> vertices;
  std::vector<std::uint32_t> indices;
};

struct Sphere {
  std::array<double, 3> centre{};
  double radius = 1;

  bool operator==(const Sphere&) const = default;
};

/// `name` is "quad", "plane", "sphere", "torus" or "cube". Each shape is centred on the origin, and reaches 1
/// from it.
[[nodiscard]] Geometry make_shape(std::string_view name);

}  // namespace kiln::media
