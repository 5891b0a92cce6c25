#include "tests/engine/layer/plain_vulkan.hpp"

#include <algorithm>
#include <cstring>

namespace kiln::attach_test {
namespace {

constexpr VkImageSubresourceRange whole_picture{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
constexpr VkImageLayout attachment_layout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
constexpr VkClearValue black{};

VkBool32 pass_message_on(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                         VkDebugUtilsMessageTypeFlagsEXT /*type*/,
                         const VkDebugUtilsMessengerCallbackDataEXT* data, void* listener) {
  reinterpret_cast<void (*)(const char*)>(listener)(data->pMessage);
  return VK_FALSE;
}

void change_layout(VkCommandBuffer cmd, VkImage picture, VkImageLayout from, VkImageLayout to) {
  const VkImageMemoryBarrier change{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                    .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                    .oldLayout = from,
                                    .newLayout = to,
                                    .image = picture,
                                    .subresourceRange = whole_picture};
  vkCmdPipelineBarrier(cmd, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
                       nullptr, 0, nullptr, 1, &change);
}

VkDescriptorSetLayout create_set_layout(VkDevice device) {
  const VkDescriptorSetLayoutBinding binding{0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_ALL,
                                             garbage<VkSampler>()};
  const VkDescriptorSetLayoutCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 1, .pBindings = &binding};
  VkDescriptorSetLayout layout = VK_NULL_HANDLE;
  check(vkCreateDescriptorSetLayout(device, &info, nullptr, &layout));
  return layout;
}

VkPipelineLayout create_layout(VkDevice device, VkDescriptorSetLayout set) {
  const VkPipelineLayoutCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1, .pSetLayouts = &set};
  VkPipelineLayout layout = VK_NULL_HANDLE;
  check(vkCreatePipelineLayout(device, &info, nullptr, &layout));
  return layout;
}

VkRenderPass create_render_pass(VkDevice device) {
  const VkAttachmentDescription attachment{.format = Gpu::format,
                                           .samples = VK_SAMPLE_COUNT_1_BIT,
                                           .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                           .initialLayout = attachment_layout,
                                           .finalLayout = attachment_layout};
  const VkAttachmentReference colour{0, attachment_layout};
  const VkSubpassDescription subpass{.colorAttachmentCount = 1, .pColorAttachments = &colour};
  const VkRenderPassCreateInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                    .attachmentCount = 1,
                                    .pAttachments = &attachment,
                                    .subpassCount = 1,
                                    .pSubpasses = &subpass};
  VkRenderPass pass = VK_NULL_HANDLE;
  check(vkCreateRenderPass(device, &info, nullptr, &pass));
  return pass;
}

}  // namespace

Instance::Instance(std::vector<const char*> layers, std::uint32_t api_version,
                   void (*on_message)(const char*)) {
  check(volkInitialize());
  const bool validates = std::ranges::count(layers, std::string_view(validation_layer)) != 0;
  const char* const extensions[] = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME,
                                    VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
  const auto synchronization = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
  const VkValidationFeaturesEXT validation{.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                           .enabledValidationFeatureCount = 1,
                                           .pEnabledValidationFeatures = &synchronization};
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = api_version};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pNext = validates ? &validation : nullptr,
                                  .pApplicationInfo = &application,
                                  .enabledLayerCount = count(layers),
                                  .ppEnabledLayerNames = layers.data(),
                                  .enabledExtensionCount = validates ? count(extensions) : 0,
                                  .ppEnabledExtensionNames = extensions};
  check(vkCreateInstance(&info, nullptr, &handle));
  volkLoadInstance(handle);
  if (validates) {
    const VkDebugUtilsMessengerCreateInfoEXT messenger{
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType =
            VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        .pfnUserCallback = pass_message_on,
        .pUserData = reinterpret_cast<void*>(on_message)};
    check(vkCreateDebugUtilsMessengerEXT(handle, &messenger, nullptr, &messenger_));
  }
  std::uint32_t one = 1;
  vkEnumeratePhysicalDevices(handle, &one, &physical_device);
  if (physical_device == VK_NULL_HANDLE) throw std::runtime_error("there is no Vulkan device");
}

