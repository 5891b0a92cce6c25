#include "renderer.hpp"

#include <algorithm>

#include "vulkan_calls.hpp"

namespace sample {
namespace {

/// As large as any device's limit on a uniform block is sure to be.
constexpr VkDeviceSize uniform_bytes = 16384;
constexpr const char* swapchain_extension = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
constexpr float queue_priority = 1;

}  // namespace

Renderer::Renderer(const Options& options) {
  require(glfwInit() == GLFW_TRUE, "there is no display");
  glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
  window = glfwCreateWindow(1000, 600, "Kiln in a host", nullptr, nullptr);
  require(window != nullptr, "cannot open a window");

  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .apiVersion = options.api_version};
  VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                            .pApplicationInfo = &application};
  info.ppEnabledExtensionNames = glfwGetRequiredInstanceExtensions(&info.enabledExtensionCount);
  require(info.ppEnabledExtensionNames != nullptr, "there is no Vulkan driver that draws to windows");
  require(vkCreateInstance(&info, nullptr, &instance) == VK_SUCCESS, "there is no Vulkan driver");
  check(glfwCreateWindowSurface(instance, window, nullptr, &surface_));
  create_device(options);
  create_render_pass();
  create_uniforms();
  create_frames();
}

Renderer::~Renderer() {
  destroy_swapchain();
  for (const Frame& frame : frames_) {
    vkDestroyFence(device, frame.done, nullptr);
    vkDestroySemaphore(device, frame.acquired, nullptr);
  }
  vkDestroyCommandPool(device, command_pool, nullptr);
  vkDestroyDescriptorPool(device, descriptor_pool_, nullptr);
  vkDestroyDescriptorSetLayout(device, set_layout, nullptr);
  vkDestroyBuffer(device, buffer_, nullptr);
  vkFreeMemory(device, memory_, nullptr);
  vkDestroyRenderPass(device, render_pass, nullptr);
  vkDestroyDevice(device, nullptr);
  vkDestroySurfaceKHR(instance, surface_, nullptr);
  vkDestroyInstance(instance, nullptr);
  glfwTerminate();
}

void Renderer::create_device(const Options& options) {
  for (VkPhysicalDevice candidate : list<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance)) {
    const auto families = list<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, candidate);
    for (uint32_t family = 0; family < families.size() && physical_device == VK_NULL_HANDLE; ++family) {
      VkBool32 presents = VK_FALSE;
      check(vkGetPhysicalDeviceSurfaceSupportKHR(candidate, family, surface_, &presents));
      if (presents == VK_FALSE || (families[family].queueFlags & VK_QUEUE_GRAPHICS_BIT) == 0) continue;
      physical_device = candidate;
      queue_family = family;
    }
  }
  require(physical_device != VK_NULL_HANDLE, "no device can draw to the window");

  queue_info_ = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                 .queueFamilyIndex = queue_family,
                 .queueCount = 1,
                 .pQueuePriorities = &queue_priority};
  device_info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                 .queueCreateInfoCount = 1,
                 .pQueueCreateInfos = &queue_info_,
                 .enabledExtensionCount = 1,
                 .ppEnabledExtensionNames = &swapchain_extension};
  if (options.add_features) options.add_features(*this, device_info);
  check(vkCreateDevice(physical_device, &device_info, nullptr, &device));
  vkGetDeviceQueue(device, queue_family, 0, &queue);
}

