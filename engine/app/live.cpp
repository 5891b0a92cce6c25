// The frame loop of `kiln live`.
#include <kiln/debug.hpp>
#include <kiln/utf8_path.hpp>

#include "engine/app/frames.hpp"
#include "engine/app/live_ui.hpp"
#include "engine/app/playback.hpp"
#include "engine/app/swapchain.hpp"
#include "engine/app/ui_style.hpp"
#include "engine/gpu/commands.hpp"
#include "shadergen/platform/stop_signals.hpp"
#include "shadergen/project/discovery.hpp"

namespace kiln {
namespace app {
namespace {

constexpr std::uint32_t window_frames_in_flight = 2;

class FrameLoop {
 public:
  FrameLoop(Window& window, Session& session, Swapchain swapchain)
      : window_(window), session_(session), swapchain_(std::move(swapchain)) {}

  Result<void> run(const AppDesc& desc, const LiveOptions& options) {
    KILN_TRY(ui_renderer_,
             UiRenderer::create(session_.device(), swapchain_.format(), window_frames_in_flight));
    KILN_TRY(frames_, Frames::create(session_.device(), window_frames_in_flight));
    ui_.emplace(desc, options, session_, *ui_renderer_, playback_.clock);
    // A GPU is paced by presenting. A CPU device is not, and would take every core.
    const std::chrono::microseconds pace(vk_.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU ? 16'667
                                                                                                  : 0);
    Result<void> drawn;
    for (auto due = std::chrono::steady_clock::now(); drawn && !ui_->is_closed();) {
      window_.handle_events(due);
      if (window_.is_interrupted()) break;
      due = std::chrono::steady_clock::now() + pace;
      drawn = draw_frame();
    }
    if (!drawn || !ui_->is_closed()) ui_->keep_unsaved_edits();
    return drawn;
  }

 private:
  Result<void> redo_unseen(const scene::FrameInput& input) {
    KILN_TRY(const gpu::Frame frame, frames_->begin());
    debugger_.skip_frame();
    runtime_.begin_frame(frame.cmd, frame.number, frame.completed);
    KILN_CHECK(scene_.record(frame, input));
    return frames_->submit();
  }

  Result<void> draw_frame() {
    if (const std::optional<scene::FrameInput> redo = playback_.take_redo()) KILN_CHECK(redo_unseen(*redo));
    KILN_TRY(const gpu::Frame frame, frames_->begin());
    KILN_TRY(const std::optional<Swapchain::Image> image, swapchain_.acquire(window_.size(), frame.number));
    if (!image) return {};

    const Window::Input input = window_.begin_frame();
    runtime_.begin_frame(frame.cmd, frame.number, frame.completed);
    const scene::FrameInput scene_input =
        playback_.next(ui_->scene_input(input, image->size), debugger_.watched().has_value());
    KILN_CHECK(scene_.record(frame, scene_input));
    KILN_CHECK(ui_->draw(frame, input, scene_input));
    KILN_CHECK(show(frame, *image));
    if (!ui_->has_screenshot()) return {};
    return frames_->finish().map([&] { ui_->save_screenshot(); });
  }

  Result<void> show(const gpu::Frame& frame, const Swapchain::Image& image) {
    // The semaphore is waited for at the transfer stage, so the change of layout must come after that.
    gpu::image_barrier(vk_, frame.cmd, image.handle, {gpu::transfer_write.stages}, gpu::transfer_write);
    scene_.blit_picture(frame.cmd, image.handle);
    gpu::image_barrier(vk_, frame.cmd, image.handle, gpu::transfer_write, gpu::colour_attachment);
    KILN_CHECK(ui_renderer_->draw(frame, image.view, image.size));
    gpu::image_barrier(
        vk_, frame.cmd, image.handle, gpu::colour_attachment,
        {.stages = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, .layout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR});
    KILN_CHECK(frames_->submit(image.acquired, image.rendered));
    return swapchain_.present();
  }

  Window& window_;
  Session& session_;
  const gpu::Vulkan& vk_ = session_.device().vk();
  Runtime& runtime_ = session_.runtime();
  scene::Scene& scene_ = session_.scene();
  Debugger debugger_{runtime_};
  Swapchain swapchain_;
  Playback playback_;
  std::unique_ptr<UiRenderer> ui_renderer_;
  std::optional<LiveUi> ui_;
  /// Last, since it waits for the frames that use all of the above.
  std::unique_ptr<Frames> frames_;
};

Result<void> run_window(const AppDesc& desc, const LiveOptions& options, Window& window,
                        const Device& device) {
  const auto follow_edits = [&](RuntimeDesc& runtime) {
    runtime.loop_budget = options.loop_budget;
    runtime.wake = [&window] { window.wake(); };
  };
  KILN_TRY(const auto session, Session::open(device, desc, follow_edits));
  KILN_TRY(Swapchain swapchain, Swapchain::create(device, window_frames_in_flight));
  FrameLoop loop(window, *session, std::move(swapchain));
  const platform::StopSignals signals([&window] { window.interrupt(); });
  return loop.run(desc, options);
}

}  // namespace
}  // namespace app

Result<void> live(const AppDesc& desc, const LiveOptions& options) {
  AppDesc found = desc;
  // First, so that a mistyped name is not hidden by a missing display.
  KILN_TRY(found.input, project::find_input(desc.input));
  KILN_TRY(const auto window,
           app::Window::open(to_utf8(found.input) + " - Kiln", {found.width, found.height}));
  app::apply_ui_style(window->content_scale(), window->framebuffer_scale());
  app::load_ui_layout();

  KILN_TRY(const auto device, app::CheckedDevice::open(found, window->device_desc()));
  Result<void> viewed = app::run_window(found, options, *window, device->device());
  Result<void> closed = device->close();
  return viewed ? closed : viewed;
}

}  // namespace kiln
