#include "ui.hpp"

#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_vulkan.h>

namespace sample {
namespace {

// The backend is set up differently in nearly every release, so this asks what it offers.
void start_backend(auto& info, VkRenderPass render_pass) {
  if constexpr (requires { ImGui_ImplVulkan_Init(&info, render_pass); }) {
    ImGui_ImplVulkan_Init(&info, render_pass);
  } else {
    if constexpr (requires { info.ApiVersion; }) info.ApiVersion = VK_API_VERSION_1_1;
    if constexpr (requires { info.PipelineInfoMain; })
      info.PipelineInfoMain.RenderPass = render_pass;
    else
      info.RenderPass = render_pass;
    ImGui_ImplVulkan_Init(&info);
  }
}

// From 1.90 on, the backend does this itself.
void upload_font([[maybe_unused]] const Renderer& renderer) {
#if IMGUI_VERSION_NUM < 19000
  VkCommandBuffer cmd{};
  const VkCommandBufferAllocateInfo one{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                        .commandPool = renderer.command_pool,
                                        .commandBufferCount = 1};
  vkAllocateCommandBuffers(renderer.device, &one, &cmd);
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

}  // namespace

Ui::Ui(const Renderer& renderer) : device_(renderer.device) {
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui_ImplGlfw_InitForVulkan(renderer.window, true);

  const VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 16},
                                        {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 16},
                                        {VK_DESCRIPTOR_TYPE_SAMPLER, 16}};
  const VkDescriptorPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                        .flags = VK_DESCRIPTOR_POOL_CREATE_FREE_DESCRIPTOR_SET_BIT,
                                        .maxSets = 16,
                                        .poolSizeCount = 3,
                                        .pPoolSizes = sizes};
  vkCreateDescriptorPool(device_, &pool, nullptr, &pool_);

  ImGui_ImplVulkan_InitInfo info{};
  info.Instance = renderer.instance;
  info.PhysicalDevice = renderer.physical_device;
  info.Device = renderer.device;
  info.QueueFamily = renderer.queue_family;
  info.Queue = renderer.queue;
  info.DescriptorPool = pool_;
  info.MinImageCount = info.ImageCount = frames_in_flight;
  start_backend(info, renderer.render_pass);
  upload_font(renderer);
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
