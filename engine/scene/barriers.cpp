#include "engine/scene/barriers.hpp"

#include <algorithm>
#include <optional>

namespace kiln::scene {
namespace {

/// Adds the use to the history. Returns both sides of the barrier that must come before it, if one must.
std::optional<std::pair<gpu::Access, gpu::Access>> note_use(AccessHistory& history,
                                                            const gpu::Access& access) {
  constexpr VkAccessFlags2 writing = VK_ACCESS_2_SHADER_WRITE_BIT | VK_ACCESS_2_TRANSFER_WRITE_BIT |
                                     VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT |
                                     VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT;
  const VkAccessFlags2 writes = access.access & writing;
  const bool changes_layout = access.layout != history.write.layout;
  if (writes != 0 || changes_layout) {
    const gpu::Access before{history.write.stages | history.reads.stages, history.write.access,
                             history.write.layout};
    history.write = {access.stages, writes, access.layout};
    history.reads = writes != 0 ? gpu::Access{} : access;
    if (before.stages == 0 && !changes_layout) return std::nullopt;
    return std::pair(before, access);
  }

  // A new barrier names the earlier reads too, so that it covers every pairing of these stages and accesses.
  const gpu::Access reads{history.reads.stages | access.stages, history.reads.access | access.access,
                          access.layout};
  if (std::exchange(history.reads, reads) == reads || history.write.stages == 0) return std::nullopt;
  return std::pair(history.write, reads);
}

}  // namespace

Barriers& Barriers::image(AccessHistory& history, const gpu::Image& image, const gpu::Access& access) {
  return add({&history, &image, access});
}

Barriers& Barriers::buffer(AccessHistory& history, const gpu::Access& access) {
  return add({&history, nullptr, {access.stages, access.access}});
}

Barriers& Barriers::add(const Use& use) {
  const auto known = std::ranges::find(uses_, use.history, &Use::history);
  gpu::Access& sum = (known != uses_.end() ? *known : uses_.emplace_back(use)).access;
  sum = {sum.stages | use.access.stages, sum.access | use.access.access,
         sum.layout == use.access.layout ? sum.layout : VK_IMAGE_LAYOUT_GENERAL};
  return *this;
}

void Barriers::record(const gpu::Vulkan& vk, VkCommandBuffer cmd) {
  std::vector<VkMemoryBarrier2> buffers;
  std::vector<VkImageMemoryBarrier2> images;
  for (const Use& use : uses_) {
    const auto needed = note_use(*use.history, use.access);
    if (!needed) continue;
    const auto& [before, after] = *needed;
    if (use.image == nullptr) {
      buffers.push_back(gpu::whole_memory_barrier(before, after));
    } else {
      images.push_back(gpu::whole_image_barrier(*use.image->handle, before, after, use.image->desc.aspect));
    }
  }
  if (!buffers.empty() || !images.empty()) gpu::barriers(vk, cmd, buffers, images);
}

}  // namespace kiln::scene
