// The steps of reading glTF. tinygltf parses the file but trusts its indices and offsets, so each step checks
// those that it follows.
#pragma once

#include <map>
#include <span>

#include <fmt/core.h>
#include <glm/mat4x4.hpp>
#include <tiny_gltf.h>

#include "engine/media/model_formats.hpp"

namespace kiln::media::gltf {

template <class T>
[[nodiscard]] Result<const T*> item_at(const std::vector<T>& items, int index, std::string_view kind) {
  if (index < 0 || index >= std::ssize(items))
    return bad_model(fmt::format("{} {} does not exist", kind, index));
  return &items[index];
}

/// A null value if the extension or its key is absent.
[[nodiscard]] const tinygltf::Value& extension_value(const tinygltf::ExtensionMap& extensions,
                                                     const std::string& extension, const std::string& key);

/// The `length` bytes from `offset` in a buffer view. `user` names what wants them.
[[nodiscard]] Result<const unsigned char*> bytes_in_view(const tinygltf::Model& file, int view,
                                                         std::size_t offset, std::size_t length,
                                                         std::string_view user);

/// An accessor's elements, all of which lie inside their buffers.
struct Elements {
  /// Numbers of one type, in groups that are `stride` bytes apart. With no bytes, they are zeros.
  struct Numbers {
    [[nodiscard]] double at(std::size_t group, std::size_t number = 0) const {
      return bytes != nullptr ? decode(bytes + group * stride + number * size, normalized) : 0;
    }

    const unsigned char* bytes = nullptr;
    std::size_t stride = 0;
    std::size_t size = 0;
    bool normalized = false;
    double (*decode)(const unsigned char*, bool) = nullptr;
  };

  /// Missing components are those of (0, 0, 0, 1).
  [[nodiscard]] glm::dvec4 operator[](std::size_t index) const;
  [[nodiscard]] glm::dmat4 matrix(std::size_t index) const;
  void read(std::size_t index, std::span<double> out) const;

  std::size_t count = 0;
  std::size_t components = 0;
  Numbers dense;
  /// The elements that replace dense ones, and their indices, which rise.
  std::size_t sparse_count = 0;
  Numbers sparse_indices;
  Numbers sparse_values;
};

/// Checks each accessor once, however many primitives and nodes share it.
class Accessors {
 public:
  explicit Accessors(const tinygltf::Model& file) : file_(file) {}

  [[nodiscard]] Result<Elements> at(int index);
  /// With no elements if there is no such attribute.
  [[nodiscard]] Result<Elements> attribute(const std::map<std::string, int>& attributes,
                                           const std::string& name);

 private:
  const tinygltf::Model& file_;
  std::map<int, Elements> checked_;
};

/// Where a node puts its mesh, and in what pose.
struct Placement {
  glm::dmat4 transform{1};
  /// A skin's matrices, from the mesh's space to the world. They take the place of `transform`.
  std::span<const glm::dmat4> joints;
  /// Of the morph targets.
  std::span<const double> weights;
};

/// The file's materials, and last the default one.
void add_materials(const tinygltf::Model& file, Model& model);
/// Adds the triangles of the default scene. The model must have its materials.
[[nodiscard]] Result<void> add_scene(const tinygltf::Model& file, Model& model);
[[nodiscard]] Result<void> add_primitive(Accessors& accessors, const tinygltf::Primitive& primitive,
                                         const Placement& placement, Model& model);

}  // namespace kiln::media::gltf