Instance::~Instance() {
  if (messenger_ != VK_NULL_HANDLE) vkDestroyDebugUtilsMessengerEXT(handle, messenger_, nullptr);
  vkDestroyInstance(handle, nullptr);
}

bool Instance::offers(std::span<const char* const> extensions) const {
  std::uint32_t length = 0;
  check(vkEnumerateDeviceExtensionProperties(physical_device, nullptr, &length, nullptr));
  std::vector<VkExtensionProperties> offered(length);
  check(vkEnumerateDeviceExtensionProperties(physical_device, nullptr, &length, offered.data()));
  return std::ranges::all_of(extensions, [&](std::string_view name) {
    return std::ranges::any_of(offered, [&](const auto& one) { return name == one.extensionName; });
  });
}

Gpu::Gpu(const Instance& instance, std::span<const char* const> extensions, const void* features)
    : physical_device(instance.physical_device) {
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue_info{
      .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = features,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue_info,
                                .enabledExtensionCount = count(extensions),
                                .ppEnabledExtensionNames = extensions.data()};
  check(vkCreateDevice(physical_device, &info, nullptr, &device));
  vkGetDeviceQueue(device, 0, 0, &queue);
  fence_ = make(vkCreateFence, vkDestroyFence, {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO});

  result = make_buffer(sizeof(float), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT);
  result_layout = own(vkDestroyDescriptorSetLayout, create_set_layout(device));
  layout = own(vkDestroyPipelineLayout, create_layout(device, result_layout));
  const VkDescriptorPoolSize descriptors{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1};
  const VkDescriptorSetAllocateInfo set{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
      .descriptorPool = make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                             {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                              .maxSets = 1,
                              .poolSizeCount = 1,
                              .pPoolSizes = &descriptors}),
      .descriptorSetCount = 1,
      .pSetLayouts = &result_layout};
  check(vkAllocateDescriptorSets(device, &set, &result_set));
  const VkDescriptorBufferInfo buffer{result.handle, 0, VK_WHOLE_SIZE};
  const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   .dstSet = result_set,
                                   .descriptorCount = 1,
                                   .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                   .pBufferInfo = &buffer};
  vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
  create_picture();
}

Gpu::~Gpu() {
  for (; !cleanups_.empty(); cleanups_.pop_back()) cleanups_.back()();
  vkDestroyDevice(device, nullptr);
}

void Gpu::create_picture() {
  picture_ = make(vkCreateImage, vkDestroyImage,
                  {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                   .imageType = VK_IMAGE_TYPE_2D,
                   .format = format,
                   .extent = {1, 1, 1},
                   .mipLevels = 1,
                   .arrayLayers = 1,
                   .samples = VK_SAMPLE_COUNT_1_BIT,
                   .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT});
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(device, picture_, &needs);
  check(vkBindImageMemory(device, picture_, allocate(needs, false), 0));
  view_ = make(vkCreateImageView, vkDestroyImageView,
               {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                .image = picture_,
                .viewType = VK_IMAGE_VIEW_TYPE_2D,
                .format = format,
                .subresourceRange = whole_picture});
  render_pass = own(vkDestroyRenderPass, create_render_pass(device));
  framebuffer_ = make(vkCreateFramebuffer, vkDestroyFramebuffer,
                      {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                       .renderPass = render_pass,
                       .attachmentCount = 1,
                       .pAttachments = &view_,
                       .width = 1,
                       .height = 1,
                       .layers = 1});
}

