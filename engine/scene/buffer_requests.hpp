// The buffers that a version of a scene needs, in the layouts that its shaders give them.
#pragma once

#include "engine/scene/migration.hpp"
#include "engine/scene/pass.hpp"

namespace kiln::scene {

struct BufferRequest {
  BufferLayout layout;
  /// 0 if no shader uses it.
  std::uint64_t bytes = 0;
  bool needs_address = false;
  /// Those of its members that Kiln fills.
  AddressMembers addresses;
  /// It has references that shaders store.
  bool has_own_addresses = false;
  /// What it starts with, if anything, and where that mesh's data has its members.
  std::shared_ptr<const Mesh> mesh;
  BufferLayout mesh_layout;
  /// Null until it is allocated, and if the buffer can stay as it is.
  std::shared_ptr<const gpu::Buffer> memory;
};

using BufferRequests = std::map<std::string, BufferRequest, std::less<>>;

/// A pass that cannot use a buffer in the layout that another gives it gets an error.
[[nodiscard]] BufferRequests request_buffers(const LoadedScene& loaded, std::span<Pass> passes,
                                             VkExtent2D picture,
                                             const std::function<std::uint32_t(const CountSpec&)>& count_of);

}  // namespace kiln::scene
