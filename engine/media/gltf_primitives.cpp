// From a glTF primitive to a part in world space: morphed, then skinned or moved by its node.
#include <algorithm>
#include <cmath>
#include <numeric>

#include <glm/gtc/type_ptr.hpp>

#include "engine/media/gltf.hpp"

namespace kiln::media::gltf {
namespace {

constexpr std::size_t max_active_targets = 256;
constexpr std::size_t max_joint_sets = 8;

template <std::size_t Size, class Vector>
void store(std::array<float, Size>& to, const Vector& from) {
  for (std::size_t at = 0; at < Size; ++at) to[at] = static_cast<float>(from[static_cast<int>(at)]);
}

/// A direction with no length would put NaNs in a picture.
template <class Vector>
Vector unit_or_up(const Vector& direction) {
  return std::isnormal(glm::dot(direction, direction)) ? glm::normalize(direction) : Vector(0, 1, 0);
}

/// A transform, with what it does to normals.
struct Frame {
  explicit Frame(const glm::dmat4& matrix) : points(matrix), directions(matrix) {
    // Cofactors, unlike the inverse, exist where a scale of 0 flattens a mesh.
    normals = {glm::cross(directions[1], directions[2]), glm::cross(directions[2], directions[0]),
               glm::cross(directions[0], directions[1])};
    sign = glm::dot(directions[0], normals[0]) < 0 ? -1 : 1;
  }

  glm::dmat4 points;
  glm::dmat3 directions;
  glm::dmat3 normals;
  /// -1 if it mirrors.
  double sign;
};

enum Attribute : std::uint8_t { position, normal, tangent, uv, uv1, colour, attribute_count };
using Attributes = std::array<Elements, attribute_count>;

Result<Attributes> attributes_in(Accessors& accessors, const std::map<std::string, int>& given) {
  constexpr std::array names{"POSITION", "NORMAL", "TANGENT", "TEXCOORD_0", "TEXCOORD_1", "COLOR_0"};
  Attributes attributes;
  for (std::size_t at = 0; at < names.size(); ++at) {
    KILN_TRY(attributes[at], accessors.attribute(given, names[at]));
  }
  return attributes;
}

/// Drops the vertices that no index names, since many primitives may share one long accessor. Returns the
/// others' places in the accessors.
std::vector<std::uint32_t> compact(std::vector<std::uint32_t>& indices, std::size_t vertex_count) {
  if (indices.size() >= vertex_count) {
    std::vector<std::uint32_t> all(vertex_count);
    std::iota(all.begin(), all.end(), 0);
    return all;
  }
  std::vector<std::uint32_t> used = indices;
  std::ranges::sort(used);
  used.erase(std::unique(used.begin(), used.end()), used.end());
  for (std::uint32_t& index : indices)
    index = static_cast<std::uint32_t>(std::ranges::lower_bound(used, index) - used.begin());
  return used;
}

PartKind kind_of(int mode) {
  if (mode <= TINYGLTF_MODE_POINTS) return PartKind::points;
  return mode < TINYGLTF_MODE_TRIANGLES ? PartKind::lines : PartKind::triangles;
}

class PrimitiveReader {
 public:
  PrimitiveReader(Accessors& accessors, const tinygltf::Primitive& primitive, const Placement& placement,
                  Model& model)
      : accessors_(accessors), primitive_(primitive), placement_(placement), model_(model) {}

  Result<void> run() {
    KILN_CHECK(find_material());
    KILN_TRY(base_, attributes_in(accessors_, primitive_.attributes));
    KILN_CHECK(check_mesh_size(base_[position].count, 0));
    KILN_CHECK(find_targets());
    KILN_CHECK(find_influences());
    KILN_TRY(std::vector<std::uint32_t> indices, read_indices());
    const std::size_t index_count = listed_count(indices.size());
    if (index_count == 0) return {};
    const std::vector<std::uint32_t> used = compact(indices, base_[position].count);
    const bool is_flat = kind_ == PartKind::triangles && !is_smooth();
    KILN_CHECK(check_mesh_size(geometry_.vertices.size() + (is_flat ? index_count : used.size()),
                               geometry_.indices.size() + index_count));

    std::vector<Vertex> vertices;
    vertices.reserve(used.size());
    Frame frame(placement_.transform);
    for (const std::uint32_t at : used) {
      if (!influences_.empty()) {
        KILN_TRY(frame, skinned_frame(at));
      }
      vertices.push_back(vertex_at(at, frame));
    }
    model_.parts.push_back({static_cast<std::uint32_t>(geometry_.indices.size()),
                            static_cast<std::uint32_t>(index_count), material_, kind_,
                            kind_ == PartKind::triangles || is_smooth()});
    if (kind_ == PartKind::triangles) {
      add_triangles(vertices, indices, frame.sign < 0);
    } else {
      add_lines_or_points(vertices, indices, index_count);
    }
    return {};
  }

