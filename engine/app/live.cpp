// The window of `kiln live`: its frame loop, and what its keys do.
#include <algorithm>

#include <imgui.h>

#include <kiln/inspector.hpp>

#include "engine/app/frames.hpp"
#include "engine/app/notices.hpp"
#include "engine/app/session.hpp"
#include "engine/app/swapchain.hpp"
#include "engine/app/ui_renderer.hpp"
#include "engine/app/ui_style.hpp"
#include "engine/app/window.hpp"
#include "engine/gpu/commands.hpp"

namespace kiln {
namespace app {
namespace {

constexpr std::uint32_t window_frames_in_flight = 2;

class Viewer {
 public:
  Viewer(const AppDesc& desc, const LiveOptions& options, Window& window, Session& session,
         Swapchain swapchain)
      : desc_(desc),
        window_(window),
        session_(session),
        swapchain_(std::move(swapchain)),
        show_inspector_(options.inspector) {}

  Result<void> run() {
    KILN_TRY(ui_, UiRenderer::create(session_.device(), swapchain_.format(), window_frames_in_flight));
    KILN_TRY(frames_, Frames::create(session_.device(), window_frames_in_flight));
    // A GPU is paced by presenting. A CPU device is not, and would take every core.
    const bool needs_pacing = vk_.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    for (Clock::time_point due = Clock::now(); !closed_;) {
      window_.handle_events(due);
      due = Clock::now() + (needs_pacing ? std::chrono::microseconds(16'667) : std::chrono::microseconds());
      if (Result<void> drawn = draw_frame(); !drawn) {
        if (session_.scene().has_unsaved_parameters()) tell(session_.scene().save_parameters());
        return drawn;
      }
    }
    return {};
  }

 private:
  using Clock = std::chrono::steady_clock;

  Result<void> draw_frame() {
    KILN_TRY(const gpu::Frame frame, frames_->begin());
    KILN_TRY(const std::optional<Swapchain::Image> image, swapchain_.acquire(window_.size(), frame.number));
    if (!image) return {};

    const Window::Input input = window_.begin_frame();
    session_.runtime().begin_frame(frame.cmd, frame.number, frame.completed);
    const double time = std::chrono::duration<double>(Clock::now() - start_).count();
    KILN_CHECK(session_.scene().record(
        frame, {.size = image->size, .time = time, .time_delta = time - time_, .pointer = input.pointer}));
    time_ = time;
    draw_ui(input);

    // The semaphore is waited for at the transfer stage, so the change of layout must come after that.
    gpu::image_barrier(vk_, frame.cmd, image->handle, {gpu::transfer_write.stages}, gpu::transfer_write);
    session_.scene().blit_picture(frame.cmd, image->handle);
    gpu::image_barrier(vk_, frame.cmd, image->handle, gpu::transfer_write, gpu::colour_attachment);
    KILN_CHECK(ui_->draw(frame, image->view, image->size));
    gpu::image_barrier(
        vk_, frame.cmd, image->handle, gpu::colour_attachment,
        {.stages = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, .layout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR});
    KILN_CHECK(frames_->submit(image->acquired, image->rendered));
    return swapchain_.present();
  }

  void draw_ui(const Window::Input& input) {
    for (const Shortcut shortcut : input.shortcuts) {
      if (shortcut == Shortcut::inspector) show_inspector_ = !show_inspector_;
      if (shortcut == Shortcut::save) save();
    }
    if (show_inspector_) draw_inspector(session_.runtime(), &show_inspector_);
    notices_.draw(standing_diagnostics(), ImGui::GetIO().DisplaySize.x);
    closing_ |= input.wants_to_close;
    if (closing_) go_on_closing();
    ImGui::Render();
    if (ImGui::GetIO().WantSaveIniSettings || closed_) tell(save_ui_layout());
  }

  [[nodiscard]] Diagnostics standing_diagnostics() const {
    Diagnostics standing = session_.scene().errors();
    for (const Pipeline pipeline : session_.runtime().pipelines()) {
      std::ranges::copy_if(session_.runtime().status(pipeline).diagnostics, std::back_inserter(standing),
                           [](const Diagnostic& diagnostic) { return diagnostic.code == "loop-budget"; });
    }
    return standing;
  }

  void go_on_closing() {
    const Closing answer =
        session_.scene().has_unsaved_parameters() ? ask_before_closing("parameters") : Closing::discard;
    closed_ = answer == Closing::discard || (answer == Closing::save && save());
    closing_ = answer == Closing::undecided;
  }

  bool save() {
    if (!session_.scene().has_unsaved_parameters()) return true;
    if (!tell(session_.scene().save_parameters())) return false;
    notices_.flash("Saved the parameters.");
    return true;
  }

  /// Returns whether it succeeded.
  bool tell(const Result<void>& result) {
    if (result) return true;
    notices_.flash(to_string(result.error().front()));
    if (desc_.log) std::ranges::for_each(result.error(), desc_.log);
    return false;
  }

  const AppDesc& desc_;
  Window& window_;
  Session& session_;
  const gpu::Vulkan& vk_ = session_.device().vk();
  Swapchain swapchain_;
  std::unique_ptr<UiRenderer> ui_;
  Notices notices_;
  Clock::time_point start_ = Clock::now();
  double time_ = 0;
  bool show_inspector_;
  bool closing_ = false;
  bool closed_ = false;
  /// Last, since it waits for the frames that use all of the above.
  std::unique_ptr<Frames> frames_;
};

Result<void> view(const AppDesc& desc, const LiveOptions& options, Window& window, Session& session) {
  KILN_TRY(Swapchain swapchain, Swapchain::create(session.device(), window_frames_in_flight));
  return Viewer(desc, options, window, session, std::move(swapchain)).run();
}

}  // namespace
}  // namespace app

Result<void> live(const AppDesc& desc, const LiveOptions& options) {
  // First, so that a mistyped name is not hidden by a missing display.
  KILN_TRY(const std::filesystem::path file, scene::find_input(desc.input));
  KILN_TRY(const auto window, app::Window::open(file.string() + " - Kiln", {desc.width, desc.height}));
  app::apply_ui_style(window->content_scale(), window->framebuffer_scale());
  app::load_ui_layout();

  const auto follow_edits = [&](RuntimeDesc& runtime) {
    runtime.loop_budget = options.loop_budget;
    runtime.wake = [&window] { window->wake(); };
  };
  KILN_TRY(const auto session, app::Session::open(desc, window->device_desc(), follow_edits));
  Result<void> viewed = app::view(desc, options, *window, *session);
  Result<void> closed = session->close();
  return viewed ? closed : viewed;
}

}  // namespace kiln
