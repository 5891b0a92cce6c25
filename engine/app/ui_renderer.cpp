#include "engine/app/ui_renderer.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstring>

#include <imgui.h>

#include "engine/app/frames.hpp"
#include "engine/app/ui_shaders.hpp"
#include "engine/gpu/commands.hpp"
#include "engine/gpu/objects.hpp"
#include "engine/scene/assets.hpp"

namespace kiln::app {
namespace {

RuntimeDesc fixed_shaders_on(const Device& device) {
  RuntimeDesc desc = device.runtime_desc();
  desc.watch_files = false;
  desc.instant_numbers = false;
  return desc;
}

Result<VkPipeline> create_blending(const gpu::Vulkan& vk, GraphicsRequest request) {
  const VkVertexInputBindingDescription binding{.stride = sizeof(ImDrawVert)};
  const VkVertexInputAttributeDescription attributes[] = {
      {0, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(ImDrawVert, pos)},
      {1, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(ImDrawVert, uv)},
      {2, 0, VK_FORMAT_R8G8B8A8_UNORM, offsetof(ImDrawVert, col)}};
  const VkPipelineVertexInputStateCreateInfo vertices{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      .vertexBindingDescriptionCount = 1,
      .pVertexBindingDescriptions = &binding,
      .vertexAttributeDescriptionCount = gpu::count(attributes),
      .pVertexAttributeDescriptions = attributes};
  VkPipelineColorBlendStateCreateInfo blend = *request.info.pColorBlendState;
  const VkPipelineColorBlendAttachmentState over{.blendEnable = VK_TRUE,
                                                 .srcColorBlendFactor = VK_BLEND_FACTOR_SRC_ALPHA,
                                                 .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
                                                 .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
                                                 .colorWriteMask = blend.pAttachments->colorWriteMask};
  blend.pAttachments = &over;
  request.info.pVertexInputState = &vertices;
  request.info.pColorBlendState = &blend;
  return gpu::create_pipeline(vk, request.info, request.cache);
}

VkRect2D scissor_of(const std::array<float, 4>& clip, ImVec2 scale, VkExtent2D size) {
  const auto pixel = [](float at, std::uint32_t end) {
    return static_cast<std::int32_t>(std::clamp(at, 0.0F, static_cast<float>(end)));
  };
  const VkOffset2D low{pixel(clip[0] * scale.x, size.width), pixel(clip[1] * scale.y, size.height)};
  const VkOffset2D high{pixel(clip[2] * scale.x, size.width), pixel(clip[3] * scale.y, size.height)};
  return {low,
          {static_cast<std::uint32_t>(std::max(high.x - low.x, 0)),
           static_cast<std::uint32_t>(std::max(high.y - low.y, 0))}};
}

}  // namespace

UiRenderer::UiRenderer(const Device& device, std::uint32_t frames_in_flight)
    : vk_(device.vk()), runtime_(fixed_shaders_on(device)), geometry_(frames_in_flight) {}

Result<std::unique_ptr<UiRenderer>> UiRenderer::create(const Device& device, VkFormat format,
                                                       std::uint32_t frames_in_flight) {
  ImGui::GetIO().BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
  std::unique_ptr<UiRenderer> renderer(new UiRenderer(device, frames_in_flight));
  renderer->format_ = format;
  KILN_TRY(renderer->textured_,
           renderer->create_pipeline(format, ui_fragment_shader(renderer->runtime_.target())));
  KILN_CHECK(renderer->upload_font(device));
  ImGui::GetIO().Fonts->SetTexID(texture_id(*renderer->font_.view));
  return renderer;
}

Result<Pipeline> UiRenderer::create_pipeline(VkFormat format, Result<Shader> fragment) {
  if (!fragment) return errors_of(fragment);
  KILN_TRY(Shader vertex, ui_vertex_shader(runtime_.target()));
  const Pipeline pipeline = runtime_.graphics(
      {.stages = {std::move(vertex), std::move(*fragment)},
       .colour_formats = {format},
       .create = [&vk = vk_](GraphicsRequest request) { return create_blending(vk, std::move(request)); }});
  runtime_.wait();
  const PipelineStatus& status = runtime_.status(pipeline);
  if (status.shaders.empty()) return tl::unexpected(status.diagnostics);
  return pipeline;
}

ImTextureID UiRenderer::show(const RawTexels& texels) {
  texels_ = texels;
  return reinterpret_cast<ImTextureID>(&texels_);
}

Result<void> UiRenderer::upload_font(const Device& device) {
  KILN_TRY(const auto frames, Frames::create(device, 1));
  KILN_TRY(const gpu::Frame frame, frames->begin());
  KILN_CHECK(upload(frame, ui::font_picture(), font_));
  KILN_CHECK(frames->submit());
  return frames->finish();
}

Result<void> UiRenderer::upload(const gpu::Frame& frame, const Picture& picture, gpu::Image& texture) {
  KILN_TRY(gpu::Image image,
           gpu::create_image(vk_, {.extent = {picture.width, picture.height, 1},
                                   .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_SAMPLED_BIT}));
  KILN_TRY(gpu::Buffer staging,
           scene::upload(vk_, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, {std::as_bytes(std::span(picture.pixels))}));
  gpu::image_barrier(vk_, frame.cmd, *image.handle, {}, gpu::transfer_write);
  gpu::copy_to_image(vk_, frame.cmd, staging, image);
  gpu::image_barrier(vk_, frame.cmd, *image.handle, gpu::transfer_write, gpu::fragment_sampling);
  retired_.keep(std::make_shared<gpu::Buffer>(std::move(staging)), frame.number);
  retired_.keep(std::make_shared<gpu::Image>(std::exchange(texture, std::move(image))), frame.number);
  return {};
}

Result<void> UiRenderer::bind_texture(VkCommandBuffer cmd, ImTextureID texture,
                                      const std::array<float, 2>& scale) {
  const bool is_raw = texture == reinterpret_cast<ImTextureID>(&texels_);
  if (is_raw && raw_ == Pipeline{}) {
    KILN_TRY(raw_, create_pipeline(format_, ui_texels_shader(runtime_.target())));
  }
  const PipelineStatus& status = runtime_.status(is_raw ? raw_ : textured_);
  KILN_TRY(VkDescriptorSet set, descriptors_.allocate(status.set_layouts[0], 2));
  if (is_raw) {
    KILN_TRY(const VkDescriptorBufferInfo look,
             descriptors_.upload(std::as_bytes(std::span(&texels_.look, 1))));
    gpu::write_buffer(vk_, set, {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER}, {texels_.buffer, 0, VK_WHOLE_SIZE});
    gpu::write_buffer(vk_, set, {1, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER}, look);
  } else {
    KILN_TRY(VkSampler sampler, descriptors_.sampler({}, false));
    gpu::write_image(vk_, set, {0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER},
                     {sampler, reinterpret_cast<VkImageView>(texture), gpu::fragment_sampling.layout});
  }
  runtime_.bind(cmd, is_raw ? raw_ : textured_);
  vk_.CmdBindDescriptorSets(cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, status.layout, 0, 1, &set, 0, nullptr);
  vk_.CmdPushConstants(cmd, status.layout, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof scale, scale.data());
  return {};
}

Result<void> UiRenderer::upload_geometry(const gpu::Frame& frame, const ui::Drawing& drawing) {
  const std::span vertices = std::as_bytes(std::span(drawing.vertices));
  const std::span indices = std::as_bytes(std::span(drawing.indices));
  const VkDeviceSize indices_at = vertices.size();
  const VkDeviceSize size = indices_at + indices.size();
  gpu::Buffer& buffer = geometry_[static_cast<std::size_t>(frame.number) % geometry_.size()];
  if (buffer.size < size) {
    KILN_TRY(buffer, gpu::create_buffer(vk_, std::bit_ceil(size),
                                        VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT,
                                        gpu::Memory::upload));
  }
  std::memcpy(buffer.bytes.data(), vertices.data(), vertices.size());
  std::memcpy(buffer.bytes.data() + indices_at, indices.data(), indices.size());
  const VkDeviceSize vertices_at = 0;
  vk_.CmdBindVertexBuffers(frame.cmd, 0, 1, &*buffer.handle, &vertices_at);
  vk_.CmdBindIndexBuffer(frame.cmd, *buffer.handle, indices_at,
                         sizeof(ImDrawIdx) == 2 ? VK_INDEX_TYPE_UINT16 : VK_INDEX_TYPE_UINT32);
  return {};
}

Result<void> UiRenderer::draw(const gpu::Frame& frame, const ui::Drawing& drawing, VkImageView target,
                              VkExtent2D size) {
  retired_.release(frame.completed);
  if (drawing.batches.empty()) return {};
  runtime_.begin_frame(frame.cmd, frame.number, frame.completed);
  descriptors_.begin_frame(frame);
  KILN_CHECK(upload_geometry(frame, drawing));

  gpu::begin_rendering(vk_, frame.cmd, size, std::array{gpu::attachment(target, VK_ATTACHMENT_LOAD_OP_LOAD)});
  const ImVec2 pixels_to_a_unit = ImGui::GetIO().DisplayFramebufferScale;
  const std::array scale{2 * pixels_to_a_unit.x / static_cast<float>(size.width),
                         2 * pixels_to_a_unit.y / static_cast<float>(size.height)};

  ImTextureID bound{};
  for (const ui::Drawing::Batch& batch : drawing.batches) {
    if (std::exchange(bound, batch.texture) != batch.texture)
      KILN_CHECK(bind_texture(frame.cmd, bound, scale));
    const VkRect2D scissor = scissor_of(batch.clip, pixels_to_a_unit, size);
    vk_.CmdSetScissor(frame.cmd, 0, 1, &scissor);
    vk_.CmdDrawIndexed(frame.cmd, batch.index_count, 1, batch.first_index,
                       static_cast<std::int32_t>(batch.first_vertex), 0);
  }
  vk_.CmdEndRendering(frame.cmd);
  return {};
}

}  // namespace kiln::app