 private:
  [[nodiscard]] bool is_list() const { return primitive_.mode == TINYGLTF_MODE_TRIANGLES; }
  [[nodiscard]] bool is_smooth() const { return primitive_.attributes.contains("NORMAL"); }

  /// How many indices a plain list needs, for so many of the primitive's own.
  [[nodiscard]] std::size_t listed_count(std::size_t given) const {
    if (kind_ == PartKind::points) return given;
    if (given < 2) return 0;
    if (kind_ == PartKind::triangles) return is_list() ? given / 3 * 3 : 3 * (given - 2);
    if (primitive_.mode == TINYGLTF_MODE_LINE) return given / 2 * 2;
    return 2 * (primitive_.mode == TINYGLTF_MODE_LINE_LOOP ? given : given - 1);
  }

  Result<void> find_material() {
    const auto default_material = static_cast<int>(model_.materials.size() - 1);
    if (primitive_.material >= default_material)
      return bad_model(fmt::format("material {} does not exist", primitive_.material));
    material_ = static_cast<std::uint32_t>(primitive_.material < 0 ? default_material : primitive_.material);
    return {};
  }

  Result<void> find_targets() {
    for (std::size_t at = 0; at < std::min(primitive_.targets.size(), placement_.weights.size()); ++at) {
      if (placement_.weights[at] == 0) continue;
      if (targets_.size() == max_active_targets) {
        return fail(codes::scene_limit,
                    fmt::format("a mesh may have {} morph targets with a weight", max_active_targets));
      }
      KILN_TRY(const Attributes offsets, attributes_in(accessors_, primitive_.targets[at]));
      targets_.emplace_back(placement_.weights[at], offsets);
    }
    return {};
  }

  Result<void> find_influences() {
    for (std::size_t set = 0; !placement_.joints.empty() && set < max_joint_sets; ++set) {
      const auto attribute = [&](std::string_view kind) {
        return accessors_.attribute(primitive_.attributes, fmt::format("{}_{}", kind, set));
      };
      KILN_TRY(const Elements joints, attribute("JOINTS"));
      KILN_TRY(const Elements weights, attribute("WEIGHTS"));
      if (joints.count == 0) break;
      if (std::min(joints.count, weights.count) < base_[position].count)
        return bad_model("a skinned mesh has fewer joints or weights than positions");
      influences_.emplace_back(joints, weights);
    }
    return {};
  }

  Result<std::vector<std::uint32_t>> read_indices() {
    const std::size_t vertices = base_[position].count;
    std::vector<std::uint32_t> indices;
    if (primitive_.indices < 0) {
      indices.resize(vertices);
      std::iota(indices.begin(), indices.end(), 0);
      return indices;
    }
    KILN_TRY(const Elements elements, accessors_.at(primitive_.indices));
    indices.reserve(elements.count);
    for (std::size_t at = 0; at < elements.count; ++at) {
      const double index = elements[at].x;
      if (std::isnan(index) || index < 0 || index >= static_cast<double>(vertices))
        return bad_model(fmt::format("a primitive uses vertex {} of {}", index, vertices));
      indices.push_back(static_cast<std::uint32_t>(index));
    }
    return indices;
  }

  Result<Frame> skinned_frame(std::size_t vertex) const {
    glm::dmat4 sum(0);
    double total = 0;
    for (const auto& [all_joints, all_weights] : influences_) {
      const glm::dvec4 joints = all_joints[vertex];
      const glm::dvec4 weights = all_weights[vertex];
      for (int at = 0; at < 4; ++at) {
        if (weights[at] == 0) continue;
        const double joint = joints[at];
        if (std::isnan(joint) || joint < 0 || joint >= static_cast<double>(placement_.joints.size()))
          return bad_model(fmt::format("a vertex uses joint {} of {}", joint, placement_.joints.size()));
        sum += placement_.joints[static_cast<std::size_t>(joint)] * weights[at];
        total += weights[at];
      }
    }
    // Weights in 8 bits seldom add up to 1.
    return Frame(total > 0 ? sum / total : placement_.joints[0]);
  }

