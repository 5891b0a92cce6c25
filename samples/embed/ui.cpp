#include "ui.hpp"

#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_vulkan.h>

namespace sample {

// The backend is set up differently in nearly every release. These are the ways of 1.92 and of 1.86.
Ui::Ui(const Renderer& renderer) : device_(renderer.device) {
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui_ImplGlfw_InitForVulkan(renderer.window, true);
  ImGui_ImplVulkan_InitInfo info{};
  info.Instance = renderer.instance;
  info.PhysicalDevice = renderer.physical_device;
  info.Device = renderer.device;
  info.QueueFamily = renderer.queue_family;
  info.Queue = renderer.queue;
  info.MinImageCount = info.ImageCount = frames_in_flight;
#if IMGUI_VERSION_NUM >= 19230
  info.ApiVersion = VK_API_VERSION_1_1;
  info.DescriptorPoolSize = 16;
  info.PipelineInfoMain.RenderPass = renderer.render_pass;
  ImGui_ImplVulkan_Init(&info);
#else
  const VkDescriptorPoolSize font{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1};
  const VkDescriptorPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                        .maxSets = 1,
                                        .poolSizeCount = 1,
                                        .pPoolSizes = &font};
  vkCreateDescriptorPool(device_, &pool, nullptr, &pool_);
  info.DescriptorPool = pool_;
  ImGui_ImplVulkan_Init(&info, renderer.render_pass);

  VkCommandBuffer cmd{};
  const VkCommandBufferAllocateInfo one{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                        .commandPool = renderer.command_pool,
                                        .commandBufferCount = 1};
  vkAllocateCommandBuffers(device_, &one, &cmd);
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  vkBeginCommandBuffer(cmd, &begin);
  ImGui_ImplVulkan_CreateFontsTexture(cmd);
  vkEndCommandBuffer(cmd);
  const VkSubmitInfo submit{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &cmd};
  vkQueueSubmit(renderer.queue, 1, &submit, VK_NULL_HANDLE);
  vkQueueWaitIdle(renderer.queue);
#endif
}

Ui::~Ui() {
  ImGui_ImplVulkan_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
  vkDestroyDescriptorPool(device_, pool_, nullptr);
}

void Ui::begin_frame() const {
  ImGui_ImplVulkan_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  ImGui::NewFrame();
}

void Ui::draw(VkCommandBuffer cmd) const {
  ImGui::Render();
  ImGui_ImplVulkan_RenderDrawData(ImGui::GetDrawData(), cmd);
}

}  // namespace sample
