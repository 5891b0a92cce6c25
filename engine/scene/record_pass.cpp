#include "engine/scene/record_pass.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "engine/gpu/descriptor_types.hpp"

namespace kiln::scene {
namespace {

constexpr gpu::Access depth_attachment{
    VK_PIPELINE_STAGE_2_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_2_LATE_FRAGMENT_TESTS_BIT,
    VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_READ_BIT | VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT,
    VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};

gpu::Access access_of(const Slot& slot) {
  const Binding& binding = slot.binding;
  return {slot.stages,
          (binding.writable ? VK_ACCESS_2_SHADER_WRITE_BIT : 0) |
              (binding.readable || !binding.writable ? VK_ACCESS_2_SHADER_READ_BIT : 0),
          binding.type == DescriptorType::storage_image ? VK_IMAGE_LAYOUT_GENERAL
                                                        : VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
}

/// What one command does to each resource, however many bindings it does it through.
template <class Resource>
class Uses {
 public:
  void add(Resource& resource, const gpu::Access& access) {
    const auto known = std::ranges::find(list, &resource, &Use::first);
    if (known == list.end()) return list.push_back({&resource, access});
    gpu::Access& sum = known->second;
    sum = {sum.stages | access.stages, sum.access | access.access,
           sum.layout == access.layout ? sum.layout : VK_IMAGE_LAYOUT_GENERAL};
  }

  [[nodiscard]] VkImageLayout layout_of(Resource& resource) const {
    return std::ranges::find(list, &resource, &Use::first)->second.layout;
  }

  using Use = std::pair<Resource*, gpu::Access>;
  std::vector<Use> list;
};

VkClearColorValue clear_value(const std::array<float, 4>& colour, BaseType texel) {
  VkClearColorValue value;
  for (std::size_t at = 0; at < colour.size(); ++at) {
    if (texel == BaseType::floating) {
      value.float32[at] = colour[at];
    } else {
      value.uint32[at] = static_cast<std::int64_t>(std::clamp<double>(colour[at], INT32_MIN, UINT32_MAX));
    }
  }
  return value;
}

/// One draw or dispatch of a pass.
class Run {
 public:
  Run(const FrameContext& frame, Pass& pass, std::uint32_t iteration)
      : frame_(frame), pass_(pass), view_{.iteration = iteration} {}

  Result<void> record() {
    view_.resolution = resolution();
    view_.draws_picture = find_named(spec_.targets, picture_name) != nullptr;
    if (spec_.kind == PassKind::compute) KILN_CHECK(count_groups());
    KILN_CHECK(prepare_images());
    record_barriers();
    if (!pass_.pipeline->bind(cmd_)) return {};
    const std::uint32_t faces =
        spec_.targets.empty() ? 1 : resources_.image(spec_.targets[0].name).current().image.desc.layers;
    for (; view_.cube_face < faces; ++view_.cube_face) {
      KILN_CHECK(bind_descriptors());
      push_constants();
      if (spec_.kind == PassKind::compute) {
        vk_.CmdDispatch(cmd_, groups_[0], groups_[1], groups_[2]);
      } else {
        draw();
      }
    }
    for (const std::string& name : plan_.written_images)
      resources_.image(name).note_write(frame_.recording.frame, plan_.upside_down);
    return {};
  }

 private:
  template <class Visit>
  void for_each_image(const Visit& visit) const {
    for (const Slot& slot : plan_.slots) {
      if (!slot.is_image()) continue;
      for (const Descriptor& descriptor : slot.descriptors)
        visit(slot, descriptor, resources_.image(descriptor.resource));
    }
  }

  static Surface& surface_of(const Descriptor& descriptor, Image& image) {
    return descriptor.sees_old ? image.old() : image.current();
  }

  [[nodiscard]] Size resolution() const {
    const bool over_image =
        spec_.threads && find_named(frame_.loaded.description.images, spec_.threads->of.name) != nullptr;
    if (over_image) return resources_.size_of(*spec_.threads);
    return resources_.size_of(plan_.written_images.empty() ? picture_name : plan_.written_images[0]);
  }

  Result<void> count_groups() {
    Size threads{1, 1, 1};
    if (spec_.threads) {
      threads = resources_.size_of(*spec_.threads);
    } else if (!plan_.written_images.empty() || !plan_.written_buffers.empty()) {
      threads = resources_.size_of(plan_.written_images.empty() ? plan_.written_buffers[0]
                                                                : plan_.written_images[0]);
    }
    for (std::size_t axis = 0; axis < groups_.size(); ++axis) {
      groups_[axis] = (threads[axis] + plan_.workgroup_size[axis] - 1) / plan_.workgroup_size[axis];
      const std::uint32_t most = vk_.properties.limits.maxComputeWorkGroupCount[axis];
      if (groups_[axis] <= most) continue;
      return fail(
          "scene-limit",
          fmt::format(
              "{} threads make {} workgroups, and the device allows {}: raise the shader's local_size",
              threads[axis], groups_[axis], most),
          frame_.loaded.description.file.string(), spec_.line);
    }
    return {};
  }

  [[nodiscard]] bool reads_old(const std::string& name) const {
    bool found = false;
    for_each_image([&](const Slot&, const Descriptor& descriptor, Image&) {
      found |= descriptor.sees_old && descriptor.resource == name;
    });
    return found;
  }

  [[nodiscard]] VkAttachmentLoadOp load_op(const std::string& name) const {
    const bool is_depth = name == spec_.depth.name;
    if (!is_depth && find_named(spec_.targets, name) == nullptr) return VK_ATTACHMENT_LOAD_OP_LOAD;
    if (plan_.covers) return VK_ATTACHMENT_LOAD_OP_DONT_CARE;
    const bool fresh = resources_.image(name).written() != frame_.recording.frame && !reads_old(name);
    // Trails that are kept from frame to frame still want this frame's depth.
    const bool clear = is_depth ? fresh || spec_.clear == true : spec_.clear.value_or(fresh);
    return clear && view_.iteration == 0 ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD;
  }

  /// Turns each image the pass's way up, and parts those that it both reads and writes.
  Result<void> prepare_images() {
    const Recording& recording = frame_.recording;
    Result<void> prepared;
    for_each_image([&](const Slot& slot, const Descriptor&, Image& image) {
      if (prepared) prepared = image.orient(recording, plan_.upside_down);
      if (slot.binding.type != DescriptorType::storage_image) image.refresh_mipmaps(recording);
      for (std::size_t channel = 0; channel < view_.channels.size(); ++channel) {
        if (slot.binding.name == toy_channels[channel]) view_.channels[channel] = image.shape().size;
      }
    });
    KILN_CHECK(std::move(prepared));
    for (const std::string& name : plan_.written_images) {
      const bool loads = load_op(name) == VK_ATTACHMENT_LOAD_OP_LOAD;
      if (loads) KILN_CHECK(resources_.image(name).orient(recording, plan_.upside_down));
      if (reads_old(name)) KILN_CHECK(resources_.image(name).fork(recording, loads));
    }
    return {};
  }

  void record_barriers() {
    for (const Mention& target : spec_.targets)
      surfaces_.add(resources_.image(target.name).current(), gpu::colour_attachment);
    if (!spec_.depth.name.empty())
      surfaces_.add(resources_.image(spec_.depth.name).current(), depth_attachment);
    for_each_image([&](const Slot& slot, const Descriptor& descriptor, Image& image) {
      surfaces_.add(surface_of(descriptor, image), access_of(slot));
    });
    Uses<StorageBuffer> buffers;
    for (const Slot& slot : plan_.slots) {
      if (!slot.is_buffer()) continue;
      for (const Descriptor& descriptor : slot.descriptors)
        buffers.add(resources_.buffer(descriptor.resource), access_of(slot));
    }

    Barriers barriers;
    for (const auto& [surface, access] : surfaces_.list)
      barriers.image(surface->history, surface->image, access);
    for (const auto& [buffer, access] : buffers.list) barriers.buffer(buffer->history, access);
    barriers.record(vk_, cmd_);
  }

  /// Each source of values wins over the one before.
  void fill_block(std::string_view name, std::span<const Member> members, std::span<std::byte> bytes) {
    apply_defaults(status_.shaders, name, members, bytes);
    frame_.builtins.fill(members, view_, bytes);
    pass_.given.apply(name, members, bytes);
    pass_.pipeline->tweaks().apply(name, members, bytes);
  }

  Result<VkDescriptorBufferInfo> buffer_info(const Slot& slot, const Descriptor& descriptor) {
    if (slot.is_buffer())
      return VkDescriptorBufferInfo{*resources_.buffer(descriptor.resource).memory->handle, 0, VK_WHOLE_SIZE};
    // Drivers check a block's bounds a vec4 at a time.
    std::vector<std::byte> bytes(std::max((slot.binding.size + 15) / 16 * 16, 16U));
    fill_block(slot.binding.name, slot.binding.members, bytes);
    return frame_.descriptors.upload(bytes);
  }

  Result<VkDescriptorImageInfo> image_info(const Slot& slot, const Descriptor& descriptor) {
    VkDescriptorImageInfo info{};
    bool can_filter = true;
    if (slot.is_image()) {
      Image& image = resources_.image(descriptor.resource);
      Surface& surface = surface_of(descriptor, image);
      info.imageView =
          slot.binding.type == DescriptorType::storage_image ? surface.first_level() : *surface.image.view;
      info.imageLayout = surfaces_.layout_of(surface);
      can_filter = image.can_filter();
    } else {
      // A bare sampler may be used with any bare image.
      for_each_image([&](const Slot& other, const Descriptor&, Image& image) {
        can_filter &= other.binding.type != DescriptorType::sampled_image || image.can_filter();
      });
    }
    if (slot.binding.type == DescriptorType::sampler ||
        slot.binding.type == DescriptorType::combined_image_sampler) {
      const Sampling sampling{can_filter ? descriptor.sampling.filter : Filter::nearest,
                              descriptor.sampling.wrap};
      KILN_TRY(info.sampler,
               frame_.descriptors.sampler(sampling, slot.is_image() && slot.binding.image->depth));
    }
    return info;
  }

  Result<void> write_slot(VkDescriptorSet set, const Slot& slot) {
    std::vector<VkDescriptorImageInfo> images;
    std::vector<VkDescriptorBufferInfo> buffers;
    for (const Descriptor& descriptor : slot.descriptors) {
      if (slot.is_buffer() || slot.binding.type == DescriptorType::uniform_buffer) {
        KILN_TRY(buffers.emplace_back(), buffer_info(slot, descriptor));
      } else {
        KILN_TRY(images.emplace_back(), image_info(slot, descriptor));
      }
    }
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = set,
                                     .dstBinding = slot.binding.binding,
                                     .descriptorCount = gpu::count(slot.descriptors),
                                     .descriptorType = gpu::to_vulkan(slot.binding.type),
                                     .pImageInfo = images.data(),
                                     .pBufferInfo = buffers.data()};
    vk_.UpdateDescriptorSets(vk_.device, 1, &write, 0, nullptr);
    return {};
  }

  Result<void> bind_descriptors() {
    const auto point =
        spec_.kind == PassKind::compute ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS;
    for (std::uint32_t index = 0; index < status_.set_layouts.size(); ++index) {
      VkDescriptorSet set = VK_NULL_HANDLE;
      for (const Slot& slot : plan_.slots) {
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

  void begin_rendering() {
    const auto attach = [&](const std::string& name) {
      return gpu::attachment(resources_.image(name).current().target(view_.cube_face), load_op(name));
    };
    std::vector<VkRenderingAttachmentInfo> colours;
    for (const Mention& target : spec_.targets) {
      const std::array<float, 4> black{0, 0, 0, target.name == picture_name ? 1.0F : 0.0F};
      colours.emplace_back(attach(target.name)).clearValue.color = clear_value(
          spec_.clear_colour.value_or(black), resources_.image(target.name).shape().format->texel());
    }
    VkRenderingAttachmentInfo depth{};
    if (!spec_.depth.name.empty()) {
      depth = attach(spec_.depth.name);
      depth.imageLayout = depth_attachment.layout;
      depth.clearValue.depthStencil = {1, 0};
    }
    gpu::begin_rendering(vk_, cmd_, {view_.resolution[0], view_.resolution[1]}, colours,
                         spec_.depth.name.empty() ? nullptr : &depth);
  }

  void draw() {
    begin_rendering();
    const std::uint32_t instances = resources_.total(spec_.instances);
    if (spec_.mesh.name.empty()) {
      vk_.CmdDraw(cmd_, spec_.kind == PassKind::draw ? resources_.total(spec_.vertices) : 3, instances, 0, 0);
    } else {
      const Asset& mesh = frame_.loaded.assets.mesh(spec_.mesh.name);
      const VkDeviceSize start = 0;
      vk_.CmdBindVertexBuffers(cmd_, 0, 1, &*mesh.data.handle, &start);
      vk_.CmdBindIndexBuffer(cmd_, *mesh.data.handle, mesh.index_offset, VK_INDEX_TYPE_UINT32);
      vk_.CmdDrawIndexed(cmd_, mesh.index_count, instances, 0, 0, 0);
    }
    vk_.CmdEndRendering(cmd_);
  }

  const FrameContext& frame_;
  Pass& pass_;
  PassView view_;
  const gpu::Vulkan& vk_ = frame_.recording.vk;
  VkCommandBuffer cmd_ = frame_.recording.cmd;
  Resources& resources_ = frame_.resources;
  const PassSpec& spec_ = *pass_.spec;
  const Plan& plan_ = *pass_.plan;
  const PipelineStatus& status_ = pass_.pipeline->status();
  Uses<Surface> surfaces_;
  Size groups_{};
};

/// Changes with the pass's shaders and with its tweaked parameters.
std::uint64_t revision_with_tweaks(const Pass& pass) {
  std::uint64_t hash = pass.revision;
  if (pass.spec->schedule != Schedule::on_reload) return hash;
  for (const auto& [name, value] : pass.pipeline->tweaks().values()) {
    hash = hash * 31 + std::hash<std::string>()(name);
    for (const double component : value) hash = hash * 31 + std::hash<double>()(component);
  }
  return hash;
}

}  // namespace

bool is_due(const Pass& pass, Resources& resources) {
  if (pass.spec->schedule == Schedule::always || pass.last_run < 0) return true;
  if (pass.spec->schedule == Schedule::on_reload && revision_with_tweaks(pass) != pass.last_run_revision)
    return true;
  return std::ranges::any_of(
             pass.plan->written_images,
             [&](const std::string& name) { return resources.image(name).last_reset() > pass.last_run; }) ||
         std::ranges::any_of(pass.plan->written_buffers, [&](const std::string& name) {
           return resources.buffer(name).last_reset > pass.last_run;
         });
}

Result<void> record_runs(const FrameContext& frame, Pass& pass) {
  for (std::uint32_t iteration = 0; iteration < pass.spec->repeat; ++iteration)
    KILN_CHECK(Run(frame, pass, iteration).record());
  return {};
}

Result<void> record_pass(const FrameContext& frame, Pass& pass) {
  KILN_CHECK(record_runs(frame, pass));
  pass.last_run = frame.recording.frame;
  pass.last_run_revision = revision_with_tweaks(pass);
  return {};
}

}  // namespace kiln::scene