void Renderer::create_render_pass() {
  const auto formats =
      list<VkSurfaceFormatKHR>(vkGetPhysicalDeviceSurfaceFormatsKHR, physical_device, surface_);
  require(!formats.empty(), "the window has no colour format");
  auto chosen = std::ranges::find_if(formats, [](const VkSurfaceFormatKHR& offered) {
    return offered.format == VK_FORMAT_B8G8R8A8_UNORM &&
           offered.colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR;
  });
  if (chosen == formats.end()) chosen = formats.begin();
  format = chosen->format;
  colour_space_ = chosen->colorSpace;

  const VkAttachmentDescription attachment{.format = format,
                                           .samples = VK_SAMPLE_COUNT_1_BIT,
                                           .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                           .finalLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR};
  const VkAttachmentReference colour{0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
  const VkSubpassDescription subpass{.colorAttachmentCount = 1, .pColorAttachments = &colour};
  const VkSubpassDependency after_acquiring{.srcSubpass = VK_SUBPASS_EXTERNAL,
                                            .srcStageMask = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
                                            .dstStageMask = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
                                            .srcAccessMask = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
                                            .dstAccessMask = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT};
  render_pass = create(vkCreateRenderPass, device,
                       {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                        .attachmentCount = 1,
                        .pAttachments = &attachment,
                        .subpassCount = 1,
                        .pSubpasses = &subpass,
                        .dependencyCount = 1,
                        .pDependencies = &after_acquiring});
}

void Renderer::create_uniforms() {
  buffer_ = create(vkCreateBuffer, device,
                   {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                    .size = frames_in_flight * uniform_bytes,
                    .usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT});
  memory_ = allocate_mappable(physical_device, device, buffer_);
  check(vkBindBufferMemory(device, buffer_, memory_, 0));
  void* bytes = nullptr;
  check(vkMapMemory(device, memory_, 0, VK_WHOLE_SIZE, 0, &bytes));

  set_layout = create(vkCreateDescriptorSetLayout, device,
                      {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                       .bindingCount = 1,
                       .pBindings = &uniform_binding});
  const VkDescriptorPoolSize descriptors{uniform_binding.descriptorType, frames_in_flight};
  descriptor_pool_ = create(vkCreateDescriptorPool, device,
                            {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                             .maxSets = frames_in_flight,
                             .poolSizeCount = 1,
                             .pPoolSizes = &descriptors});
  VkDescriptorBufferInfo part{buffer_, 0, uniform_bytes};
  for (Frame& frame : frames_) {
    const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                           .descriptorPool = descriptor_pool_,
                                           .descriptorSetCount = 1,
                                           .pSetLayouts = &set_layout};
    check(vkAllocateDescriptorSets(device, &info, &frame.set));
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = frame.set,
                                     .descriptorCount = 1,
                                     .descriptorType = descriptors.type,
                                     .pBufferInfo = &part};
    vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
    frame.uniforms = {static_cast<std::byte*>(bytes) + part.offset, uniform_bytes};
    part.offset += uniform_bytes;
  }
}

void Renderer::create_frames() {
  command_pool = create(vkCreateCommandPool, device,
                        {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                         .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                         .queueFamilyIndex = queue_family});
  for (Frame& frame : frames_) {
    const VkCommandBufferAllocateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                           .commandPool = command_pool,
                                           .commandBufferCount = 1};
    check(vkAllocateCommandBuffers(device, &info, &frame.cmd));
    frame.done =
        create(vkCreateFence, device,
               {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, .flags = VK_FENCE_CREATE_SIGNALED_BIT});
    frame.acquired = create(vkCreateSemaphore, device, {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO});
  }
}

void Renderer::create_swapchain() {
  VkSurfaceCapabilitiesKHR surface;
  check(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(physical_device, surface_, &surface));
  if (surface.currentExtent.width != UINT32_MAX) size = surface.currentExtent;
  size = {std::clamp(size.width, surface.minImageExtent.width, surface.maxImageExtent.width),
          std::clamp(size.height, surface.minImageExtent.height, surface.maxImageExtent.height)};
  // The window may have been minimized just now.
  if (size.width == 0 || size.height == 0) return;
  const VkCompositeAlphaFlagsKHR alphas = surface.supportedCompositeAlpha;
  swapchain_ = create(vkCreateSwapchainKHR, device,
                      {.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                       .surface = surface_,
                       .minImageCount = surface.minImageCount,
                       .imageFormat = format,
                       .imageColorSpace = colour_space_,
                       .imageExtent = size,
                       .imageArrayLayers = 1,
                       .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
                       .preTransform = surface.currentTransform,
                       // The lowest bit, which is opaque where that is offered.
                       .compositeAlpha = static_cast<VkCompositeAlphaFlagBitsKHR>(alphas & (~alphas + 1)),
                       .presentMode = VK_PRESENT_MODE_FIFO_KHR});
  for (VkImage image : list<VkImage>(vkGetSwapchainImagesKHR, device, swapchain_)) {
    Target& target = targets_.emplace_back();
    target.view = create(vkCreateImageView, device,
                         {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                          .image = image,
                          .viewType = VK_IMAGE_VIEW_TYPE_2D,
                          .format = format,
                          .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}});
    target.framebuffer = create(vkCreateFramebuffer, device,
                                {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                 .renderPass = render_pass,
                                 .attachmentCount = 1,
                                 .pAttachments = &target.view,
                                 .width = size.width,
                                 .height = size.height,
                                 .layers = 1});
    target.rendered = create(vkCreateSemaphore, device, {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO});
  }
}

