// A model as a scene draws it: its triangles in a buffer, its textures, and the order of its draws.
#pragma once

#include <map>
#include <memory>
#include <set>

#include "engine/media/model.hpp"
#include "engine/scene/assets.hpp"

namespace kiln::scene {

struct MeshMaterial {
  media::Material values;
  /// For each role, a name among the mesh's textures. Empty if the material has no such texture.
  std::array<std::string, media::texture_role_count> textures;
};

/// What a part needs of the pipeline that draws it.
struct PartStyle {
  media::PartKind kind = media::PartKind::triangles;
  bool blends = false;

  auto operator<=>(const PartStyle&) const = default;
};

struct Mesh {
  /// A media::Vertex for each vertex, in world space, and then 32-bit indices.
  gpu::Buffer data;
  std::uint32_t vertex_count = 0;
  VkDeviceSize index_offset = 0;
  /// Of the triangles, which come first. A model of lines and points has none.
  std::uint32_t index_count = 0;
  media::Sphere bounds;

  /// Those that some part has.
  std::map<std::uint32_t, MeshMaterial> materials;
  /// The opaque and masked parts, by kind and material, with neighbours joined.
  std::vector<media::Part> solid_parts;
  std::vector<media::Part> blended_parts;
  /// Those of its parts, but for solid triangles.
  std::set<PartStyle> special_styles;
  /// A name stands for its contents, so a texture that an edit leaves alone stays on the device.
  std::map<std::string, Result<std::shared_ptr<const Asset>>> textures;
  /// As in media::Model.
  Diagnostics omissions;
  AssetSources sources;
};

/// Shares the textures of `earlier`, which may be null.
[[nodiscard]] Result<Mesh> upload_mesh(const gpu::Vulkan& vk, media::Model model, const Mesh* earlier);

}  // namespace kiln::scene
