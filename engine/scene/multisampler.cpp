#include "engine/scene/multisampler.hpp"

#include "engine/gpu/graphics_state.hpp"
#include "engine/gpu/objects.hpp"

namespace kiln::scene {
namespace {

// Vulkan copies nothing to a multisampled image, so a draw does.
constexpr std::string_view fill_vertex_shader = R"(#version 450
void main() { gl_Position = vec4(vec2(gl_VertexIndex << 1 & 2, gl_VertexIndex & 2) * 2.0 - 1.0, 0, 1); }
)";
constexpr std::string_view fill_fragment_shader = R"(#version 450
layout(binding = 0) uniform SAMPLER image;
#ifdef TEXEL
layout(location = 0) out TEXEL texel;
void main() { texel = texelFetch(image, ivec2(gl_FragCoord), 0); }
#else
void main() { gl_FragDepth = texelFetch(image, ivec2(gl_FragCoord), 0).r; }
#endif
)";
constexpr VkDescriptorSetLayoutBinding fill_binding{0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1,
                                                    VK_SHADER_STAGE_FRAGMENT_BIT};

VkImageUsageFlags attachment_usage(const Format& format) {
  return format.is_depth() ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
                           : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
}

const gpu::Access& attachment_access(const Format& format) {
  return format.is_depth() ? resolved_depth : gpu::colour_attachment;
}

std::vector<Define> fill_defines(const Format& format) {
  if (format.is_depth()) return {{"SAMPLER", "sampler2D"}};
  std::string prefix;
  if (format.texel() != BaseType::floating) prefix = format.texel() == BaseType::signed_integer ? "i" : "u";
  return {{"SAMPLER", prefix + "sampler2D"}, {"TEXEL", prefix + "vec4"}};
}

}  // namespace

VkSampleCountFlags sample_counts(const gpu::Vulkan& vk, const Format& format) {
  VkImageFormatProperties most{};
  vk.GetPhysicalDeviceImageFormatProperties(vk.physical_device, to_vulkan(format), VK_IMAGE_TYPE_2D,
                                            VK_IMAGE_TILING_OPTIMAL, attachment_usage(format), 0, &most);
  const VkPhysicalDeviceLimits& limits = vk.properties.limits;
  return most.sampleCounts &
         (format.is_depth() ? limits.framebufferDepthSampleCounts : limits.framebufferColorSampleCounts);
}

Result<void> Multisampler::prepare(const Recording& recording, const std::string& name, SceneImage& image,
                                   std::uint32_t samples, bool loads) {
  const Format& format = *image.shape().format;
  Copy& copy = copies_[name][samples];
  if (!copy.surface) {
    const gpu::ImageDesc& plain = image.current().image.desc;
    KILN_TRY(gpu::Image made,
             gpu::create_image(recording.vk, {.format = plain.format,
                                              .extent = plain.extent,
                                              .usage = attachment_usage(format),
                                              .aspect = plain.aspect,
                                              .samples = static_cast<VkSampleCountFlagBits>(samples)}));
    copy.surface = std::make_shared<Surface>(Surface{std::move(made)});
  }
  if (loads && copy.resolved != std::pair(recording.frame, image.is_upside_down()))
    KILN_CHECK(fill(recording, image, *copy.surface));
  copy.surface->prepare(recording.vk, recording.cmd, attachment_access(format));
  return {};
}

void Multisampler::redirect(const std::string& name, const SceneImage& image, std::uint32_t samples,
                            VkRenderingAttachmentInfo& attachment) const {
  const Format& format = *image.shape().format;
  const bool can_average = !format.is_depth() && format.texel() == BaseType::floating;
  attachment.resolveMode = can_average ? VK_RESOLVE_MODE_AVERAGE_BIT : VK_RESOLVE_MODE_SAMPLE_ZERO_BIT;
  attachment.resolveImageLayout = attachment.imageLayout;
  attachment.resolveImageView =
      std::exchange(attachment.imageView, *copies_.at(name).at(samples).surface->image.view);
}

