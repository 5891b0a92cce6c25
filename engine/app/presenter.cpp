#include "engine/app/presenter.hpp"

#include "engine/gpu/commands.hpp"
#include "engine/ui/common/style.hpp"

namespace kiln::app {

void clear_to_tile_colour(const gpu::Vulkan& vk, VkCommandBuffer cmd, VkImage image) {
  const ImVec4 colour = ImGui::ColorConvertU32ToFloat4(ui::tile_colour);
  const VkClearColorValue value{.float32 = {colour.x, colour.y, colour.z, colour.w}};
  const VkImageSubresourceRange whole{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
  vk.CmdClearColorImage(cmd, image, gpu::transfer_write.layout, &value, 1, &whole);
}

Result<std::unique_ptr<Presenter>> Presenter::create(const Device& device) {
  constexpr std::uint32_t in_flight = 2;
  KILN_TRY(Swapchain swapchain, Swapchain::create(device, in_flight));
  std::unique_ptr<Presenter> presenter(new Presenter(device, std::move(swapchain)));
  KILN_TRY(presenter->renderer_, UiRenderer::create(device, presenter->swapchain_.format(), in_flight));
  KILN_TRY(presenter->frames_, Frames::create(device, in_flight));
  return presenter;
}

Result<void> Presenter::show(const gpu::Frame& frame, const Swapchain::Image& image,
                             const ui::Drawing& drawing, const std::function<void()>& fill) {
  // The semaphore is waited for at the transfer stage, so the change of layout must come after that.
  gpu::image_barrier(vk_, frame.cmd, image.handle, {gpu::transfer_write.stages}, gpu::transfer_write);
  fill();
  gpu::image_barrier(vk_, frame.cmd, image.handle, gpu::transfer_write, gpu::colour_attachment);
  KILN_CHECK(renderer_->draw(frame, drawing, image.view, image.size));
  gpu::image_barrier(
      vk_, frame.cmd, image.handle, gpu::colour_attachment,
      {.stages = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, .layout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR});
  KILN_CHECK(frames_->submit(image.acquired, image.rendered));
  return swapchain_.present();
}

}  // namespace kiln::app
