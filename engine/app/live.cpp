// The frame loop of `kiln live`.
#include <kiln/debug.hpp>
#include <kiln/utf8_path.hpp>

#include "engine/app/live_ui.hpp"
#include "engine/app/playback.hpp"
#include "engine/app/presenter.hpp"
#include "engine/ui/common/style.hpp"
#include "shadergen/platform/stop_signals.hpp"
#include "shadergen/project/discovery.hpp"

namespace kiln {
namespace app {
namespace {

class FrameLoop {
 public:
  FrameLoop(Window& window, Session& session) : window_(window), session_(session) {}
  ~FrameLoop() {
    // Its frames use what the UI owns.
    if (presenter_) (void)presenter_->frames().finish();
  }

  Result<void> run(const AppDesc& desc, const LiveOptions& options) {
    KILN_TRY(presenter_, Presenter::create(session_.device()));
    ui_.emplace(desc, options, session_, presenter_->renderer(), playback_.clock);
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
    KILN_TRY(const gpu::Frame frame, presenter_->frames().begin());
    debugger_.skip_frame();
    runtime_.begin_frame(frame.cmd, frame.number, frame.completed);
    KILN_CHECK(scene_.record(frame, input));
    return presenter_->frames().submit();
  }

  Result<void> draw_frame() {
    if (const std::optional<scene::FrameInput> redo = playback_.take_redo()) KILN_CHECK(redo_unseen(*redo));
    KILN_TRY(const gpu::Frame frame, presenter_->frames().begin());
    KILN_TRY(const std::optional<Swapchain::Image> image, presenter_->acquire(window_.size(), frame));
    if (!image) return {};

    const Window::Input input = window_.begin_frame();
    runtime_.begin_frame(frame.cmd, frame.number, frame.completed);
    const scene::FrameInput scene_input =
        playback_.next(ui_->scene_input(input, image->size), debugger_.watched().has_value());
    KILN_CHECK(scene_.record(frame, scene_input));
    KILN_CHECK(ui_->draw(frame, input, scene_input));
    ui::Drawing drawing;
    drawing.add_rendered_frame();
    KILN_CHECK(
        presenter_->show(frame, *image, drawing, [&] { scene_.blit_picture(frame.cmd, image->handle); }));
    if (!ui_->has_screenshot()) return {};
    return presenter_->frames().finish().map([&] { ui_->save_screenshot(); });
  }

  Window& window_;
  Session& session_;
  const gpu::Vulkan& vk_ = session_.device().vk();
  Runtime& runtime_ = session_.runtime();
  scene::Scene& scene_ = session_.scene();
  Debugger debugger_{runtime_};
  Playback playback_;
  std::unique_ptr<Presenter> presenter_;
  std::optional<LiveUi> ui_;
};

Result<void> run_window(const AppDesc& desc, const LiveOptions& options, Window& window,
                        const Device& device) {
  const auto follow_edits = [&](RuntimeDesc& runtime) {
    runtime.loop_budget = options.loop_budget;
    runtime.wake = [&window] { window.wake(); };
  };
  KILN_TRY(const auto session, Session::open(device, desc, follow_edits));
  FrameLoop loop(window, *session);
  const platform::StopSignals signals([&window] { window.interrupt(); });
  return loop.run(desc, options);
}

}  // namespace
}  // namespace app

Result<void> live(const AppDesc& desc, const LiveOptions& options) {
  AppDesc found = desc;
  // First, so that a mistyped name is not hidden by a missing display.
  KILN_TRY(found.input, project::find_input(desc.input));
  auto opened = app::Window::open(to_utf8(found.input) + " - Kiln", {found.width, found.height});
  if (!opened && opened.error().front().code == codes::no_display)
    opened.error().front().message += "; `kiln render` needs no display";
  KILN_TRY(const auto window, std::move(opened));
  ui::apply_style(window->content_scale(), window->framebuffer_scale());
  ui::load_layout();

  KILN_TRY(const auto device, app::CheckedDevice::open(found, window->device_desc()));
  Result<void> viewed = app::run_window(found, options, *window, device->device());
  Result<void> closed = device->close();
  return viewed ? closed : viewed;
}

}  // namespace kiln
