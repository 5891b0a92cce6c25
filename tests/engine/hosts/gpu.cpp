#include "tests/engine/hosts/gpu.hpp"

#include <algorithm>
#include <mutex>
#include <set>
#include <tuple>

#include <gtest/gtest.h>

namespace kiln::hosts {
namespace {

// Counting what reaches the driver

struct Ledger {
  std::mutex mutex;
  int created = 0;
  std::set<const void*> alive;
} ledger;

PFN_vkGetDeviceProcAddr driver_lookup = nullptr;
template <class Function>
Function driver_function = nullptr;

/// All these functions end in a count, create infos, an allocator and the handles.
template <class... Arguments>
VkResult counted(Arguments... arguments) {
  const VkResult result = driver_function<VkResult (*)(Arguments...)>(arguments...);
  constexpr std::size_t last = sizeof...(Arguments) - 1;
  const std::tuple all{arguments...};
  const std::span handles(std::get<last>(all), std::get<last - 3>(all));
  const std::lock_guard lock(ledger.mutex);
  ledger.created += static_cast<int>(handles.size());
  ledger.alive.insert(handles.begin(), handles.end());
  return result;
}

template <class Handle>
void crossed_off(VkDevice device, Handle handle, const VkAllocationCallbacks* allocator) {
  if (handle != VK_NULL_HANDLE) {
    const std::lock_guard lock(ledger.mutex);
    EXPECT_EQ(ledger.alive.erase(handle), 1U) << "it was destroyed already";
  }
  driver_function<void (*)(VkDevice, Handle, const VkAllocationCallbacks*)>(device, handle, allocator);
}

template <class Function>
PFN_vkVoidFunction interpose(PFN_vkVoidFunction function, Function ours) {
  if (driver_function<Function> != reinterpret_cast<Function>(function))
    driver_function<Function> = reinterpret_cast<Function>(function);
  return reinterpret_cast<PFN_vkVoidFunction>(ours);
}

PFN_vkVoidFunction find_device_function(VkDevice device, const char* text) {
  const PFN_vkVoidFunction function = driver_lookup(device, text);
  if (function == nullptr) return nullptr;
  const std::string_view name = text;
#define INTERPOSE(call, ours) \
  if (name == #call) return interpose<PFN_##call>(function, ours)
  INTERPOSE(vkCreateComputePipelines, counted);
  INTERPOSE(vkCreateGraphicsPipelines, counted);
  INTERPOSE(vkCreateRayTracingPipelinesKHR, counted);
  INTERPOSE(vkDestroyPipeline, crossed_off);
#ifdef VK_EXT_shader_object
  INTERPOSE(vkCreateShadersEXT, counted);
  INTERPOSE(vkDestroyShaderEXT, crossed_off);
#endif
#undef INTERPOSE
  return function;
}

PFN_vkVoidFunction find_instance_function(VkInstance instance, const char* name) {
  if (std::string_view(name) == "vkGetDeviceProcAddr")
    return reinterpret_cast<PFN_vkVoidFunction>(find_device_function);
  return vkGetInstanceProcAddr(instance, name);
}

// The device

VkBool32 fail_test(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                   VkDebugUtilsMessageTypeFlagsEXT /*type*/, const VkDebugUtilsMessengerCallbackDataEXT* data,
                   void* /*user*/) {
  ADD_FAILURE() << data->pMessage;
  return VK_FALSE;
}

bool offers_all(VkPhysicalDevice physical_device, std::span<const char* const> extensions) {
  std::uint32_t length = 0;
  check(vkEnumerateDeviceExtensionProperties(physical_device, nullptr, &length, nullptr));
  std::vector<VkExtensionProperties> offered(length);
  check(vkEnumerateDeviceExtensionProperties(physical_device, nullptr, &length, offered.data()));
  return std::ranges::all_of(extensions, [&](std::string_view name) {
    return std::ranges::any_of(offered, [&](const auto& one) { return name == one.extensionName; });
  });
}

constexpr VkImageSubresourceRange whole_picture{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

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

}  // namespace

Gpu::Gpu(std::vector<const char*> extensions, void* features) : extensions_(std::move(extensions)) {
  create_instance();
  has_extensions = offers_all(physical_device, extensions_);
  if (!has_extensions) extensions_.clear();
  create_device(has_extensions ? features : nullptr);
  create_picture();

  command_pool_ = make(vkCreateCommandPool, vkDestroyCommandPool,
                       {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                        .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT});
  const VkDescriptorPoolSize descriptors{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 64};
  descriptor_pool_ = make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                          {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                           .maxSets = 8,
                           .poolSizeCount = 1,
                           .pPoolSizes = &descriptors});
  result = make_buffer(sizeof(float), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                          VK_BUFFER_USAGE_TRANSFER_DST_BIT);
  result_layout = make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                       {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                        .bindingCount = 1,
                        .pBindings = &result_binding});
  result_set = make_set(result_layout);
  write_result(result_set);
}

Gpu::~Gpu() {
  result = {};
  for (; !cleanups_.empty(); cleanups_.pop_back()) cleanups_.back()();
  EXPECT_EQ(std::exchange(ledger.alive, {}).size(), 0U) << "objects were never destroyed";
  ledger.created = 0;
  vkDestroyDevice(device, nullptr);
  vkDestroyDebugUtilsMessengerEXT(instance, messenger_, nullptr);
  vkDestroyInstance(instance, nullptr);
}

void Gpu::create_instance() {
  check(volkInitialize());
  const char* const layer = "VK_LAYER_KHRONOS_validation";
  const char* const extensions[] = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME,
                                    VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
  const auto synchronization = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
  const VkValidationFeaturesEXT validation{.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                           .enabledValidationFeatureCount = 1,
                                           .pEnabledValidationFeatures = &synchronization};
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pNext = &validation,
                                  .pApplicationInfo = &application,
                                  .enabledLayerCount = 1,
                                  .ppEnabledLayerNames = &layer,
                                  .enabledExtensionCount = count(extensions),
                                  .ppEnabledExtensionNames = extensions};
  check(vkCreateInstance(&info, nullptr, &instance));
  volkLoadInstanceOnly(instance);
  driver_lookup = std::exchange(vkGetDeviceProcAddr, find_device_function);

