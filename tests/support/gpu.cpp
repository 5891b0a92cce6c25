#include "tests/support/gpu.hpp"

#include <algorithm>

#include <volk.h>

#include "engine/gpu/commands.hpp"
#include "engine/gpu/graphics_state.hpp"
#include "tests/support/device.hpp"
#include "tests/support/modules.hpp"
#include "tests/support/results.hpp"

namespace kiln::test {
namespace {

using gpu::count;

constexpr VkFormat texel_format = VK_FORMAT_R32G32B32A32_SFLOAT;
constexpr gpu::Access any_use{VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                              VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT,
                              VK_IMAGE_LAYOUT_GENERAL};
constexpr std::uint32_t push_size = 128;

/// The interface is filled in by `covering_triangle`.
constexpr const char* triangle_body = R"(
  OpDecorate %index BuiltIn VertexIndex
  OpDecorate %position BuiltIn Position
  OpDecorate %uv Location 0
  %void = OpTypeVoid
  %fn = OpTypeFunction %void
  %int = OpTypeInt 32 1
  %float = OpTypeFloat 32
  %vec2 = OpTypeVector %float 2
  %vec4 = OpTypeVector %float 4
  %in_int = OpTypePointer Input %int
  %out_vec2 = OpTypePointer Output %vec2
  %out_vec4 = OpTypePointer Output %vec4
  %i2 = OpConstant %int 2
  %f0 = OpConstant %float 0
  %f1 = OpConstant %float 1
  %f2 = OpConstant %float 2
  %ones = OpConstantComposite %vec2 %f1 %f1
  %index = OpVariable %in_int Input
  %position = OpVariable %out_vec4 Output
  %uv = OpVariable %out_vec2 Output
  %main = OpFunction %void None %fn
  %entry = OpLabel
  %i = OpLoad %int %index
  %twice = OpIMul %int %i %i2
  %xi = OpBitwiseAnd %int %twice %i2
  %yi = OpBitwiseAnd %int %i %i2
  %x = OpConvertSToF %float %xi
  %y = OpConvertSToF %float %yi
  %corner = OpCompositeConstruct %vec2 %x %y
  %scaled = OpVectorTimesScalar %vec2 %corner %f2
  %clip = OpFSub %vec2 %scaled %ones
  %full = OpCompositeConstruct %vec4 %clip %f0 %f1
  OpStore %position %full
)";

/// The layer warns of an output that nothing reads, so `uv` is written only on request.
std::vector<std::uint32_t> covering_triangle(bool with_uv) {
  return assemble(std::string("OpCapability Shader\nOpMemoryModel Logical GLSL450\n") +
                      "OpEntryPoint Vertex %main \"main\" %index %position" + (with_uv ? " %uv" : "") +
                      triangle_body + (with_uv ? "OpStore %uv %corner\n" : "") + "OpReturn\nOpFunctionEnd\n",
                  {1, 0});
}

/// Whether an Input variable has a Location.
bool has_located_input(std::span<const std::uint32_t> words) {
  constexpr std::uint32_t op_decorate = 71, op_variable = 59, location = 30, input = 1;
  std::vector<std::uint32_t> located;
  for (std::size_t at = 5; at < words.size(); at += words[at] >> 16) {
    const std::uint32_t op = words[at] & 0xffff;
    if (op == op_decorate && words[at + 2] == location) located.push_back(words[at + 1]);
    if (op == op_variable && words[at + 3] == input && std::ranges::count(located, words[at + 2]) != 0)
      return true;
  }
  return false;
}

VkDescriptorType vulkan_type(DescriptorType type) { return static_cast<VkDescriptorType>(type); }

bool is_image(DescriptorType type) {
  return type == DescriptorType::combined_image_sampler || type == DescriptorType::sampled_image ||
         type == DescriptorType::storage_image;
}

gpu::ImageDesc describe_image(const Resource& resource) {
  const bool volume = resource.view == View::d3;
  const bool depth = resource.texel == Texel::depth32f;
  constexpr VkImageUsageFlags usage =
      VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_SAMPLED_BIT;
  return {.format = depth                            ? VK_FORMAT_D32_SFLOAT
                    : resource.texel == Texel::r32ui ? VK_FORMAT_R32_UINT
                                                     : texel_format,
          .extent = {resource.width, resource.height, volume ? resource.layers : 1},
          .usage = depth ? usage : usage | VK_IMAGE_USAGE_STORAGE_BIT,
          .view = static_cast<VkImageViewType>(resource.view),
          .aspect = depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT,
          .layers = volume ? 1 : resource.layers};
}

/// Everything that one launch needs but its pipeline.
class Bench {
 public:
  explicit Bench(const Launch& launch) : launch_(launch), push_(launch.push_constants) {
    push_.resize(push_size);
    for (const Resource& resource : launch.resources) create(resource);
    create_layout();
    write_descriptors();
    for (const auto& [id, value] : launch.specialization) {
      entries_.push_back({id, count(values_) * 4, 4});
      values_.push_back(value);
    }
    specialization_ = {count(entries_), entries_.data(), values_.size() * 4, values_.data()};
  }