void Multisampler::note_write(const std::string& name, const SceneImage& image, std::uint32_t samples) {
  const auto found = copies_.find(name);
  if (found == copies_.end()) return;
  for (auto& [count, copy] : found->second) {
    copy.resolved.reset();
    if (count == samples) copy.resolved.emplace(image.written(), image.is_upside_down());
  }
}

void Multisampler::forget(const Recording& recording) {
  for (auto& [name, by_count] : std::exchange(copies_, {})) {
    for (auto& [count, copy] : by_count) recording.retire(std::move(copy.surface));
  }
}

Result<void> Multisampler::fill(const Recording& recording, SceneImage& image, Surface& copy) {
  const gpu::Vulkan& vk = recording.vk;
  const Format& format = *image.shape().format;
  KILN_TRY(VkPipeline pipeline, fill_pipeline(vk, format, copy.image.desc.samples));
  KILN_TRY(VkDescriptorSet set, descriptors_.allocate(*set_layout_, 1));
  KILN_TRY(VkSampler sampler, descriptors_.sampler({Filter::nearest}, false));
  gpu::write_image(vk, set, fill_binding,
                   {sampler, image.current().first_level(), gpu::fragment_sampling.layout});
  image.current().prepare(vk, recording.cmd, gpu::fragment_sampling);
  copy.prepare(vk, recording.cmd, attachment_access(format));

  VkRenderingAttachmentInfo attachment = gpu::attachment(*copy.image.view, VK_ATTACHMENT_LOAD_OP_DONT_CARE);
  attachment.imageLayout = attachment_access(format).layout;
  gpu::begin_rendering(vk, recording.cmd, {copy.image.desc.extent.width, copy.image.desc.extent.height},
                       {&attachment, format.is_depth() ? 0U : 1U}, format.is_depth() ? &attachment : nullptr);
  vk.CmdBindPipeline(recording.cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
  vk.CmdBindDescriptorSets(recording.cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, *layout_, 0, 1, &set, 0, nullptr);
  vk.CmdDraw(recording.cmd, 3, 1, 0, 0);
  vk.CmdEndRendering(recording.cmd);
  return {};
}

Result<VkPipeline> Multisampler::fill_pipeline(const gpu::Vulkan& vk, const Format& format,
                                               VkSampleCountFlagBits samples) {
  gpu::Owned<VkPipeline>& pipeline = pipelines_[{&format, samples}];
  if (*pipeline != VK_NULL_HANDLE) return *pipeline;
  if (*layout_ == VK_NULL_HANDLE) {
    KILN_TRY(set_layout_, gpu::create_set_layout(vk, {&fill_binding, 1}));
    KILN_TRY(layout_, gpu::create_pipeline_layout(vk, {&*set_layout_, 1}, {}));
  }
  const auto module_of = [&](const std::filesystem::path& file, std::string_view text) {
    const auto read = [&](const std::filesystem::path&) { return std::string(text); };
    return compile(file, {.target = target_, .defines = fill_defines(format), .read_file = read})
        .shader.and_then([&](const Shader& shader) { return gpu::create_shader_module(vk, shader.words); });
  };
  KILN_TRY(const auto vertex, module_of("fill.vert", fill_vertex_shader));
  KILN_TRY(const auto fragment, module_of("fill.frag", fill_fragment_shader));
  const auto stage = [](VkShaderStageFlagBits kind, VkShaderModule module) {
    return VkPipelineShaderStageCreateInfo{.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                           .stage = kind,
                                           .module = module,
                                           .pName = "main"};
  };
  const std::array stages{stage(VK_SHADER_STAGE_VERTEX_BIT, *vertex),
                          stage(VK_SHADER_STAGE_FRAGMENT_BIT, *fragment)};

  const VkFormat vulkan_format = to_vulkan(format);
  gpu::GraphicsState state({&vulkan_format, format.is_depth() ? 0U : 1U},
                           format.is_depth() ? vulkan_format : VK_FORMAT_UNDEFINED);
  state.multisample.rasterizationSamples = samples;
  state.depth.depthCompareOp = VK_COMPARE_OP_ALWAYS;
  KILN_TRY(VkPipeline made, gpu::create_pipeline(vk, state.create_info(stages, *layout_)));
  pipeline = {vk.device, made, vk.DestroyPipeline};
  return made;
}

}  // namespace kiln::scene