VkDeviceMemory Gpu::allocate(const VkMemoryRequirements& needs, bool is_addressed) {
  const VkMemoryAllocateFlagsInfo addressed{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                            .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  VkPhysicalDeviceMemoryProperties offered;
  vkGetPhysicalDeviceMemoryProperties(physical_device, &offered);
  const auto is_mapped = [&](std::uint32_t type) {
    return (offered.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT) != 0;
  };
  std::uint32_t best = UINT32_MAX;
  for (std::uint32_t type = 0; type < offered.memoryTypeCount; ++type) {
    if ((needs.memoryTypeBits >> type & 1) != 0 &&
        (best == UINT32_MAX || (is_mapped(type) && !is_mapped(best))))
      best = type;
  }
  return make(vkAllocateMemory, vkFreeMemory,
              {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
               .pNext = is_addressed ? &addressed : nullptr,
               .allocationSize = needs.size,
               .memoryTypeIndex = best});
}

Buffer Gpu::make_buffer(VkDeviceSize size, VkBufferUsageFlags usage) {
  Buffer buffer{make(vkCreateBuffer, vkDestroyBuffer,
                     {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage})};
  const bool is_addressed = (usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT) != 0;
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device, buffer.handle, &needs);
  VkDeviceMemory memory = allocate(needs, is_addressed);
  check(vkBindBufferMemory(device, buffer.handle, memory, 0));
  check(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, reinterpret_cast<void**>(&buffer.bytes)));
  const VkBufferDeviceAddressInfo which{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                        .buffer = buffer.handle};
  if (is_addressed) buffer.address = vkGetBufferDeviceAddress(device, &which);
  return buffer;
}

VkCommandBuffer Gpu::make_command_buffer(VkCommandBufferLevel level) {
  const VkCommandBufferAllocateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
      .commandPool = make(vkCreateCommandPool, vkDestroyCommandPool,
                          {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                           .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT}),
      .level = level,
      .commandBufferCount = 1};
  VkCommandBuffer cmd = VK_NULL_HANDLE;
  check(vkAllocateCommandBuffers(device, &info, &cmd));
  return cmd;
}

void Gpu::bind_result(VkCommandBuffer cmd, VkPipelineBindPoint point) const {
  vkCmdBindDescriptorSets(cmd, point, layout, 0, 1, &result_set, 0, nullptr);
}

void Gpu::render(VkCommandBuffer cmd, const Commands& draw, VkSubpassContents contents) const {
  const VkRenderPassBeginInfo pass{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderPass = render_pass,
                                   .framebuffer = framebuffer_,
                                   .renderArea = scissor,
                                   .clearValueCount = 1,
                                   .pClearValues = &black};
  change_layout(cmd, picture_, VK_IMAGE_LAYOUT_UNDEFINED, attachment_layout);
  vkCmdBeginRenderPass(cmd, &pass, contents);
  draw(cmd);
  vkCmdEndRenderPass(cmd);
  copy_pixel(cmd);
}