  VkPipelineLayout layout() const { return *layout_; }

  VkPipelineShaderStageCreateInfo stage(VkShaderStageFlagBits stage, std::span<const std::uint32_t> words) {
    const auto valid = is_valid(words, {.scalar_block_layout = true});
    if (!valid) throw std::runtime_error(valid.message());
    modules_.push_back(must(vk_.create(vkCreateShaderModule, vkDestroyShaderModule,
                                       {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                        .codeSize = words.size_bytes(),
                                        .pCode = words.data()})));
    return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = stage,
            .module = *modules_.back(),
            .pName = stage == VK_SHADER_STAGE_VERTEX_BIT ? "main" : launch_.entry_point.c_str(),
            .pSpecializationInfo = &specialization_};
  }

  std::vector<Bytes> run(VkPipelineBindPoint point, VkPipeline handle,
                         const std::function<void(VkCommandBuffer)>& work) {
    const gpu::Owned<VkPipeline> pipeline(vk_.device, handle, vkDestroyPipeline);
    submit_and_wait([&](VkCommandBuffer cmd) {
      for (const Held& held : held_) {
        if (*held.image.handle == VK_NULL_HANDLE) continue;
        gpu::image_barrier(vk_, cmd, *held.image.handle, {}, gpu::transfer_write, held.image.desc.aspect);
        gpu::copy_to_image(vk_, cmd, held.buffer, held.image);
        gpu::image_barrier(vk_, cmd, *held.image.handle, gpu::transfer_write, any_use,
                           held.image.desc.aspect);
      }
      vkCmdBindPipeline(cmd, point, handle);
      vkCmdBindDescriptorSets(cmd, point, *layout_, 0, 1, &set_, 0, nullptr);
      vkCmdPushConstants(cmd, *layout_, VK_SHADER_STAGE_ALL, 0, push_size, push_.data());
      work(cmd);
      // Each image is read back into the buffer that it was filled from.
      gpu::memory_barrier(vk_, cmd, gpu::transfer_read, gpu::transfer_write);
      for (const Held& held : held_) {
        if (*held.image.handle == VK_NULL_HANDLE) continue;
        gpu::image_barrier(vk_, cmd, *held.image.handle, any_use, gpu::transfer_read, held.image.desc.aspect);
        gpu::copy_to_buffer(vk_, cmd, held.image, held.buffer);
      }
    });
    std::vector<Bytes> results;
    results.reserve(held_.size());
    for (const Held& held : held_) results.emplace_back(held.buffer.bytes.begin(), held.buffer.bytes.end());
    return results;
  }

 private:
  struct Held {
    gpu::Buffer buffer;
    gpu::Image image;
    gpu::Owned<VkSampler> sampler;
  };

  void create(const Resource& resource) {
    Held& held = held_.emplace_back();
    if (resource.type == DescriptorType::sampler) return;
    held.buffer =
        must(gpu::create_buffer(vk_, resource.bytes.size(),
                                VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                    VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                    VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT,
                                gpu::Memory::readback));
    std::ranges::copy(resource.bytes, held.buffer.bytes.begin());
    if (is_image(resource.type)) {
      held.image = must(gpu::create_image(vk_, describe_image(resource)));
    } else if (launch_.push_addresses) {
      const VkBufferDeviceAddressInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                           .buffer = *held.buffer.handle};
      const VkDeviceAddress address = vkGetBufferDeviceAddress(vk_.device, &info);
      std::memcpy(&push_.at(addresses_++ * sizeof address), &address, sizeof address);
    }
  }

  void create_layout() {
    std::vector<VkDescriptorSetLayoutBinding> bindings;
    std::vector<VkDescriptorPoolSize> sizes{{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1}};
    for (const Resource& resource : launch_.resources) {
      const auto same = std::ranges::find(bindings, resource.binding, &VkDescriptorSetLayoutBinding::binding);
      if (same != bindings.end()) {
        ++same->descriptorCount;
      } else {
        bindings.push_back({resource.binding, vulkan_type(resource.type), 1, VK_SHADER_STAGE_ALL});
      }
      sizes.push_back({vulkan_type(resource.type), 1});
    }
    set_layout_ = must(vk_.create(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                                  {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                   .bindingCount = count(bindings),
                                   .pBindings = bindings.data()}));
    const VkPushConstantRange range{VK_SHADER_STAGE_ALL, 0, push_size};
    layout_ = must(vk_.create(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                              {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                               .setLayoutCount = 1,
                               .pSetLayouts = &*set_layout_,
                               .pushConstantRangeCount = 1,
                               .pPushConstantRanges = &range}));
    pool_ = must(vk_.create(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                            {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                             .maxSets = 1,
                             .poolSizeCount = count(sizes),
                             .pPoolSizes = sizes.data()}));
    const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                           .descriptorPool = *pool_,
                                           .descriptorSetCount = 1,
                                           .pSetLayouts = &*set_layout_};
    must(gpu::check(vkAllocateDescriptorSets(vk_.device, &info, &set_), "allocate a descriptor set"));
  }

  void write_descriptors() {
    std::map<std::uint32_t, std::uint32_t> elements;
    for (std::size_t i = 0; i < held_.size(); ++i) {
      const Resource& resource = launch_.resources[i];
      held_[i].sampler = must(vk_.create(vkCreateSampler, vkDestroySampler,
                                         {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                          .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                          .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                          .addressModeW = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                          .compareEnable = resource.texel == Texel::depth32f,
                                          .compareOp = VK_COMPARE_OP_LESS}));
      const VkDescriptorImageInfo image{*held_[i].sampler, *held_[i].image.view, any_use.layout};
      const VkDescriptorBufferInfo buffer{*held_[i].buffer.handle, 0, VK_WHOLE_SIZE};
      const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                       .dstSet = set_,
                                       .dstBinding = resource.binding,
                                       .dstArrayElement = elements[resource.binding]++,
                                       .descriptorCount = 1,
                                       .descriptorType = vulkan_type(resource.type),
                                       .pImageInfo = &image,
                                       .pBufferInfo = &buffer};
      vkUpdateDescriptorSets(vk_.device, 1, &write, 0, nullptr);
    }
  }

  const gpu::Vulkan& vk_ = device().vk();
  const Launch& launch_;
  Bytes push_;
  std::size_t addresses_ = 0;
  std::vector<Held> held_;
  std::vector<gpu::Owned<VkShaderModule>> modules_;
  gpu::Owned<VkDescriptorSetLayout> set_layout_;
  gpu::Owned<VkPipelineLayout> layout_;
  gpu::Owned<VkDescriptorPool> pool_;
  VkDescriptorSet set_ = VK_NULL_HANDLE;
  std::vector<VkSpecializationMapEntry> entries_;
  std::vector<std::uint32_t> values_;
  VkSpecializationInfo specialization_{};
};