void Renderer::destroy_swapchain() {
  check(vkDeviceWaitIdle(device));
  for (const Target& target : targets_) {
    vkDestroySemaphore(device, target.rendered, nullptr);
    vkDestroyFramebuffer(device, target.framebuffer, nullptr);
    vkDestroyImageView(device, target.view, nullptr);
  }
  targets_.clear();
  vkDestroySwapchainKHR(device, swapchain_, nullptr);
  swapchain_ = VK_NULL_HANDLE;
}

const Frame* Renderer::begin_frame() {
  Frame& frame = current();
  check(vkWaitForFences(device, 1, &frame.done, VK_TRUE, UINT64_MAX));
  for (glfwPollEvents(); glfwWindowShouldClose(window) == GLFW_FALSE; glfwWaitEventsTimeout(0.01)) {
    int width = 0;
    int height = 0;
    glfwGetFramebufferSize(window, &width, &height);
    if (width == 0 || height == 0) continue;
    if (swapchain_ == VK_NULL_HANDLE || size.width != static_cast<uint32_t>(width) ||
        size.height != static_cast<uint32_t>(height)) {
      destroy_swapchain();
      size = {static_cast<uint32_t>(width), static_cast<uint32_t>(height)};
      create_swapchain();
    }
    if (swapchain_ == VK_NULL_HANDLE) continue;
    const VkResult acquired =
        vkAcquireNextImageKHR(device, swapchain_, UINT64_MAX, frame.acquired, VK_NULL_HANDLE, &target_);
    if (acquired == VK_ERROR_OUT_OF_DATE_KHR) {
      destroy_swapchain();
      continue;
    }
    check(acquired);
    std::ranges::fill(frame.uniforms, std::byte{});
    const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    check(vkBeginCommandBuffer(frame.cmd, &info));
    return &frame;
  }
  return nullptr;
}

void Renderer::begin_render_pass(VkSubpassContents contents) {
  const VkClearValue black{{{0, 0, 0, 1}}};
  const VkRenderPassBeginInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderPass = render_pass,
                                   .framebuffer = targets_[target_].framebuffer,
                                   .renderArea = {{}, size},
                                   .clearValueCount = 1,
                                   .pClearValues = &black};
  set_viewport(current().cmd);
  vkCmdBeginRenderPass(current().cmd, &info, contents);
}

void Renderer::set_viewport(VkCommandBuffer cmd) const {
  const VkViewport viewport{0, 0, static_cast<float>(size.width), static_cast<float>(size.height), 0, 1};
  const VkRect2D scissor{{}, size};
  vkCmdSetViewport(cmd, 0, 1, &viewport);
  vkCmdSetScissor(cmd, 0, 1, &scissor);
}

void Renderer::end_frame() {
  const Frame& frame = current();
  vkCmdEndRenderPass(frame.cmd);
  check(vkEndCommandBuffer(frame.cmd));
  check(vkResetFences(device, 1, &frame.done));
  const VkPipelineStageFlags waiting = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
  const VkSemaphore* rendered = &targets_[target_].rendered;
  const VkSubmitInfo submit{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                            .waitSemaphoreCount = 1,
                            .pWaitSemaphores = &frame.acquired,
                            .pWaitDstStageMask = &waiting,
                            .commandBufferCount = 1,
                            .pCommandBuffers = &frame.cmd,
                            .signalSemaphoreCount = 1,
                            .pSignalSemaphores = rendered};
  check(vkQueueSubmit(queue, 1, &submit, frame.done));
  const VkPresentInfoKHR present{.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                 .waitSemaphoreCount = 1,
                                 .pWaitSemaphores = rendered,
                                 .swapchainCount = 1,
                                 .pSwapchains = &swapchain_,
                                 .pImageIndices = &target_};
  if (vkQueuePresentKHR(queue, &present) != VK_SUCCESS) destroy_swapchain();
  ++frame_number;
}

}  // namespace sample
