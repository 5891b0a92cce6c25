// Writes and binds a pass's descriptor sets, and pushes its constants.
#include <cstring>
#include <set>

#include "engine/gpu/descriptor_types.hpp"
#include "engine/scene/mesh.hpp"
#include "engine/scene/record_pass.hpp"

namespace kiln::scene {
namespace {

class InputBinder {
 public:
  InputBinder(const FrameContext& frame, Pass& pass, const PassView& view)
      : frame_(frame), pass_(pass), view_(view) {}

  Result<void> bind_descriptors() {
    const auto point = pass_.spec->kind == PassKind::compute ? VK_PIPELINE_BIND_POINT_COMPUTE
                                                             : VK_PIPELINE_BIND_POINT_GRAPHICS;
    for (std::uint32_t index = 0; index < status_.set_layouts.size(); ++index) {
      VkDescriptorSet set = VK_NULL_HANDLE;
      for (const PassSlot& slot : plan_.slots) {
        if (slot.binding.set != index || slot.descriptors.empty()) continue;
        if (set == VK_NULL_HANDLE) {
          KILN_TRY(set, frame_.descriptors.allocate(status_.set_layouts[index], plan_.descriptor_count));
        }
        KILN_CHECK(write_slot(set, slot));
      }
      if (set != VK_NULL_HANDLE)
        vk_.CmdBindDescriptorSets(cmd_, point, status_.layout, index, 1, &set, 0, nullptr);
    }
    return {};
  }

  /// Vulkan wants each byte pushed to just the stages whose ranges hold it, so overlaps are pushed apart.
  void push_constants() {
    std::set<std::uint32_t> edges;
    for (const VkPushConstantRange& range : status_.push_constants)
      edges.insert({range.offset, range.offset + range.size});
    if (edges.empty()) return;
    std::vector<std::byte> bytes(*edges.rbegin());
    for (const PushConstants& block : plan_.push_constants) fill_block(block.name, block.members, bytes);
    fill_addresses(plan_.addresses.in_push_constants, bytes);
    std::uint32_t start = 0;
    for (const std::uint32_t end : edges) {
      VkShaderStageFlags stages = 0;
      for (const VkPushConstantRange& range : status_.push_constants) {
        if (range.offset <= start && end <= range.offset + range.size) stages |= range.stageFlags;
      }
      if (stages != 0 && start < end)
        vk_.CmdPushConstants(cmd_, status_.layout, stages, start, end - start, &bytes[start]);
      start = end;
    }
  }

 private:
  /// The shader's defaults, built-in values, the scene's parameters and the user's tweaks: each wins over the
  /// last.
  void fill_block(std::string_view name, std::span<const Member> members, std::span<std::byte> bytes) {
    apply_defaults(status_.shaders, name, members, bytes);
    frame_.builtins.fill(members, view_, bytes);
    pass_.given.apply(name, members, bytes);
    pass_.pipeline->tweaks().apply(name, members, bytes);
  }

  void fill_addresses(const AddressMembers& members, std::span<std::byte> bytes) {
    for (const AddressMember& member : members)
      std::memcpy(&bytes[member.offset], &resources_.buffer(member.buffer).memory->address,
                  sizeof(VkDeviceAddress));
  }

  Result<VkDescriptorBufferInfo> buffer_info(const PassSlot& slot, const Descriptor& descriptor) {
    if (slot.is_buffer())
      return VkDescriptorBufferInfo{*resources_.buffer(descriptor.resource).memory->handle, 0, VK_WHOLE_SIZE};
    // Drivers check a block's bounds a vec4 at a time.
    std::vector<std::byte> bytes(std::max((slot.binding.size + 15) / 16 * 16, 16U));
    fill_block(slot.binding.name, slot.binding.members, bytes);
    const auto& addresses = plan_.addresses.in_uniform_blocks;
    if (const auto found = addresses.find({slot.binding.set, slot.binding.binding}); found != addresses.end())
      fill_addresses(found->second, bytes);
    return frame_.descriptors.upload(bytes);
  }