VkPipeline create_graphics(Bench& bench, std::span<const std::uint32_t> words) {
  const std::array stages{
      bench.stage(VK_SHADER_STAGE_FRAGMENT_BIT, words),
      bench.stage(VK_SHADER_STAGE_VERTEX_BIT, covering_triangle(has_located_input(words)))};
  const gpu::GraphicsState state({&texel_format, 1}, VK_FORMAT_UNDEFINED);
  VkGraphicsPipelineCreateInfo info = state.create_info(stages, bench.layout());
  VkPipeline pipeline = VK_NULL_HANDLE;
  must(gpu::check(
      vkCreateGraphicsPipelines(device().vk().device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
      "create a pipeline"));
  return pipeline;
}

}  // namespace

const Target& device_target() { return device().target(); }

std::vector<Bytes> run_compute(std::span<const std::uint32_t> words, const Launch& launch) {
  Bench bench(launch);
  const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                         .stage = bench.stage(VK_SHADER_STAGE_COMPUTE_BIT, words),
                                         .layout = bench.layout()};
  VkPipeline pipeline = VK_NULL_HANDLE;
  must(
      gpu::check(vkCreateComputePipelines(device().vk().device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
                 "create a pipeline"));
  return bench.run(VK_PIPELINE_BIND_POINT_COMPUTE, pipeline, [&](VkCommandBuffer cmd) {
    vkCmdDispatch(cmd, launch.size[0], launch.size[1], launch.size[2]);
  });
}

std::vector<float> run_fragment(std::span<const std::uint32_t> words, const Launch& launch) {
  const gpu::Vulkan& vk = device().vk();
  const VkExtent2D size{launch.size[0], launch.size[1]};
  const gpu::Image picture = must(gpu::create_image(
      vk, {.format = texel_format,
           .extent = {size.width, size.height, 1},
           .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT}));
  const gpu::Buffer texels =
      must(gpu::create_buffer(vk, sizeof(float) * 4 * size.width * size.height,
                              VK_BUFFER_USAGE_TRANSFER_DST_BIT, gpu::Memory::readback));
  Bench bench(launch);
  bench.run(VK_PIPELINE_BIND_POINT_GRAPHICS, create_graphics(bench, words), [&](VkCommandBuffer cmd) {
    gpu::image_barrier(vk, cmd, *picture.handle, {}, gpu::colour_attachment);
    gpu::begin_rendering(vk, cmd, size,
                         std::array{gpu::attachment(*picture.view, VK_ATTACHMENT_LOAD_OP_CLEAR)});
    vkCmdDraw(cmd, 3, 1, 0, 0);
    vkCmdEndRendering(cmd);
    gpu::image_barrier(vk, cmd, *picture.handle, gpu::colour_attachment, gpu::transfer_read);
    gpu::copy_to_buffer(vk, cmd, picture, texels);
  });
  return from_bytes<float>({texels.bytes.begin(), texels.bytes.end()});
}

}  // namespace kiln::test