void Gpu::render_dynamically(VkCommandBuffer cmd, const Commands& draw) const {
  const VkRenderingAttachmentInfo attachment{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                             .imageView = view_,
                                             .imageLayout = attachment_layout,
                                             .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
  const VkRenderingInfo pass{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                             .renderArea = scissor,
                             .layerCount = 1,
                             .colorAttachmentCount = 1,
                             .pColorAttachments = &attachment};
  change_layout(cmd, picture_, VK_IMAGE_LAYOUT_UNDEFINED, attachment_layout);
  vkCmdBeginRendering(cmd, &pass);
  draw(cmd);
  vkCmdEndRendering(cmd);
  copy_pixel(cmd);
}

void Gpu::copy_pixel(VkCommandBuffer cmd) const {
  change_layout(cmd, picture_, attachment_layout, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
  const VkBufferImageCopy pixel{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                .imageExtent = {1, 1, 1}};
  vkCmdCopyImageToBuffer(cmd, picture_, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, result.handle, 1, &pixel);
}

void Gpu::record(VkCommandBuffer cmd, VkCommandBufferUsageFlags usage, const Commands& commands) const {
  const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, .flags = usage};
  check(vkBeginCommandBuffer(cmd, &info));
  barrier(cmd);
  commands(cmd);
  barrier(cmd);
  check(vkEndCommandBuffer(cmd));
}

float Gpu::run(VkCommandBuffer cmd) {
  const std::lock_guard lock(mutex_);
  std::memset(result.bytes, 0, sizeof(float));
  const VkSubmitInfo info{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &cmd};
  check(vkQueueSubmit(queue, 1, &info, fence_));
  check(vkWaitForFences(device, 1, &fence_, VK_TRUE, UINT64_MAX));
  check(vkResetFences(device, 1, &fence_));
  float value = 0;
  std::memcpy(&value, result.bytes, sizeof value);
  return value;
}

Scaffold::Scaffold(const Gpu& gpu, std::span<const StageCode> code)
    : set_layout(create_set_layout(gpu.device)),
      layout(create_layout(gpu.device, set_layout)),
      render_pass(create_render_pass(gpu.device)),
      device_(gpu.device) {
  for (const auto& [stage, words] : code) {
    const VkShaderModuleCreateInfo info{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                        .codeSize = std::span(words).size_bytes(),
                                        .pCode = words.data()};
    check(vkCreateShaderModule(device_, &info, nullptr, &modules_.emplace_back()));
    stages.push_back({.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                      .stage = stage,
                      .module = modules_.back(),
                      .pName = "main"});
  }
}

Scaffold::~Scaffold() {
  for (VkShaderModule module : modules_) vkDestroyShaderModule(device_, module, nullptr);
  vkDestroyRenderPass(device_, render_pass, nullptr);
  vkDestroyPipelineLayout(device_, layout, nullptr);
  vkDestroyDescriptorSetLayout(device_, set_layout, nullptr);
}

VkGraphicsPipelineCreateInfo Scaffold::graphics_info() const {
  static constexpr VkPipelineVertexInputStateCreateInfo no_inputs{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
  static constexpr VkPipelineInputAssemblyStateCreateInfo triangles{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  static constexpr VkPipelineViewportStateCreateInfo one_pixel{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
      .viewportCount = 1,
      .pViewports = &viewport,
      .scissorCount = 1,
      .pScissors = &scissor};
  static constexpr VkPipelineRasterizationStateCreateInfo filled{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  static constexpr VkPipelineMultisampleStateCreateInfo one_sample{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  static constexpr VkPipelineColorBlendAttachmentState red{.colorWriteMask = VK_COLOR_COMPONENT_R_BIT};
  static constexpr VkPipelineColorBlendStateCreateInfo unblended{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = 1,
      .pAttachments = &red};
  return {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
          .stageCount = count(stages),
          .pStages = stages.data(),
          .pVertexInputState = &no_inputs,
          .pInputAssemblyState = &triangles,
          .pViewportState = &one_pixel,
          .pRasterizationState = &filled,
          .pMultisampleState = &one_sample,
          .pColorBlendState = &unblended,
          .layout = layout,
          .renderPass = render_pass};
}

VkComputePipelineCreateInfo Scaffold::compute_info() const {
  return {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .stage = stages[0], .layout = layout};
}

VkPipeline create_pipeline(const Gpu& gpu, const VkGraphicsPipelineCreateInfo& info) {
  VkPipeline pipeline = VK_NULL_HANDLE;
  check(vkCreateGraphicsPipelines(gpu.device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline));
  return pipeline;
}

VkPipeline create_pipeline(const Gpu& gpu, const VkComputePipelineCreateInfo& info) {
  VkPipeline pipeline = VK_NULL_HANDLE;
  check(vkCreateComputePipelines(gpu.device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline));
  return pipeline;
}

Commands draw_with(const Gpu& gpu, VkPipeline pipeline) {
  return [&gpu, pipeline](VkCommandBuffer cmd) {
    gpu.render(cmd, [&](VkCommandBuffer) {
      vkCmdBindPipeline(cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
      vkCmdDraw(cmd, 3, 1, 0, 0);
    });
  };
}

Commands dispatch_with(const Gpu& gpu, VkPipeline pipeline) {
  return [&gpu, pipeline](VkCommandBuffer cmd) {
    vkCmdBindPipeline(cmd, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    gpu.bind_result(cmd, VK_PIPELINE_BIND_POINT_COMPUTE);
    vkCmdDispatch(cmd, 1, 1, 1);
  };
}

void barrier(VkCommandBuffer cmd) {
  const VkMemoryBarrier all{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                            .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                            .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  vkCmdPipelineBarrier(cmd, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &all, 0,
                       nullptr, 0, nullptr);
}

}  // namespace kiln::attach_test
