#include <cmath>
#include <numbers>

#include "engine/media/geometry.hpp"

namespace kiln::media {
namespace {

constexpr float pi = std::numbers::pi_v<float>;

/// Adds a grid of `surface(u, v)`. Seen from the front, u runs right and v runs down.
template <class Surface>
void add_grid(Geometry& geometry, std::uint32_t columns, std::uint32_t rows, const Surface& surface) {
  for (std::uint32_t row = 0; row <= rows; ++row) {
    for (std::uint32_t column = 0; column <= columns; ++column) {
      const float u = static_cast<float>(column) / static_cast<float>(columns);
      const float v = static_cast<float>(row) / static_cast<float>(rows);
      const auto here = static_cast<std::uint32_t>(geometry.vertices.size());
      geometry.vertices.emplace_back(surface(u, v)).uv = {u, v};
      if (row == 0 || column == 0) continue;
      const std::uint32_t above = here - columns - 1;
      geometry.indices.insert(geometry.indices.end(), {above - 1, here - 1, here, above - 1, here, above});
    }
  }
}

Vertex on_sphere(float u, float v) {
  const float radius = std::sin(pi * v);
  const std::array point{-radius * std::sin(2 * pi * u), std::cos(pi * v), -radius * std::cos(2 * pi * u)};
  return {point, point};
}

Vertex on_torus(float u, float v) {
  constexpr float tube = 0.3F;
  const float x = std::sin(2 * pi * u);
  const float z = std::cos(2 * pi * u);
  const float out = std::sin(2 * pi * v);
  const float up = std::cos(2 * pi * v);
  const float radius = 1 - tube + tube * out;
  return {{radius * x, tube * up, radius * z}, {out * x, up, out * z}};
}

void add_cube(Geometry& geometry) {
  using Axis = std::array<float, 3>;
  struct Face {
    Axis normal, right, up;
  };
  for (const Face& face : {Face{{0, 0, 1}, {1, 0, 0}, {0, 1, 0}}, Face{{0, 0, -1}, {-1, 0, 0}, {0, 1, 0}},
                           Face{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}}, Face{{-1, 0, 0}, {0, 0, 1}, {0, 1, 0}},
                           Face{{0, 1, 0}, {1, 0, 0}, {0, 0, -1}}, Face{{0, -1, 0}, {1, 0, 0}, {0, 0, 1}}}) {
    add_grid(geometry, 1, 1, [&](float u, float v) {
      Vertex vertex{face.normal, face.normal};
      for (int axis = 0; axis < 3; ++axis)
        vertex.position[axis] += (2 * u - 1) * face.right[axis] + (1 - 2 * v) * face.up[axis];
      return vertex;
    });
  }
}

}  // namespace

Geometry make_shape(std::string_view name) {
  Geometry geometry;
  if (name == "quad") {
    add_grid(geometry, 1, 1, [](float u, float v) { return Vertex{{2 * u - 1, 1 - 2 * v, 0}, {0, 0, 1}}; });
  } else if (name == "plane") {
    add_grid(geometry, 64, 64, [](float u, float v) { return Vertex{{2 * u - 1, 0, 2 * v - 1}, {0, 1, 0}}; });
  } else if (name == "sphere") {
    add_grid(geometry, 64, 32, on_sphere);
  } else if (name == "torus") {
    add_grid(geometry, 96, 32, on_torus);
  } else {
    add_cube(geometry);
  }
  return geometry;
}

}  // namespace kiln::media
