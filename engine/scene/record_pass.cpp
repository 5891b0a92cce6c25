#include "engine/scene/record_pass.hpp"

#include <algorithm>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "engine/scene/linear_light.hpp"

namespace kiln::scene {
namespace {

gpu::Access access_of(const PassSlot& slot) {
  const Binding& binding = slot.binding;
  return {slot.stages,
          (binding.writable ? VK_ACCESS_2_SHADER_WRITE_BIT : 0) |
              (binding.readable || !binding.writable ? VK_ACCESS_2_SHADER_READ_BIT : 0),
          binding.type == DescriptorType::storage_image ? VK_IMAGE_LAYOUT_GENERAL
                                                        : VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
}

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

/// On each axis, and in all.
std::pair<Size, std::uint64_t> group_limits(const gpu::Vulkan& vk, const PassSpec& pass) {
  if (pass.kind == PassKind::compute)
    return {std::to_array(vk.properties.limits.maxComputeWorkGroupCount), UINT64_MAX};
  if (pass.has_task)
    return {std::to_array(vk.mesh.maxTaskWorkGroupCount), vk.mesh.maxTaskWorkGroupTotalCount};
  return {std::to_array(vk.mesh.maxMeshWorkGroupCount), vk.mesh.maxMeshWorkGroupTotalCount};
}

/// Records one repeat of a pass.
class PassRecorder {
 public:
  PassRecorder(const FrameContext& frame, Pass& pass, std::uint32_t iteration)
      : frame_(frame), pass_(pass), view_{.iteration = iteration, .dialect = pass.plan->dialect} {}

  Result<void> record() {
    view_.resolution = resolution();
    view_.draws_picture = has_named(spec_.targets, picture_name);
    view_.target_is_linear =
        !spec_.targets.empty() && holds_linear_light(*resources_.image(spec_.targets[0].name).shape().format);
    if (spec_.kind == PassKind::compute || spec_.kind == PassKind::mesh) KILN_CHECK(count_groups());
    KILN_CHECK(prepare_images());
    KILN_CHECK(prepare_samples());
    KILN_CHECK(prepare_material_textures(frame_, pass_));
    KILN_CHECK(prepare_fragment_ids());
    record_barriers();
    if (!pass_.pipeline->bind(cmd_)) return {};
    for (; view_.cube_face < faces(); ++view_.cube_face)
      KILN_CHECK(spec_.kind == PassKind::compute ? dispatch() : draw());
    for (const std::string& name : plan_.written_images) {
      SceneImage& image = resources_.image(name);
      image.note_write(frame_.recording.frame, plan_.upside_down);
      resources_.multisampler().note_write(name, image, is_attachment(name) ? spec_.state.samples : 1);
      resources_.fragment_ids().note_write(frame_.recording, image, reads(name));
    }
    if (!id_request_ || view_.iteration + 1 < spec_.repeat) return {};
    const std::string& first_target = spec_.targets.empty() ? spec_.depth.name : spec_.targets[0].name;
    return resources_.fragment_ids().answer(frame_.recording, *id_request_, resources_.image(first_target));
  }

 private:
  [[nodiscard]] std::uint32_t faces() const {
    return spec_.targets.empty() ? 1 : resources_.image(spec_.targets[0].name).current().image.desc.layers;
  }

  [[nodiscard]] Size resolution() const {
    const bool over_image = spec_.kind == PassKind::compute && spec_.threads &&
                            has_named(frame_.loaded.description.images, spec_.threads->of.name);
    if (over_image) return resources_.size_of(*spec_.threads);
    return resources_.size_of(plan_.written_images.empty() ? picture_name : plan_.written_images[0]);
  }

  [[nodiscard]] Size threads() const {
    if (spec_.threads) return resources_.size_of(*spec_.threads);
    if (spec_.kind == PassKind::mesh || (plan_.written_images.empty() && plan_.written_buffers.empty()))
      return {1, 1, 1};
    return resources_.size_of(plan_.written_images.empty() ? plan_.written_buffers[0]
                                                           : plan_.written_images[0]);
  }

  Result<void> count_groups() {
    const auto refuse = [&](std::string cause) {
      return fail(codes::scene_limit, std::move(cause), to_utf8(frame_.loaded.description.file), spec_.line);
    };
    const Size wanted = threads();
    const auto [most, most_in_all] = group_limits(vk_, spec_);
    for (std::size_t axis = 0; axis < groups_.size(); ++axis) {
      const std::uint32_t size = spec_.counts_groups ? 1 : plan_.workgroup_size[axis];
      groups_[axis] = (wanted[axis] + size - 1) / size;
      if (groups_[axis] <= most[axis]) continue;
      return refuse(fmt::format(
          "{} threads make {} workgroups, and the device allows {}: raise the shader's local_size",
          std::uint64_t{wanted[axis]} * plan_.workgroup_size[axis] / size, groups_[axis], most[axis]));
    }
    const std::uint64_t in_all = std::uint64_t{groups_[0]} * groups_[1] * groups_[2];
    if (in_all <= most_in_all) return {};
    return refuse(
        fmt::format("the pass has {} workgroups in all, and the device allows {}", in_all, most_in_all));
  }

  [[nodiscard]] bool reads_old(const std::string& name) const {
    return std::ranges::any_of(plan_.slots, [&](const PassSlot& slot) {
      return std::ranges::any_of(slot.descriptors,
                                 [&](const Descriptor& one) { return one.sees_old && one.resource == name; });
    });
  }

  [[nodiscard]] bool reads(const std::string& name) const {
    return std::ranges::any_of(plan_.slots, [&](const PassSlot& slot) {
      return (slot.binding.readable || !slot.binding.writable) &&
             std::ranges::count(slot.descriptors, name, &Descriptor::resource) != 0;
    });
  }

  [[nodiscard]] bool is_attachment(const std::string& name) const {
    return name == spec_.depth.name || has_named(spec_.targets, name);
  }

  [[nodiscard]] VkAttachmentLoadOp load_op(const std::string& name) const {
    const bool is_depth = name == spec_.depth.name;
    if (!is_attachment(name)) return VK_ATTACHMENT_LOAD_OP_LOAD;
    if (plan_.covers) return VK_ATTACHMENT_LOAD_OP_DONT_CARE;
    const bool fresh = resources_.image(name).written() != frame_.recording.frame && !reads_old(name);
    // `clear = false` keeps colour from frame to frame, as for trails, but depth must still start afresh.
    const bool clear = is_depth ? fresh || spec_.clear == true : spec_.clear.value_or(fresh);
    return clear && view_.iteration == 0 ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD;
  }

  /// Flips each image to the pass's direction of y, and gives a second surface to those that it reads and
  /// writes.
  Result<void> prepare_images() {
    const Recording& recording = frame_.recording;
    for (const PassSlot& slot : plan_.slots) {
      if (!slot.is_image()) continue;
      const auto channel = std::ranges::find(toy_channels, slot.binding.name) - toy_channels.begin();
      for (const Descriptor& descriptor : slot.descriptors) {
        SceneImage& image = resources_.image(descriptor.resource);
        KILN_CHECK(image.orient(recording, plan_.upside_down));
        if (slot.binding.type != DescriptorType::storage_image) image.refresh_mipmaps(vk_, cmd_);
        if (channel < std::ssize(toy_channels)) view_.channels[channel] = image.shape().size;
        if (is_opengl(plan_.dialect)) view_.images.push_back({slot.binding.name, image.shape().size});
      }
    }
    for (const std::string& name : plan_.written_images) {
      const bool loads = load_op(name) == VK_ATTACHMENT_LOAD_OP_LOAD;
      if (loads) KILN_CHECK(resources_.image(name).orient(recording, plan_.upside_down));
      if (reads_old(name)) KILN_CHECK(resources_.image(name).fork(recording, loads));
    }
    return {};
  }

  Result<void> prepare_samples() {
    for (const std::string& name : plan_.written_images) {
      if (spec_.state.samples == 1 || !is_attachment(name)) continue;
      KILN_CHECK(resources_.multisampler().prepare(frame_.recording, name, resources_.image(name),
                                                   spec_.state.samples,
                                                   load_op(name) == VK_ATTACHMENT_LOAD_OP_LOAD));
    }
    return {};
  }

  Result<void> prepare_fragment_ids() {
    if (!id_request_) return {};
    return resources_.fragment_ids().prepare(frame_.recording,
                                             {.format = &fragment_id_format(pass_.pipeline->key().blends()),
                                              .size = {view_.resolution[0], view_.resolution[1]},
                                              .samples = spec_.state.samples,
                                              .faces = faces()});
  }

  void record_barriers() {
    Barriers barriers;
    const auto use = [&](Surface& surface, const gpu::Access& access) {
      barriers.image(surface.history, surface.image, access);
    };
    for (const Mention& target : spec_.targets)
      use(resources_.image(target.name).current(), gpu::colour_attachment);
    if (!spec_.depth.name.empty())
      use(resources_.image(spec_.depth.name).current(),
          spec_.state.samples > 1 ? resolved_depth : depth_attachment);
    for (const PassSlot& slot : plan_.slots) {
      for (const Descriptor& descriptor : slot.descriptors) {
        if (slot.is_image()) use(resources_.surface(descriptor), access_of(slot));
        if (slot.is_buffer())
          barriers.buffer(resources_.buffer(descriptor.resource).history, access_of(slot));
      }
    }
    for (auto& [name, buffer] : resources_.buffers()) {
      if (plan_.addresses.access.stages != 0 && buffer.has_address())
        barriers.buffer(buffer.history, plan_.addresses.access);
    }
    barriers.record(vk_, cmd_);
  }

  void begin_rendering() {
    const auto attach = [&](const std::string& name) {
      SceneImage& image = resources_.image(name);
      VkRenderingAttachmentInfo attachment =
          gpu::attachment(image.current().target(view_.cube_face), load_op(name));
      if (name == spec_.depth.name) attachment.imageLayout = depth_attachment.layout;
      if (spec_.state.samples > 1)
        resources_.multisampler().redirect(name, image, spec_.state.samples, attachment);
      return attachment;
    };
    std::vector<VkRenderingAttachmentInfo> colours;
    for (const Mention& target : spec_.targets) {
      const std::array<float, 4> black{0, 0, 0, target.name == picture_name ? 1.0F : 0.0F};
      colours.emplace_back(attach(target.name)).clearValue.color = clear_value(
          spec_.clear_colour.value_or(black), resources_.image(target.name).shape().format->texel());
    }
    if (id_request_) {
      colours.push_back(
          gpu::attachment(resources_.fragment_ids().view(view_.cube_face),
                          view_.iteration == 0 ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD));
    }
    VkRenderingAttachmentInfo depth{};
    if (!spec_.depth.name.empty()) {
      depth = attach(spec_.depth.name);
      depth.clearValue.depthStencil = {1, 0};
    }
    gpu::begin_rendering(vk_, cmd_, {view_.resolution[0], view_.resolution[1]}, colours,
                         spec_.depth.name.empty() ? nullptr : &depth);
  }

  Result<void> draw() {
    begin_rendering();
    Result<void> drawn = spec_.mesh.name.empty() ? draw_without_mesh() : draw_mesh(frame_, pass_, view_);
    vk_.CmdEndRendering(cmd_);
    return drawn;
  }

  Result<void> draw_without_mesh() {
    KILN_CHECK(bind_inputs(frame_, pass_, view_));
    if (spec_.kind == PassKind::mesh) {
      vk_.CmdDrawMeshTasksEXT(cmd_, groups_[0], groups_[1], groups_[2]);
    } else {
      vk_.CmdDraw(cmd_, spec_.kind == PassKind::draw ? resources_.total(spec_.vertices) : 3,
                  resources_.total(spec_.instances), 0, 0);
    }
    return {};
  }

  Result<void> dispatch() {
    KILN_CHECK(bind_inputs(frame_, pass_, view_));
    vk_.CmdDispatch(cmd_, groups_[0], groups_[1], groups_[2]);
    return {};
  }

  const FrameContext& frame_;
  Pass& pass_;
  PassView view_;
  const gpu::Vulkan& vk_ = frame_.recording.vk;
  VkCommandBuffer cmd_ = frame_.recording.cmd;
  Resources& resources_ = frame_.resources;
  const PassSpec& spec_ = *pass_.spec;
  const Plan& plan_ = *pass_.plan;
  const std::optional<FragmentIdRequest> id_request_ = pass_.pipeline->fragment_ids();
  Size groups_{};
};

}  // namespace

Result<void> record_pass(const FrameContext& frame, Pass& pass) {
  for (std::uint32_t iteration = 0; iteration < pass.spec->repeat; ++iteration)
    KILN_CHECK(PassRecorder(frame, pass, iteration).record());
  return {};
}

}  // namespace kiln::scene