  const VkDebugUtilsMessengerCreateInfoEXT messenger{
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .messageSeverity =
          VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      .messageType =
          VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
      .pfnUserCallback = fail_test};
  check(vkCreateDebugUtilsMessengerEXT(instance, &messenger, nullptr, &messenger_));
  std::uint32_t one = 1;
  vkEnumeratePhysicalDevices(instance, &one, &physical_device);
  if (physical_device == VK_NULL_HANDLE) throw std::runtime_error("there is no Vulkan device");
}

void Gpu::create_device(void* features) {
  static constexpr float priority = 1;
  static constexpr VkDeviceQueueCreateInfo queue_info{
      .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
  features_13_ = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                  .pNext = features,
                  .dynamicRendering = VK_TRUE,
                  .maintenance4 = VK_TRUE};
  device_info_ = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                  .pNext = &features_13_,
                  .queueCreateInfoCount = 1,
                  .pQueueCreateInfos = &queue_info,
                  .enabledExtensionCount = count(extensions_),
                  .ppEnabledExtensionNames = extensions_.data(),
                  .pEnabledFeatures = &core_features_};
  wanted_ =
      std::make_unique<WantedFeatures>(vkGetInstanceProcAddr, instance, physical_device, VK_API_VERSION_1_3);
  wanted_->add_to(device_info_);
  check(vkCreateDevice(physical_device, &device_info_, nullptr, &device));
  volkLoadDevice(device);
  vkGetDeviceQueue(device, 0, 0, &queue);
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
  VkDeviceMemory memory = allocate(needs, 0);
  cleanups_.emplace_back([this, memory] { vkFreeMemory(device, memory, nullptr); });
  check(vkBindImageMemory(device, picture_, memory, 0));
  picture_view_ = make(vkCreateImageView, vkDestroyImageView,
                       {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                        .image = picture_,
                        .viewType = VK_IMAGE_VIEW_TYPE_2D,
                        .format = format,
                        .subresourceRange = whole_picture});
}

RuntimeDesc Gpu::runtime_desc() const {
  return {.get_instance_proc_addr = find_instance_function,
          .instance = instance,
          .physical_device = physical_device,
          .device = device,
          .api_version = VK_API_VERSION_1_3,
          .enabled = &device_info_};
}

DriverObjects Gpu::driver_objects() {
  const std::lock_guard lock(ledger.mutex);
  return {ledger.created, static_cast<int>(ledger.alive.size())};
}

VkDeviceMemory Gpu::allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags flags) const {
  VkPhysicalDeviceMemoryProperties offered;
  vkGetPhysicalDeviceMemoryProperties(physical_device, &offered);
  std::uint32_t type = 0;
  while ((needs.memoryTypeBits >> type & 1) == 0 ||
         (offered.memoryTypes[type].propertyFlags & flags) != flags)
    ++type;
  const VkMemoryAllocateFlagsInfo addressed{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                            .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  const VkMemoryAllocateInfo info{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                  .pNext = &addressed,
                                  .allocationSize = needs.size,
                                  .memoryTypeIndex = type};
  VkDeviceMemory memory = VK_NULL_HANDLE;
  check(vkAllocateMemory(device, &info, nullptr, &memory));
  return memory;
}

Buffer Gpu::make_buffer(VkDeviceSize size, VkBufferUsageFlags usage) const {
  const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                .size = size,
                                .usage = usage | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
  VkBuffer buffer = VK_NULL_HANDLE;
  check(vkCreateBuffer(device, &info, nullptr, &buffer));
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device, buffer, &needs);
  VkDeviceMemory memory =
      allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
  check(vkBindBufferMemory(device, buffer, memory, 0));
  void* bytes = nullptr;
  check(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &bytes));
  const VkBufferDeviceAddressInfo which{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                        .buffer = buffer};
  const auto destroy = [this, buffer, memory](void* /*bytes*/) {
    vkDestroyBuffer(device, buffer, nullptr);
    vkFreeMemory(device, memory, nullptr);
  };
  return {buffer, vkGetBufferDeviceAddress(device, &which), static_cast<std::byte*>(bytes), {bytes, destroy}};
}

