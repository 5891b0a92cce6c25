#include "engine/scene/resource_backup.hpp"

namespace kiln::scene {
namespace {

bool same_shape(const StorageBuffer& one, const StorageBuffer& other) {
  return one.memory && other.memory && one.memory->size == other.memory->size && one.layout == other.layout;
}

Result<void> copy_over(const Recording& recording, StorageBuffer& from, StorageBuffer& to) {
  KILN_TRY(auto memory, BufferMigrator::allocate(recording.vk, to, from.layout, from.memory->size));
  if (memory) recording.retire(std::exchange(to, {std::move(memory), from.layout}).memory);
  copy_contents(recording, from, to);
  return {};
}

}  // namespace

ResourceNames written_by(std::span<const Pass> passes) {
  ResourceNames names;
  for (const Pass& pass : passes) {
    if (!pass.plan) continue;
    names.insert(pass.plan->written_images.begin(), pass.plan->written_images.end());
    names.insert(pass.plan->written_buffers.begin(), pass.plan->written_buffers.end());
  }
  return names;
}

Result<void> ResourceBackup::keep(const Recording& recording, Resources& resources,
                                  const ResourceNames& names) {
  keep_only(recording, names);
  for (auto& [name, image] : resources.images()) {
    if (!names.contains(name)) continue;
    KILN_TRY(Image::Memory memory, images_[name].allocate(recording.vk, image.shape()));
    images_[name].reshape(recording, image.shape(), std::move(memory));
    images_[name].copy_from(recording, image);
  }
  for (auto& [name, buffer] : resources.buffers()) {
    if (names.contains(name) && buffer.memory) KILN_CHECK(copy_over(recording, buffer, buffers_[name]));
  }
  return {};
}

void ResourceBackup::restore(const Recording& recording, Resources& resources) {
  for (auto& [name, image] : resources.images()) {
    if (const auto copy = images_.find(name); copy != images_.end() && copy->second.shape() == image.shape())
      image.copy_from(recording, copy->second);
  }
  for (auto& [name, buffer] : resources.buffers()) {
    if (const auto copy = buffers_.find(name); copy != buffers_.end() && same_shape(copy->second, buffer))
      copy_contents(recording, copy->second, buffer);
  }
}

void ResourceBackup::keep_only(const Recording& recording, const ResourceNames& names) {
  for (auto& [name, image] : images_) {
    if (!names.contains(name)) image.retire(recording);
  }
  for (auto& [name, buffer] : buffers_) {
    if (!names.contains(name)) recording.retire(buffer.memory);
  }
  const auto is_unwanted = [&](const auto& entry) { return !names.contains(entry.first); };
  std::erase_if(images_, is_unwanted);
  std::erase_if(buffers_, is_unwanted);
}

}  // namespace kiln::scene
