// Tangents as MikkTSpace weights them: each triangle's direction of u, projected across the vertex's normal,
// counts by the triangle's angle there. Triangles whose uv is mirrored are summed apart from the others.
#include <algorithm>
#include <cmath>

#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "engine/media/model_formats.hpp"

namespace kiln::media {
namespace {

/// Zero if it has no part across the normal.
glm::vec3 unit_across(glm::vec3 direction, glm::vec3 normal) {
  const glm::vec3 across = direction - normal * glm::dot(normal, direction);
  const float length = glm::length(across);
  return std::isnormal(length) ? across / length : glm::vec3(0);
}

class TangentMaker {
 public:
  explicit TangentMaker(Geometry& geometry)
      : vertices_(geometry.vertices), sums_(vertices_.size()), twins_(vertices_.size()) {}

  void add_triangle(std::uint32_t* corners, bool uses_second_set) {
    if (vertices_[corners[0]].tangent[3] != 0 && vertices_[corners[1]].tangent[3] != 0 &&
        vertices_[corners[2]].tangent[3] != 0)
      return;
    std::array<glm::vec3, 3> points{};
    std::array<glm::vec2, 3> uvs{};
    for (std::size_t at = 0; at < points.size(); ++at) {
      const Vertex& vertex = vertices_[corners[at]];
      points[at] = glm::make_vec3(vertex.position.data());
      uvs[at] = glm::make_vec2(uses_second_set ? vertex.uv1.data() : vertex.uv.data());
    }
    const glm::vec2 first = uvs[1] - uvs[0];
    const glm::vec2 second = uvs[2] - uvs[0];
    const float area = first.x * second.y - first.y * second.x;
    if (!std::isnormal(area)) return;
    const glm::vec3 along_u = ((points[1] - points[0]) * second.y - (points[2] - points[0]) * first.y) / area;
    // v runs down, so a triangle that is not mirrored has a negative area.
    const float sign = area < 0 ? 1.0F : -1.0F;
    for (std::size_t at = 0; at < points.size(); ++at) {
      if (vertices_[corners[at]].tangent[3] != 0) continue;
      const glm::vec3 normal = glm::make_vec3(vertices_[corners[at]].normal.data());
      const float cosine = glm::dot(unit_across(points[(at + 1) % 3] - points[at], normal),
                                    unit_across(points[(at + 2) % 3] - points[at], normal));
      corners[at] = vertex_with_sign(corners[at], sign);
      sums_[corners[at]] +=
          glm::vec4(unit_across(along_u, normal) * std::acos(std::clamp(cosine, -1.0F, 1.0F)), 0);
    }
  }

  void finish() {
    for (std::size_t at = 0; at < vertices_.size(); ++at) {
      Vertex& vertex = vertices_[at];
      if (vertex.tangent[3] != 0) continue;
      const glm::vec3 normal = glm::make_vec3(vertex.normal.data());
      glm::vec3 tangent = unit_across(sums_[at], normal);
      // Without uv, any direction along the surface serves.
      if (tangent == glm::vec3(0))
        tangent = unit_across(std::abs(normal.x) < 0.9F ? glm::vec3(1, 0, 0) : glm::vec3(0, 0, -1), normal);
      vertex.tangent = {tangent.x, tangent.y, tangent.z, sums_[at].w < 0 ? -1.0F : 1.0F};
    }
  }

 private:
  /// The vertex itself, unless a triangle of the other sign came first.
  std::uint32_t vertex_with_sign(std::uint32_t index, float sign) {
    if (sums_[index].w == 0) sums_[index].w = sign;
    if (sums_[index].w == sign) return index;
    if (twins_[index] == 0) {
      twins_[index] = static_cast<std::uint32_t>(vertices_.size());
      vertices_.push_back(vertices_[index]);
      sums_.emplace_back(0, 0, 0, sign);
    }
    return twins_[index];
  }

  std::vector<Vertex>& vertices_;
  /// For each vertex: the sum of its triangles' directions, and their sign.
  std::vector<glm::vec4> sums_;
  /// For each original vertex: its copy for the other sign, or 0.
  std::vector<std::uint32_t> twins_;
};

}  // namespace

void add_tangents(Model& model) {
  TangentMaker maker(model.geometry);
  for (const Part& part : model.parts) {
    if (part.kind != PartKind::triangles) continue;
    const bool uses_second_set = model.materials[part.material].texture(TextureRole::normal).uv_set == 1;
    for (std::size_t at = 0; at < part.index_count; at += 3)
      maker.add_triangle(&model.geometry.indices[part.first_index + at], uses_second_set);
  }
  maker.finish();
}

}  // namespace kiln::media
