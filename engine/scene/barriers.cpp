#include "engine/scene/barriers.hpp"

namespace kiln::scene {

std::optional<Dependency> AccessHistory::use(const gpu::Access& access) {
  constexpr VkAccessFlags2 writing = VK_ACCESS_2_SHADER_WRITE_BIT | VK_ACCESS_2_TRANSFER_WRITE_BIT |
                                     VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT |
                                     VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT;
  const VkAccessFlags2 writes = access.access & writing;
  const bool changes_layout = access.layout != write_.layout;
  if (writes != 0 || changes_layout) {
    const gpu::Access before{write_.stages | reads_.stages, write_.access, write_.layout};
    write_ = {access.stages, writes, access.layout};
    reads_ = writes != 0 ? gpu::Access{} : access;
    if (before.stages == 0 && !changes_layout) return std::nullopt;
    return Dependency{before, access};
  }

  // Waiting with every earlier reader keeps `reads_` true of each pairing of its stages and accesses.
  const gpu::Access reads{reads_.stages | access.stages, reads_.access | access.access, access.layout};
  if (std::exchange(reads_, reads) == reads || write_.stages == 0) return std::nullopt;
  return Dependency{write_, reads};
}

void Barriers::image(AccessHistory& history, const gpu::Image& image, const gpu::Access& access) {
  if (const std::optional<Dependency> needed = history.use(access))
    images_.push_back(
        gpu::whole_image_barrier(*image.handle, needed->before, needed->after, image.desc.aspect));
}

void Barriers::buffer(AccessHistory& history, gpu::Access access) {
  access.layout = VK_IMAGE_LAYOUT_UNDEFINED;
  if (const std::optional<Dependency> needed = history.use(access))
    buffers_.push_back(gpu::whole_memory_barrier(needed->before, needed->after));
}

void Barriers::record(const gpu::Vulkan& vk, VkCommandBuffer cmd) {
  if (images_.empty() && buffers_.empty()) return;
  gpu::barriers(vk, cmd, buffers_, images_);
  images_.clear();
  buffers_.clear();
}

}  // namespace kiln::scene
