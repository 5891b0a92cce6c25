#include "engine/scene/resources.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

namespace kiln::scene {
namespace {

constexpr std::uint64_t max_buffer_bytes = std::uint64_t{1} << 30;

Size texels_of(const ImageSize& size, VkExtent2D picture) {
  if (size.texels[0] != 0) return size.texels;
  const auto scaled = [&](std::uint32_t side) {
    return static_cast<std::uint32_t>(std::ceil(side * size.scale));
  };
  return {scaled(picture.width), scaled(picture.height), 1};
}

ImageRequest declared_request(const LoadedScene& loaded, const ImageSpec& image, VkExtent2D picture) {
  std::shared_ptr<const Asset> texture = image.files.empty() ? nullptr : loaded.assets.texture(image);
  const bool keeps_rows = image.is_keyboard || (texture && texture->is_stand_in);
  return {.format = &format_named(image.format),
          .view = view_type(image.kind),
          .size = texels_of(image.size, picture),
          .mipmaps = image.mipmaps,
          .texture = std::move(texture),
          .keeps_rows = keeps_rows,
          .layers = image.layers};
}

ImageRequest supplied_request(std::shared_ptr<const Asset> texture, bool mipmaps) {
  return {.format = &format_named(texture->format),
          .view = view_type(texture->kind),
          .size = texture->size,
          .mipmaps = mipmaps,
          .usage = VK_IMAGE_USAGE_SAMPLED_BIT,
          .texture = std::move(texture),
          .keeps_rows = true};
}

std::uint32_t product_of(Size size) {
  return static_cast<std::uint32_t>(
      std::min<std::uint64_t>(std::uint64_t{size[0]} * size[1] * size[2], max_count));
}

/// Places a failure at the line that declares the resource, if any does.
template <class T>
Result<T> at_declaration(Result<T> result, const Description& scene, const auto* declared) {
  if (result) return result;
  const Diagnostic& cause = result.error()[0];
  return fail(cause.code, cause.message, to_utf8(scene.file), declared != nullptr ? declared->line : 0);
}

void request_attachments(const PassSpec& pass, Reservation& reservation) {
  // A multisampled pass reads what its attachments hold through a sampler.
  const VkImageUsageFlags to_load =
      pass.state.samples > 1 ? VkImageUsageFlags{VK_IMAGE_USAGE_SAMPLED_BIT} : 0;
  for (const Mention& target : pass.targets)
    reservation.images[target.name].request.usage |= VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | to_load;
  if (!pass.depth.name.empty())
    reservation.images[pass.depth.name].request.usage |=
        VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | to_load;
}

std::set<std::string> traced_meshes(std::span<const Pass> passes) {
  std::set<std::string> meshes;
  for (const Pass& pass : passes) {
    if (!pass.plan) continue;
    for (const PassSlot& slot : pass.plan->slots) {
      if (!slot.is_structure()) continue;
      for (const Descriptor& descriptor : slot.descriptors) meshes.insert(descriptor.resource);
    }
  }
  return meshes;
}

void store_addresses(const Recording& recording, const AddressMembers& members, StorageBuffer& holder,
                     Resources& resources) {
  if (members.empty()) return;
  Barriers().buffer(holder.history, gpu::transfer_write).record(recording.vk, recording.cmd);
  for (const AddressMember& member : members) {
    recording.vk.CmdUpdateBuffer(recording.cmd, *holder.memory->handle, member.offset,
                                 sizeof(VkDeviceAddress), &resources.buffer(member.buffer).memory->address);
  }
}

Result<void> check_buffer_size(const gpu::Vulkan& vk, std::string_view name, std::uint64_t bytes) {
  const auto most = std::min<std::uint64_t>(vk.properties.limits.maxStorageBufferRange, max_buffer_bytes);
  if (bytes <= most) return {};
  return fail(
      codes::scene_limit,
      fmt::format("the buffer '{}' needs {} bytes, and may have {} on this device", name, bytes, most));
}

/// A driver may promise more memory than it has, and a CPU device then takes all the machine's.
Result<void> check_totals(const gpu::Vulkan& vk, const Description& scene, const Reservation& reservation) {
  std::uint64_t bytes = 0;
  for (const auto& [name, image] : reservation.images) {
    KILN_CHECK(at_declaration(check_size(image.request), scene, find_named(scene.images, name)));
    bytes += image.request.bytes();
  }
  for (const auto& [name, buffer] : reservation.buffers) {
    // A mesh is read as a storage buffer too.
    const std::uint64_t largest = std::max(buffer.bytes, buffer.mesh ? buffer.mesh->data.size : 0);
    KILN_CHECK(at_declaration(check_buffer_size(vk, name, largest), scene, find_named(scene.buffers, name)));
    bytes += buffer.bytes;
  }
  std::uint64_t most = 0;
  for (const VkMemoryHeap& heap : std::span(vk.memory.memoryHeaps, vk.memory.memoryHeapCount))
    most += heap.size;
  if (bytes <= most) return {};
  return fail(
      codes::scene_limit,
      fmt::format("the images and buffers need {} MiB, and the device has {} MiB", bytes >> 20, most >> 20),
      to_utf8(scene.file));
}

}  // namespace

Result<Reservation> Resources::reserve(const gpu::Vulkan& vk, const LoadedScene& loaded,
                                       std::span<Pass> passes, VkExtent2D picture) {
  Reservation reservation;
  KILN_CHECK(request_images(vk, loaded, passes, picture, reservation));
  const auto count_of = [&](const CountSpec& count) {
    return product_of(count.of.name.empty() ? count.numbers
                                            : reservation.images.at(count.of.name).request.size);
  };
  reservation.buffers = request_buffers(loaded, passes, picture, count_of);
  KILN_CHECK(check_totals(vk, loaded.description, reservation));
  KILN_CHECK(allocate(vk, loaded.description, reservation));
  for (const std::string& mesh : traced_meshes(passes)) {
    KILN_TRY(reservation.structures[mesh], structure_of(vk, loaded, mesh));
  }
  return reservation;
}

Result<void> Resources::request_images(const gpu::Vulkan& vk, const LoadedScene& loaded,
                                       std::span<const Pass> passes, VkExtent2D picture,
                                       Reservation& reservation) {
  const auto request = [&](const std::string& name) -> ImageRequest& {
    return reservation.images[name].request;
  };
  for (const ImageSpec& image : loaded.description.images)
    request(image.name) = declared_request(loaded, image, picture);
  for (const Pass& pass : passes) {
    if (!pass.plan) continue;
    for (const StandInImage& stand_in : pass.plan->stand_ins) {
      KILN_TRY(request(stand_in.name), request_for(vk, stand_in, picture));
    }
    KILN_TRY(const SuppliedImages::Textures supplied, supplied_.for_pass(vk, loaded, *pass.spec, *pass.plan));
    // The environment's maps, whose names start with '/', come with all the levels that they need.
    for (const auto& [name, texture] : supplied)
      request(name) = supplied_request(texture, !name.starts_with('/'));
    request_attachments(*pass.spec, reservation);
    for (const PassSlot& slot : pass.plan->slots) {
      if (!slot.is_image()) continue;
      const bool stores = slot.binding.type == DescriptorType::storage_image;
      for (const Descriptor& descriptor : slot.descriptors)
        request(descriptor.resource).usage |=
            stores ? VK_IMAGE_USAGE_STORAGE_BIT : VK_IMAGE_USAGE_SAMPLED_BIT;
    }
  }
  return {};
}

Result<ImageRequest> Resources::request_for(const gpu::Vulkan& vk, const StandInImage& stand_in,
                                            VkExtent2D picture) {
  ImageRequest request{.format = stand_in.format,
                       .view = stand_in.view,
                       .size = texels_of(stand_in.size, picture),
                       .keeps_rows = stand_in.name.starts_with('/')};
  if (!stand_in.patterned || stand_in.format->is_depth()) return request;
  std::shared_ptr<const Asset>& pattern = patterns_[{request.size, request.is_cube()}];
  if (!pattern) {
    KILN_TRY(Asset noise, make_stand_in(vk, request.size, request.is_cube()));
    pattern = std::make_shared<const Asset>(std::move(noise));
  }
  request.texture = pattern;
  request.mipmaps = true;
  return request;
}

Result<void> Resources::allocate(const gpu::Vulkan& vk, const Description& scene,
                                 Reservation& reservation) const {
  for (auto& [name, image] : reservation.images) {
    const SceneImage before = images_.contains(name) ? images_.at(name) : SceneImage();
    KILN_TRY(image.memory,
             at_declaration(before.allocate(vk, image.request), scene, find_named(scene.images, name)));
  }
  for (auto& [name, buffer] : reservation.buffers) {
    if (buffer.bytes == 0) continue;
    const StorageBuffer before = buffers_.contains(name) ? buffers_.at(name) : StorageBuffer();
    KILN_TRY(buffer.memory, at_declaration(BufferMigrator::allocate(vk, before, buffer.layout, buffer.bytes,
                                                                    buffer.needs_address),
                                           scene, find_named(scene.buffers, name)));
  }
  return {};
}

Result<void> Resources::commit(const Recording& recording, Reservation reservation) {
  multisampler_.forget(recording);
  recording.retire_others(images_, reservation.images);
  for (auto& [name, image] : reservation.images)
    images_[name].reshape(recording, image.request, std::move(image.memory));
  for (auto& [mesh, structure] : std::exchange(structures_, std::move(reservation.structures)))
    recording.retire(std::move(structure));
  for (const auto& [mesh, structure] : structures_) structure->build(recording);
  return commit_buffers(recording, reservation.buffers);
}

void Resources::reset(const Recording& recording) {
  for (auto& [name, image] : images_) image.reset(recording);
  for (auto& [name, buffer] : buffers_) {
    if (!buffer.memory) continue;
    buffer.clear(recording);
    recording.retire(std::exchange(buffer.mesh, nullptr));
  }
}

Result<void> Resources::commit_buffers(const Recording& recording, BufferRequests& requests) {
  const bool voids_addresses = std::ranges::any_of(buffers_, [&](const auto& old) {
    return old.second.has_address() && (!requests.contains(old.first) || requests.at(old.first).memory);
  });
  recording.retire_others(buffers_, requests);
  for (auto& [name, wanted] : requests) {
    StorageBuffer& buffer = buffers_[name];
    // Until a shader gives it a layout, it can still say how many threads or vertices there are.
    if (!buffer.memory) buffer.layout.count = wanted.layout.count;
    KILN_CHECK(migrator_.reshape(recording, buffer, std::move(wanted.layout), std::move(wanted.memory)));
    // The passes that stored addresses in it must then run again.
    if (voids_addresses && wanted.has_own_addresses) buffer.last_reset = recording.frame;
    if (wanted.mesh && std::exchange(buffer.mesh, wanted.mesh) != wanted.mesh)
      KILN_CHECK(
          migrator_.refill(recording, buffer, {{wanted.mesh, &wanted.mesh->data}, wanted.mesh_layout}));
  }
  for (const auto& [name, wanted] : requests)
    store_addresses(recording, wanted.addresses, buffer(name), *this);
  return {};
}

Result<std::shared_ptr<AccelerationStructure>> Resources::structure_of(const gpu::Vulkan& vk,
                                                                       const LoadedScene& loaded,
                                                                       const std::string& mesh) {
  std::shared_ptr<const Mesh> source = loaded.assets.share_mesh(mesh);
  if (!source) {
    KILN_CHECK(stand_in_meshes_.load_mesh({vk, {}, nullptr}, mesh));
    source = stand_in_meshes_.share_mesh(mesh);
  }
  if (structures_.contains(mesh) && structures_.at(mesh)->mesh() == source) return structures_.at(mesh);
  return AccelerationStructure::allocate(vk, std::move(source)).map_error([&](Diagnostics errors) {
    blame(errors, mesh);
    return errors;
  });
}

SceneImage* Resources::picture() {
  const auto found = images_.find(picture_name);
  return found != images_.end() && found->second.written() >= 0 ? &found->second : nullptr;
}

Size Resources::size_of(std::string_view name) const {
  if (const auto image = images_.find(name); image != images_.end()) return image->second.shape().size;
  const StorageBuffer& buffer = buffers_.find(name)->second;
  return {buffer.memory ? buffer.layout.elements() : buffer.layout.count, 1, 1};
}

Size Resources::size_of(const CountSpec& count) const {
  return count.of.name.empty() ? count.numbers : size_of(count.of.name);
}

std::uint32_t Resources::total(const CountSpec& count) const { return product_of(size_of(count)); }

}  // namespace kiln::scene