VkCommandBuffer Gpu::make_command_buffer() const {
  const VkCommandBufferAllocateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                         .commandPool = command_pool_,
                                         .commandBufferCount = 1};
  VkCommandBuffer cmd = VK_NULL_HANDLE;
  check(vkAllocateCommandBuffers(device, &info, &cmd));
  return cmd;
}

VkDescriptorSet Gpu::make_set(VkDescriptorSetLayout layout) const {
  const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                         .descriptorPool = descriptor_pool_,
                                         .descriptorSetCount = 1,
                                         .pSetLayouts = &layout};
  VkDescriptorSet set = VK_NULL_HANDLE;
  check(vkAllocateDescriptorSets(device, &info, &set));
  return set;
}

VkPipeline Gpu::make_pipeline(const VkComputePipelineCreateInfo& info, VkPipelineCache cache) const {
  VkPipeline pipeline = VK_NULL_HANDLE;
  EXPECT_EQ(vkCreateComputePipelines(device, cache, 1, &info, nullptr, &pipeline), VK_SUCCESS);
  return pipeline;
}

VkPipeline Gpu::make_pipeline(const VkGraphicsPipelineCreateInfo& info, VkPipelineCache cache) const {
  VkPipeline pipeline = VK_NULL_HANDLE;
  EXPECT_EQ(vkCreateGraphicsPipelines(device, cache, 1, &info, nullptr, &pipeline), VK_SUCCESS);
  return pipeline;
}

void Gpu::write_result(VkDescriptorSet set, std::uint32_t element) const {
  const VkDescriptorBufferInfo buffer{result.handle, 0, VK_WHOLE_SIZE};
  const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   .dstSet = set,
                                   .dstArrayElement = element,
                                   .descriptorCount = 1,
                                   .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                   .pBufferInfo = &buffer};
  vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
}

void Gpu::render(VkCommandBuffer cmd, const std::function<void()>& draw) const {
  change_layout(cmd, picture_, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
  const VkRenderingAttachmentInfo attachment{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                             .imageView = picture_view_,
                                             .imageLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                                             .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
  const VkRenderingInfo pass{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                             .renderArea = scissor,
                             .layerCount = 1,
                             .colorAttachmentCount = 1,
                             .pColorAttachments = &attachment};
  vkCmdBeginRendering(cmd, &pass);
  draw();
  vkCmdEndRendering(cmd);
  change_layout(cmd, picture_, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
  const VkBufferImageCopy pixel{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                .imageExtent = {1, 1, 1}};
  vkCmdCopyImageToBuffer(cmd, picture_, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, result.handle, 1, &pixel);
}

void begin_commands(VkCommandBuffer cmd, VkCommandBufferUsageFlags usage) {
  const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, .flags = usage};
  check(vkBeginCommandBuffer(cmd, &info));
}

void barrier(VkCommandBuffer cmd) {
  const VkMemoryBarrier all{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                            .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                            .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  vkCmdPipelineBarrier(cmd, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &all, 0,
                       nullptr, 0, nullptr);
}

VkGraphicsPipelineCreateInfo graphics_info(const PipelineRequest& request) {
  static constexpr VkPipelineRenderingCreateInfo rendering{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
      .colorAttachmentCount = 1,
      .pColorAttachmentFormats = &Gpu::format};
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
  static constexpr VkPipelineDepthStencilStateCreateInfo no_depth{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO};
  static constexpr VkPipelineColorBlendAttachmentState red{.colorWriteMask = VK_COLOR_COMPONENT_R_BIT};
  static constexpr VkPipelineColorBlendStateCreateInfo opaque{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = 1,
      .pAttachments = &red};
  return {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
          .pNext = &rendering,
          .stageCount = count(request.stages),
          .pStages = request.stages.data(),
          .pVertexInputState = &no_inputs,
          .pInputAssemblyState = &triangles,
          .pViewportState = &one_pixel,
          .pRasterizationState = &filled,
          .pMultisampleState = &one_sample,
          .pDepthStencilState = &no_depth,
          .pColorBlendState = &opaque,
          .layout = request.layout};
}

VkComputePipelineCreateInfo compute_info(const PipelineRequest& request) {
  return {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
          .stage = request.stages[0],
          .layout = request.layout};
}

}  // namespace kiln::hosts
