// Walks glTF's nodes, and places each one's mesh: once, once for each of its instances, or by its skin.
#include <algorithm>

#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "engine/media/gltf.hpp"

namespace kiln::media::gltf {
namespace {

/// `rotation` is a quaternion, with its real part last.
glm::dmat4 compose(const glm::dvec3& translation, const glm::dvec4& rotation, const glm::dvec3& scale) {
  const glm::dmat4 turn = glm::mat4_cast(glm::dquat(rotation.w, rotation.x, rotation.y, rotation.z));
  return glm::scale(glm::translate(glm::dmat4(1), translation) * turn, scale);
}

glm::dmat4 transform_of(const tinygltf::Node& node) {
  if (node.matrix.size() == 16) return glm::make_mat4(node.matrix.data());
  return compose(node.translation.size() == 3 ? glm::make_vec3(node.translation.data()) : glm::dvec3(0),
                 node.rotation.size() == 4 ? glm::make_vec4(node.rotation.data()) : glm::dvec4(0, 0, 0, 1),
                 node.scale.size() == 3 ? glm::make_vec3(node.scale.data()) : glm::dvec3(1));
}

bool is_hidden(const tinygltf::Node& node) {
  const tinygltf::Value& visible = extension_value(node.extensions, "KHR_node_visibility", "visible");
  return visible.IsBool() && !visible.Get<bool>();
}

class SceneWalker {
 public:
  SceneWalker(const tinygltf::Model& file, Model& model)
      : file_(file), model_(model), world_(file.nodes.size()) {}

  Result<void> run() {
    if (file_.scenes.empty()) {
      for (const tinygltf::Mesh& mesh : file_.meshes) KILN_CHECK(add_mesh(mesh, {.weights = mesh.weights}));
      return {};
    }
    KILN_TRY(const auto* scene, item_at(file_.scenes, std::max(file_.defaultScene, 0), "scene"));
    KILN_TRY(const std::vector<int> shown, place_nodes(scene->nodes));
    if (!file_.skins.empty()) KILN_CHECK(place_nodes(other_roots()));
    for (const int index : shown) {
      if (file_.nodes[index].mesh >= 0) KILN_CHECK(add_node(file_.nodes[index], *world_[index]));
    }
    return {};
  }

 private:
  /// Works out the world transforms from these roots down, and returns the visible nodes, breadth first.
  Result<std::vector<int>> place_nodes(const std::vector<int>& roots) {
    struct Waiting {
      int index;
      /// -1 for a root.
      int parent;
      bool hidden;
    };
    std::vector<Waiting> waiting;
    waiting.reserve(roots.size());
    for (const int root : roots) waiting.push_back({root, -1, false});
    std::vector<int> shown;
    for (std::size_t at = 0; at < waiting.size(); ++at) {
      const auto [index, parent, is_in_hidden] = waiting[at];
      KILN_TRY(const auto* node, item_at(file_.nodes, index, "node"));
      if (world_[index]) return bad_model(fmt::format("node {} has two parents, or is its own", index));
      world_[index] = parent < 0 ? transform_of(*node) : *world_[parent] * transform_of(*node);
      const bool hidden = is_in_hidden || is_hidden(*node);
      if (!hidden) shown.push_back(index);
      for (const int child : node->children) waiting.push_back({child, index, hidden});
    }
    return shown;
  }

  /// Those of skeletons that the scene does not list.
  [[nodiscard]] std::vector<int> other_roots() const {
    std::vector<bool> has_parent(file_.nodes.size());
    for (const tinygltf::Node& node : file_.nodes) {
      for (const int child : node.children) {
        if (child >= 0 && child < std::ssize(has_parent)) has_parent[child] = true;
      }
    }
    const auto is_placed = [&](int index) { return item_at(world_, index, "node") && world_[index]; };
    std::vector<int> roots;
    for (int index = 0; index < std::ssize(has_parent); ++index) {
      if (!has_parent[index] && !is_placed(index) &&
          std::ranges::none_of(file_.nodes[index].children, is_placed))
        roots.push_back(index);
    }
    return roots;
  }

  Result<void> add_node(const tinygltf::Node& node, const glm::dmat4& transform) {
    KILN_TRY(const auto* mesh, item_at(file_.meshes, node.mesh, "mesh"));
    Placement placement{.transform = transform,
                        .weights = node.weights.empty() ? mesh->weights : node.weights};
    if (node.skin >= 0) {
      KILN_TRY(placement.joints, joints_of(node.skin));
    }
    const tinygltf::Value& instances =
        extension_value(node.extensions, "EXT_mesh_gpu_instancing", "attributes");
    return instances.IsObject() ? add_instances(*mesh, instances, placement) : add_mesh(*mesh, placement);
  }

  Result<std::span<const glm::dmat4>> joints_of(int index) {
    if (const auto known = skins_.find(index); known != skins_.end()) return known->second;
    KILN_TRY(const auto* skin, item_at(file_.skins, index, "skin"));
    KILN_TRY(const Elements inverse_binds,
             skin->inverseBindMatrices >= 0 ? accessors_.at(skin->inverseBindMatrices) : Elements{});
    std::vector<glm::dmat4>& matrices = skins_[index];
    for (const int joint : skin->joints) {
      KILN_TRY(const auto* node, item_at(file_.nodes, joint, "node"));
      const std::size_t at = matrices.size();
      matrices.push_back(world_[joint].value_or(transform_of(*node)) *
                         (at < inverse_binds.count ? inverse_binds.matrix(at) : glm::dmat4(1)));
    }
    return matrices;
  }

  Result<void> add_instances(const tinygltf::Mesh& mesh, const tinygltf::Value& attributes,
                             Placement placement) {
    const auto attribute = [&](const std::string& name) {
      return attributes.Has(name) ? accessors_.at(attributes.Get(name).GetNumberAsInt()) : Elements{};
    };
    KILN_TRY(const Elements translations, attribute("TRANSLATION"));
    KILN_TRY(const Elements rotations, attribute("ROTATION"));
    KILN_TRY(const Elements scales, attribute("SCALE"));
    const glm::dmat4 of_node = placement.transform;
    const std::size_t count = std::max({translations.count, rotations.count, scales.count, std::size_t{1}});
    KILN_CHECK(check_mesh_size(0, 0, count));
    for (std::size_t at = 0; at < count; ++at) {
      placement.transform = of_node * compose(at < translations.count ? translations[at] : glm::dvec4(0),
                                              at < rotations.count ? rotations[at] : glm::dvec4(0, 0, 0, 1),
                                              at < scales.count ? scales[at] : glm::dvec4(1));
      KILN_CHECK(add_mesh(mesh, placement));
    }
    return {};
  }

  Result<void> add_mesh(const tinygltf::Mesh& mesh, const Placement& placement) {
    // What draws nothing counts too, since it takes time.
    placed_ += std::max<std::size_t>(mesh.primitives.size(), 1);
    KILN_CHECK(check_mesh_size(0, 0, placed_));
    for (const tinygltf::Primitive& primitive : mesh.primitives)
      KILN_CHECK(add_primitive(accessors_, primitive, placement, model_));
    return {};
  }

  const tinygltf::Model& file_;
  Model& model_;
  Accessors accessors_{file_};
  /// For each node that has been reached.
  std::vector<std::optional<glm::dmat4>> world_;
  std::map<int, std::vector<glm::dmat4>> skins_;
  std::size_t placed_ = 0;
};

}  // namespace

Result<void> add_scene(const tinygltf::Model& file, Model& model) { return SceneWalker(file, model).run(); }

}  // namespace kiln::media::gltf
