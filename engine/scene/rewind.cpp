#include "engine/scene/rewind.hpp"

#include <algorithm>

namespace kiln::scene {
namespace {

void copy_contents(const Recording& recording, StorageBuffer& from, StorageBuffer& to) {
  Barriers barriers;
  barriers.buffer(from.history, gpu::transfer_read);
  barriers.buffer(to.history, gpu::transfer_write);
  barriers.record(recording.vk, recording.cmd);
  const VkBufferCopy region{.size = from.memory->size};
  recording.vk.CmdCopyBuffer(recording.cmd, *from.memory->handle, *to.memory->handle, 1, &region);
}

bool can_change(const std::string& name, const Image& image, std::span<const Pass> passes) {
  return !image.shape().texture || std::ranges::any_of(passes, [&](const Pass& pass) {
    return pass.plan && std::ranges::count(pass.plan->written_images, name) != 0;
  });
}

}  // namespace

Result<void> Rewind::keep(const Recording& recording, Resources& resources, std::span<const Pass> passes,
                          std::uint32_t frames_drawn) {
  // Copies that still fit are used again, since a NaN watch keeps the start of every frame.
  for (auto& [name, image] : resources.images()) {
    if (!can_change(name, image, passes)) continue;
    KILN_TRY(Image::Memory memory, images_[name].allocate(recording.vk, image.shape()));
    images_[name].reshape(recording, image.shape(), std::move(memory));
    images_[name].copy_from(recording, image);
  }
  for (auto& [name, buffer] : resources.buffers()) {
    if (!buffer.memory) continue;
    StorageBuffer& copy = buffers_[name];
    if (!copy.memory) {
      KILN_TRY(gpu::Buffer memory,
               gpu::create_buffer(recording.vk, buffer.memory->size,
                                  VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
                                  gpu::Memory::device));
      copy.memory = std::make_shared<const gpu::Buffer>(std::move(memory));
    }
    copy_contents(recording, buffer, copy);
  }
  for (const Pass& pass : passes) runs_[pass.spec->name] = {pass.last_run, pass.last_run_revision};
  frames_drawn_ = frames_drawn;
  return {};
}

void Rewind::restore(const Recording& recording, Resources& resources, std::span<Pass> passes,
                     std::uint32_t& frames_drawn) {
  for (auto& [name, copy] : images_) resources.image(name).copy_from(recording, copy);
  for (auto& [name, copy] : buffers_) copy_contents(recording, copy, resources.buffer(name));
  for (Pass& pass : passes) {
    // A pass that has never run may have the name of one that did.
    if (const auto run = runs_.find(pass.spec->name); run != runs_.end() && pass.last_run >= 0)
      std::tie(pass.last_run, pass.last_run_revision) = run->second;
  }
  frames_drawn = frames_drawn_.value_or(frames_drawn);
}

void Rewind::forget(const Recording& recording) {
  for (auto& [name, image] : images_) image.retire(recording);
  for (auto& [name, buffer] : buffers_) recording.retire(buffer.memory);
  *this = {};
}

}  // namespace kiln::scene
