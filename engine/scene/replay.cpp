#include "engine/scene/replay.hpp"

#include <algorithm>

namespace kiln::scene {
namespace {

bool same_shape(const StorageBuffer& one, const StorageBuffer& other) {
  return one.memory && other.memory && one.memory->size == other.memory->size && one.layout == other.layout;
}

/// The images and buffers that the passes write.
ResourceNames written_by(std::span<const Pass> passes) {
  ResourceNames names;
  for (const Pass& pass : passes) {
    if (!pass.plan) continue;
    names.insert(pass.plan->written_images.begin(), pass.plan->written_images.end());
    names.insert(pass.plan->written_buffers.begin(), pass.plan->written_buffers.end());
  }
  return names;
}

/// The resources that the pass reads, and that may hold something else by the time of a rerun.
ResourceNames changing_inputs(const Description& scene, std::span<const Pass> passes, const Pass& pass) {
  ResourceNames changing = written_by(passes);
  for (const ImageSpec& image : scene.images) {
    if (image.is_keyboard || !image.history_of.empty()) changing.insert(image.name);
  }
  ResourceNames inputs{pass.spec->depth.name};
  for (const PassSlot& slot : pass.plan->slots) {
    if (slot.binding.writable && !slot.binding.readable) continue;
    for (const Descriptor& descriptor : slot.descriptors) inputs.insert(descriptor.resource);
  }
  std::erase_if(inputs, [&](const std::string& name) { return !changing.contains(name); });
  return inputs;
}

/// A shader can pass an address on, so a pass that uses references may reach any buffer that has one.
std::map<std::string, VkDeviceAddress> addresses_in_reach(Resources& resources, const Pass& pass) {
  std::map<std::string, VkDeviceAddress> addresses;
  if (pass.plan->addresses.access.stages == 0) return addresses;
  for (const auto& [name, buffer] : resources.buffers()) {
    if (buffer.has_address()) addresses[name] = buffer.memory->address;
  }
  return addresses;
}

bool has_one_writer(const std::string& image, std::span<const Pass> passes) {
  return std::ranges::count_if(passes, [&](const Pass& pass) {
           return pass.plan && std::ranges::count(pass.plan->written_images, image) != 0;
         }) == 1;
}

}  // namespace

Result<void> ResourceBackup::keep(const Recording& recording, Resources& resources,
                                  const ResourceNames& names) {
  keep_only(recording, names);
  for (auto& [name, image] : resources.images()) {
    if (!names.contains(name)) continue;
    KILN_TRY(SceneImage::Memory memory, images_[name].allocate(recording.vk, image.shape()));
    images_[name].reshape(recording, image.shape(), std::move(memory));
    images_[name].copy_from(recording, image);
  }
  for (auto& [name, buffer] : resources.buffers()) {
    if (!names.contains(name) || !buffer.memory) continue;
    StorageBuffer& copy = buffers_[name];
    KILN_TRY(auto memory, BufferMigrator::allocate(recording.vk, copy, buffer.layout, buffer.memory->size));
    if (memory) recording.retire(std::exchange(copy, {std::move(memory), buffer.layout}).memory);
    copy_contents(recording, buffer, copy);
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
  recording.retire_others(images_, names);
  recording.retire_others(buffers_, names);
}

Result<void> Rewind::keep(const Recording& recording, Resources& resources, std::span<const Pass> passes,
                          std::uint32_t frames_drawn) {
  ResourceNames changing = written_by(passes);
  for (const auto& [name, image] : resources.images()) {
    if (!image.shape().texture) changing.insert(name);
  }
  for (const auto& [name, buffer] : resources.buffers()) changing.insert(name);
  KILN_CHECK(resources_.keep(recording, resources, changing));
  for (const Pass& pass : passes) runs_[pass.spec->name] = {pass.last_run, pass.last_run_revision};
  frames_drawn_ = frames_drawn;
  return {};
}

void Rewind::restore(const Recording& recording, Resources& resources, std::span<Pass> passes,
                     std::uint32_t& frames_drawn) {
  resources_.restore(recording, resources);
  for (Pass& pass : passes) {
    // A pass that has never run may have the name of one that did.
    if (const auto run = runs_.find(pass.spec->name); run != runs_.end() && pass.last_run >= 0)
      std::tie(pass.last_run, pass.last_run_revision) = run->second;
  }
  frames_drawn = frames_drawn_.value_or(frames_drawn);
}

void Rewind::forget(const Recording& recording) {
  resources_.forget(recording);
  *this = {};
}

void Reruns::keep_start(const FrameContext& frame, std::span<const Pass> passes, const Pass& pass) {
  Start& start = starts_[pass.spec->name];
  start.builtins = frame.builtins;
  start.names = changing_inputs(frame.loaded.description, passes, pass);
  start.addresses = addresses_in_reach(frame.resources, pass);
  for (const auto& [name, address] : start.addresses) start.names.insert(name);
  if (!start.inputs.keep(frame.recording, frame.resources, start.names)) start.inputs.forget(frame.recording);
}

Result<void> Reruns::rerun(const FrameContext& frame, std::span<const Pass> passes, Pass& pass,
                           bool leave_images) {
  // A pass that an edit has just stopped from running in each frame has no start yet.
  if (!starts_.contains(pass.spec->name)) keep_start(frame, passes, pass);
  Start& start = starts_.at(pass.spec->name);

  // The saved buffers may hold the address of memory that has been freed.
  const std::map addresses = addresses_in_reach(frame.resources, pass);
  if (!std::ranges::includes(addresses, start.addresses)) start.inputs.forget(frame.recording);

  ResourceNames touched = written_by({&pass, 1});
  for (const auto& [name, address] : addresses) touched.insert(name);
  touched.insert(start.names.begin(), start.names.end());
  std::map<SceneImage*, std::int64_t> last_writes;
  for (const std::string& name : pass.plan->written_images) {
    SceneImage& image = frame.resources.image(name);
    last_writes[&image] = image.written();
    if (leave_images && has_one_writer(name, passes)) touched.erase(name);
  }
  KILN_CHECK(present_.keep(frame.recording, frame.resources, touched));

  start.inputs.restore(frame.recording, frame.resources);
  Result<void> recorded =
      record_pass({frame.recording, frame.loaded, frame.resources, frame.descriptors, start.builtins}, pass);
  // Otherwise a later pass would take the image for one of this frame, and draw over it without clearing.
  for (const auto& [image, last_write] : last_writes) image->note_write(last_write, pass.plan->upside_down);
  present_.restore(frame.recording, frame.resources);
  return recorded;
}

void Reruns::keep_only(const Recording& recording, std::span<const Pass> passes) {
  for (auto start = starts_.begin(); start != starts_.end();) {
    const bool is_needed = std::ranges::any_of(passes, [&](const Pass& pass) {
      return pass.spec->name == start->first && pass.spec->schedule != Schedule::always;
    });
    if (!is_needed) start->second.inputs.forget(recording);
    start = is_needed ? std::next(start) : starts_.erase(start);
  }
}

}  // namespace kiln::scene
