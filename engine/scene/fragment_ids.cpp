#include "engine/scene/fragment_ids.hpp"

#include <cstddef>

#include "engine/gpu/objects.hpp"
#include "engine/scene/multisampler.hpp"
#include "shadergen/target/registry.hpp"

namespace kiln::scene {
namespace {

using KeptIds = FragmentIdRequest::Kept;

// Vulkan copies no single sample out of an image, so a dispatch does.
constexpr std::string_view id_reader_shader = R"(#version 450
#if SAMPLES > 1
layout(binding = 0) uniform sampler2DMS ids;
#define SIZE textureSize(ids)
#else
layout(binding = 0) uniform sampler2D ids;
#define SIZE textureSize(ids, 0)
#endif
layout(push_constant) uniform Place { ivec2 pixel; int first_row; };
#if ONE_PIXEL
layout(binding = 1) writeonly buffer Kept { vec4 rows[]; };
void main() {
  for (int at = 0; at < SAMPLES; ++at) rows[first_row + at] = texelFetch(ids, pixel, at);
}
#else
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1) buffer Kept { uint pixels[]; };
void main() {
  const uvec2 here = gl_GlobalInvocationID.xy;
  if (any(greaterThanEqual(here, uvec2(SIZE)))) return;
  for (int at = 0; at < SAMPLES; ++at) {
    const uint id = uint(texelFetch(ids, ivec2(here), at).r);
    if (id != 0 && id < pixels.length()) atomicMax(pixels[id], (here.y << 16 | here.x) + 1);
  }
}
#endif
)";
constexpr std::uint32_t id_reader_group_side = 8;
constexpr std::array id_reader_bindings{
    VkDescriptorSetLayoutBinding{0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1,
                                 VK_SHADER_STAGE_COMPUTE_BIT},
    VkDescriptorSetLayoutBinding{1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT}};
constexpr VkPushConstantRange id_reader_constants{VK_SHADER_STAGE_COMPUTE_BIT, 0, 3 * sizeof(std::uint32_t)};
constexpr gpu::Access id_reading{VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT, VK_ACCESS_2_SHADER_READ_BIT,
                                 VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};

/// The request's buffer is the runtime's, so the scene has no history of its uses.
void order_all_writes(const Recording& recording) {
  constexpr gpu::Access any{VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                            VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT};
  gpu::memory_barrier(recording.vk, recording.cmd, any, any);
}

void copy_texel(const Recording& recording, Surface& surface, std::array<std::uint32_t, 2> pixel,
                const VkDescriptorBufferInfo& buffer, VkDeviceSize offset) {
  surface.prepare(recording.vk, recording.cmd, gpu::transfer_read);
  const VkBufferImageCopy region{
      .bufferOffset = buffer.offset + offset,
      .imageSubresource = {surface.image.desc.aspect, 0, 0, 1},
      .imageOffset = {static_cast<std::int32_t>(pixel[0]), static_cast<std::int32_t>(pixel[1]), 0},
      .imageExtent = {1, 1, 1}};
  recording.vk.CmdCopyImageToBuffer(recording.cmd, *surface.image.handle, gpu::transfer_read.layout,
                                    buffer.buffer, 1, &region);
  order_all_writes(recording);
}

constexpr VkDeviceSize offset_of_sample(std::uint32_t sample) {
  return offsetof(KeptIds, samples) + sample * sizeof(KeptIds::samples[0]);
}

}  // namespace

const Format& fragment_id_format(bool blends) { return format_named(blends ? "rgba32f" : "r32f"); }

bool can_draw_fragment_ids(const gpu::Vulkan& vk, const Target& target, bool blends, std::uint32_t samples) {
  const Format& format = fragment_id_format(blends);
  return device_has(target, "independentBlend") &&
         (!blends || supports(vk, format, VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT)) &&
         (sample_counts(vk, format) & vk.properties.limits.sampledImageColorSampleCounts & samples) != 0;
}

VkPipelineColorBlendAttachmentState fragment_id_blend_state(bool blends) {
  return {.blendEnable = blends ? VK_TRUE : VK_FALSE,
          .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
          .dstColorBlendFactor = VK_BLEND_FACTOR_ONE,
          .colorBlendOp = VK_BLEND_OP_MAX,
          .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
          .dstAlphaBlendFactor = VK_BLEND_FACTOR_ZERO,
          .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT |
                            VK_COLOR_COMPONENT_A_BIT};
}

Result<void> FragmentIds::prepare(const Recording& recording, const Shape& shape) {
  if (shape != shape_) forget(recording);
  shape_ = shape;
  while (faces_.size() < shape.faces) {
    KILN_TRY(gpu::Image made,
             gpu::create_image(recording.vk,
                               {.format = to_vulkan(*shape.format),
                                .extent = {shape.size[0], shape.size[1], 1},
                                .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT |
                                         VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
                                .samples = static_cast<VkSampleCountFlagBits>(shape.samples)}));
    faces_.push_back(std::make_shared<Surface>(Surface{std::move(made)}));
  }
  for (const std::shared_ptr<Surface>& face : faces_)
    face->prepare(recording.vk, recording.cmd, gpu::colour_attachment);
  return {};
}