  /// Null unless the descriptor is for a texture that the material has, and that could be read.
  SceneImage* material_texture(const Descriptor& descriptor) {
    if (!descriptor.role) return nullptr;
    const auto found =
        resources_.images().find(view_.material->textures[static_cast<std::size_t>(*descriptor.role)]);
    return found != resources_.images().end() ? &found->second : nullptr;
  }

  Result<VkDescriptorImageInfo> material_texture_info(SceneImage& texture, media::Sampler sampling) {
    if (!texture.can_filter()) {
      sampling.magnify = sampling.minify = media::Sampler::Filter::nearest;
      sampling.between_levels.reset();
    }
    KILN_TRY(VkSampler sampler, frame_.descriptors.material_sampler(sampling, false));
    return VkDescriptorImageInfo{sampler, *texture.current().image.view, gpu::fragment_sampling.layout};
  }

  Result<VkDescriptorImageInfo> image_info(const PassSlot& slot, const Descriptor& descriptor) {
    if (SceneImage* texture = material_texture(descriptor))
      return material_texture_info(*texture, view_.material->values.texture(*descriptor.role).sampler);
    VkDescriptorImageInfo info{};
    bool can_filter = true;
    if (slot.is_image()) {
      Surface& surface = resources_.surface(descriptor);
      info.imageView =
          slot.binding.type == DescriptorType::storage_image ? surface.first_level() : *surface.image.view;
      info.imageLayout = surface.history.write.layout;
      can_filter = resources_.image(descriptor.resource).can_filter();
    } else {
      // A bare sampler may be used with any bare image.
      for (const PassSlot& other : plan_.slots) {
        if (other.binding.type != DescriptorType::sampled_image) continue;
        for (const Descriptor& image : other.descriptors)
          can_filter &= resources_.image(image.resource).can_filter();
      }
    }
    if (slot.binding.type == DescriptorType::sampler ||
        slot.binding.type == DescriptorType::combined_image_sampler) {
      const SamplerSpec sampling{can_filter ? descriptor.sampling.filter : Filter::nearest,
                                 descriptor.sampling.wrap};
      KILN_TRY(info.sampler,
               frame_.descriptors.sampler(sampling, slot.is_image() && slot.binding.image->depth));
    }
    return info;
  }

  Result<void> write_slot(VkDescriptorSet set, const PassSlot& slot) {
    std::vector<VkDescriptorImageInfo> images;
    std::vector<VkDescriptorBufferInfo> buffers;
    std::vector<VkAccelerationStructureKHR> structures;
    for (const Descriptor& descriptor : slot.descriptors) {
      if (slot.is_structure()) {
        structures.push_back(resources_.structure(descriptor.resource));
      } else if (slot.is_buffer() || slot.binding.type == DescriptorType::uniform_buffer) {
        KILN_TRY(buffers.emplace_back(), buffer_info(slot, descriptor));
      } else {
        KILN_TRY(images.emplace_back(), image_info(slot, descriptor));
      }
    }
    const VkWriteDescriptorSetAccelerationStructureKHR structure_write{
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR,
        .accelerationStructureCount = gpu::count(structures),
        .pAccelerationStructures = structures.data()};
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .pNext = slot.is_structure() ? &structure_write : nullptr,
                                     .dstSet = set,
                                     .dstBinding = slot.binding.binding,
                                     .descriptorCount = gpu::count(slot.descriptors),
                                     .descriptorType = gpu::to_vulkan(slot.binding.type),
                                     .pImageInfo = images.data(),
                                     .pBufferInfo = buffers.data()};
    vk_.UpdateDescriptorSets(vk_.device, 1, &write, 0, nullptr);
    return {};
  }

  const FrameContext& frame_;
  Pass& pass_;
  const PassView& view_;
  const gpu::Vulkan& vk_ = frame_.recording.vk;
  VkCommandBuffer cmd_ = frame_.recording.cmd;
  Resources& resources_ = frame_.resources;
  const Plan& plan_ = *pass_.plan;
  const PipelineStatus& status_ = pass_.pipeline->status();
};

}  // namespace

Result<void> bind_inputs(const FrameContext& frame, Pass& pass, const PassView& view) {
  InputBinder binder(frame, pass, view);
  binder.push_constants();
  return binder.bind_descriptors();
}

}  // namespace kiln::scene
