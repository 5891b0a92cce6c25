// What ray queries trace: a top-level structure with one instance of a mesh.
#pragma once

#include "engine/scene/mesh.hpp"
#include "engine/scene/recording.hpp"

namespace kiln::scene {

/// A mesh's buffer needs these uses for a structure to be built from it. None on a device that has no such
/// structures.
[[nodiscard]] VkBufferUsageFlags structure_input_usage(const gpu::Vulkan& vk);

class AccelerationStructure {
 public:
  /// Takes all the memory that `build` needs.
  [[nodiscard]] static Result<std::shared_ptr<AccelerationStructure>> allocate(
      const gpu::Vulkan& vk, std::shared_ptr<const Mesh> mesh);

  /// Does nothing the second time. Whatever is recorded afterwards may trace it.
  void build(const Recording& recording);

  [[nodiscard]] const std::shared_ptr<const Mesh>& mesh() const { return mesh_; }
  [[nodiscard]] const VkAccelerationStructureKHR& handle() const { return *top_.handle; }

 private:
  struct Level {
    [[nodiscard]] VkAccelerationStructureBuildGeometryInfoKHR build_info() const;
    [[nodiscard]] Result<void> allocate(const gpu::Vulkan& vk);
    void build(const Recording& recording);

    VkAccelerationStructureGeometryKHR geometry{};
    std::uint32_t primitives = 0;
    gpu::Buffer memory;
    gpu::Owned<VkAccelerationStructureKHR> handle;
    /// Null once it is built.
    std::shared_ptr<gpu::Buffer> scratch;
  };

  std::shared_ptr<const Mesh> mesh_;
  Level bottom_;
  gpu::Buffer instance_;
  Level top_;
};

}  // namespace kiln::scene