  /// `absent` stands in for an attribute that the vertex lacks.
  [[nodiscard]] glm::dvec4 morphed(Attribute attribute, std::size_t vertex, double absent = 0) const {
    if (vertex >= base_[attribute].count) return glm::dvec4(absent);
    glm::dvec4 value = base_[attribute][vertex];
    for (const auto& [weight, offsets] : targets_) {
      if (vertex >= offsets[attribute].count) continue;
      glm::dvec4 offset(0);
      offsets[attribute].read(vertex, {glm::value_ptr(offset), 4});
      value += weight * offset;
    }
    return value;
  }

  [[nodiscard]] Vertex vertex_at(std::size_t at, const Frame& frame) const {
    Vertex vertex{.normal = {0, 0, 1}};
    store(vertex.position, frame.points * morphed(position, at));
    store(vertex.uv, morphed(uv, at));
    store(vertex.uv1, morphed(uv1, at));
    const glm::dvec4 own_colour = morphed(colour, at, 1);
    store(vertex.own_colour, own_colour);
    store(vertex.colour, own_colour * glm::make_vec4(model_.materials[material_].base_colour.data()));
    // glTF says to ignore the tangents of a primitive that has no normals.
    if (!is_smooth()) return vertex;
    store(vertex.normal, unit_or_up(frame.normals * glm::dvec3(morphed(normal, at)) * frame.sign));
    const glm::dvec4 given = morphed(tangent, at);
    const glm::dvec3 along = frame.directions * glm::dvec3(given);
    if (std::isnormal(glm::dot(along, along)))
      store(vertex.tangent, glm::dvec4(glm::normalize(along), given.w < 0 ? -frame.sign : frame.sign));
    return vertex;
  }

  void add_lines_or_points(const std::vector<Vertex>& vertices, const std::vector<std::uint32_t>& indices,
                           std::size_t count) {
    const auto first = static_cast<std::uint32_t>(geometry_.vertices.size());
    geometry_.vertices.insert(geometry_.vertices.end(), vertices.begin(), vertices.end());
    const bool is_chain = kind_ == PartKind::lines && primitive_.mode != TINYGLTF_MODE_LINE;
    for (std::size_t at = 0; at < count; ++at)
      geometry_.indices.push_back(first + indices[is_chain ? (at + 1) / 2 % indices.size() : at]);
  }

  void add_triangles(const std::vector<Vertex>& vertices, const std::vector<std::uint32_t>& indices,
                     bool mirrored) {
    const bool smooth = is_smooth();
    const auto first = static_cast<std::uint32_t>(geometry_.vertices.size());
    if (smooth) geometry_.vertices.insert(geometry_.vertices.end(), vertices.begin(), vertices.end());
    for (std::size_t at = 0; at + 2 < indices.size(); at += is_list() ? 3 : 1) {
      std::array corners{indices[primitive_.mode == TINYGLTF_MODE_TRIANGLE_FAN ? 0 : at], indices[at + 1],
                         indices[at + 2]};
      if (mirrored != (primitive_.mode == TINYGLTF_MODE_TRIANGLE_STRIP && at % 2 == 1))
        std::swap(corners[1], corners[2]);
      if (smooth) {
        for (const std::uint32_t corner : corners) geometry_.indices.push_back(first + corner);
      } else {
        add_flat_triangle({vertices[corners[0]], vertices[corners[1]], vertices[corners[2]]});
      }
    }
  }

  /// glTF asks for flat normals where a file gives none.
  void add_flat_triangle(std::array<Vertex, 3> corners) {
    const auto point = [&](int corner) {
      return glm::dvec3(glm::make_vec3(corners[corner].position.data()));
    };
    const glm::dvec3 facing = unit_or_up(glm::cross(point(1) - point(0), point(2) - point(0)));
    for (Vertex& corner : corners) {
      store(corner.normal, facing);
      geometry_.indices.push_back(static_cast<std::uint32_t>(geometry_.vertices.size()));
      geometry_.vertices.push_back(corner);
    }
  }

  Accessors& accessors_;
  const tinygltf::Primitive& primitive_;
  const Placement& placement_;
  Model& model_;
  Geometry& geometry_ = model_.geometry;
  PartKind kind_ = kind_of(primitive_.mode);
  std::uint32_t material_ = 0;
  Attributes base_;
  /// The morph targets that have a weight, with that weight.
  std::vector<std::pair<double, Attributes>> targets_;
  /// Each set of joints, with its weights.
  std::vector<std::pair<Elements, Elements>> influences_;
};

}  // namespace

Result<void> add_primitive(Accessors& accessors, const tinygltf::Primitive& primitive,
                           const Placement& placement, Model& model) {
  if (!primitive.attributes.contains("POSITION")) return {};
  return PrimitiveReader(accessors, primitive, placement, model).run();
}

}  // namespace kiln::media::gltf