Result<void> FragmentIds::answer(const Recording& recording, const FragmentIdRequest& request,
                                 SceneImage& target) {
  const auto [x, y] = request.pixel.value_or(std::array<std::uint32_t, 2>{});
  const std::uint32_t count = shape_.faces * shape_.samples;
  if (x >= shape_.size[0] || y >= shape_.size[1] || offset_of_sample(count) > sizeof(KeptIds)) return {};
  order_all_writes(recording);
  for (std::uint32_t face = 0; face < shape_.faces; ++face) {
    if (request.pixel && shape_.samples == 1) {
      copy_texel(recording, *faces_[face], {x, y}, request.buffer, offset_of_sample(face));
    } else {
      KILN_CHECK(read_with_shader(recording, request, face));
    }
  }
  if (!request.pixel) return {};
  recording.vk.CmdUpdateBuffer(recording.cmd, request.buffer.buffer,
                               request.buffer.offset + offsetof(KeptIds, count), sizeof count, &count);
  for (const VkDeviceSize offset : {offsetof(KeptIds, texel_after), offsetof(KeptIds, texel_at_end)})
    copy_texel(recording, target.current(), {x, y}, request.buffer, offset);
  if (shape_.faces == 1) followed_ = {recording.frame, &target, target.is_upside_down(), request};
  return {};
}

void FragmentIds::note_write(const Recording& recording, SceneImage& image, bool is_also_read) {
  if (followed_.frame != recording.frame || followed_.image != &image) return;
  if (is_also_read) {
    followed_ = {};
    return;
  }
  auto [x, y] = *followed_.request.pixel;
  if (image.is_upside_down() != followed_.is_upside_down) y = shape_.size[1] - 1 - y;
  copy_texel(recording, image.current(), {x, y}, followed_.request.buffer, offsetof(KeptIds, texel_at_end));
}

void FragmentIds::forget(const Recording& recording) {
  for (std::shared_ptr<Surface>& face : std::exchange(faces_, {})) recording.retire(std::move(face));
}

Result<void> FragmentIds::read_with_shader(const Recording& recording, const FragmentIdRequest& request,
                                           std::uint32_t face) {
  const gpu::Vulkan& vk = recording.vk;
  KILN_TRY(VkPipeline pipeline, reader(vk, request.pixel.has_value()));
  KILN_TRY(VkDescriptorSet set, descriptors_.allocate(*set_layout_, gpu::count(id_reader_bindings)));
  KILN_TRY(VkSampler sampler, descriptors_.sampler({Filter::nearest}, false));
  gpu::write_image(vk, set, id_reader_bindings[0], {sampler, view(face), id_reading.layout});
  gpu::write_buffer(vk, set, id_reader_bindings[1], request.buffer);
  faces_[face]->prepare(vk, recording.cmd, id_reading);

  const auto [x, y] = request.pixel.value_or(std::array<std::uint32_t, 2>{});
  const std::array place{
      x, y,
      static_cast<std::uint32_t>(offset_of_sample(face * shape_.samples) / sizeof(KeptIds::samples[0]))};
  const auto groups = [&](std::uint32_t side) {
    return request.pixel ? 1 : (side + id_reader_group_side - 1) / id_reader_group_side;
  };
  vk.CmdBindPipeline(recording.cmd, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  vk.CmdBindDescriptorSets(recording.cmd, VK_PIPELINE_BIND_POINT_COMPUTE, *layout_, 0, 1, &set, 0, nullptr);
  vk.CmdPushConstants(recording.cmd, *layout_, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof place, place.data());
  vk.CmdDispatch(recording.cmd, groups(shape_.size[0]), groups(shape_.size[1]), 1);
  order_all_writes(recording);
  return {};
}

Result<VkPipeline> FragmentIds::reader(const gpu::Vulkan& vk, bool of_one_pixel) {
  gpu::Owned<VkPipeline>& pipeline = readers_[{of_one_pixel, shape_.samples}];
  if (*pipeline != VK_NULL_HANDLE) return *pipeline;
  if (*layout_ == VK_NULL_HANDLE) {
    KILN_TRY(set_layout_, gpu::create_set_layout(vk, id_reader_bindings));
    KILN_TRY(layout_, gpu::create_pipeline_layout(vk, {&*set_layout_, 1}, {&id_reader_constants, 1}));
  }
  const CompileOptions options{
      .target = target_,
      .defines = {{"SAMPLES", std::to_string(shape_.samples)}, {"ONE_PIXEL", of_one_pixel ? "1" : "0"}},
      .read_file = [](const std::filesystem::path&) { return std::string(id_reader_shader); }};
  KILN_TRY(const Shader shader, compile("read_ids.comp", options).shader);
  KILN_TRY(pipeline, gpu::create_compute_pipeline(vk, shader.words, *layout_));
  return *pipeline;
}

}  // namespace kiln::scene
