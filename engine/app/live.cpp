// The frame loop of `kiln live`.
#include <kiln/debug.hpp>
#include <kiln/utf8_path.hpp>

#include "engine/app/live_ui.hpp"
#include "engine/app/playback.hpp"
#include "engine/app/presenter.hpp"
#include "engine/editor_link/editor_link.hpp"
#include "engine/ui/common/style.hpp"
#include "shadergen/platform/stop_signals.hpp"
#include "shadergen/project/discovery.hpp"

namespace kiln {
namespace app {
namespace {

std::string window_title(const AppDesc& desc) { return to_utf8(desc.input) + " - Kiln"; }

/// What the window has open. Dropping a file on it opens another.
struct Subject {
  AppDesc desc;
  std::unique_ptr<Session> session;
};

class FrameLoop {
 public:
  FrameLoop(Window& window, const Device& device, const LiveOptions& options)
      : window_(window), device_(device), options_(options), panes_(options.inspector) {}
  ~FrameLoop() {
    // Its frames use what the UI and the session own.
    if (presenter_) (void)presenter_->frames().finish();
  }

  Result<void> run(const AppDesc& desc) {
    KILN_TRY(next_, open(desc));
    signals_.emplace([&window = window_] { window.interrupt(); });
    KILN_TRY(presenter_, Presenter::create(device_));
    Result<void> drawn = switch_subject();
    for (auto due = std::chrono::steady_clock::now(); drawn && !ui_->is_closed();) {
      window_.handle_events(due);
      if (window_.is_interrupted()) break;
      due = std::chrono::steady_clock::now() + pace();
      editors_->update(&subject_->session->runtime());
      drawn = draw_frame().and_then([&] { return follow_drops(); });
    }
    if (ui_ && (!drawn || !ui_->is_closed())) ui_->keep_unsaved_edits();
    return drawn;
  }

 private:
  /// A GPU is paced by presenting. A CPU device is not, and would take every core. Each frame of a clip is a
  /// 60th of a second, which a faster display would rush through.
  std::chrono::microseconds pace() {
    const bool is_cpu = device_.vk().properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    return std::chrono::microseconds(is_cpu || ui_->captures().is_recording() ? 16'667 : 0);
  }

  Result<std::unique_ptr<Subject>> open(AppDesc desc) {
    const auto follow_edits = [&](RuntimeDesc& runtime) {
      runtime.loop_budget = options_.loop_budget;
      runtime.wake = [&window = window_] { window.wake(); };
    };
    KILN_TRY(desc.input, project::find_input(desc.input));
    KILN_TRY(std::unique_ptr<Session> session, Session::open(device_, desc, follow_edits));
    return std::make_unique<Subject>(Subject{std::move(desc), std::move(session)});
  }

  Result<void> switch_subject() {
    KILN_CHECK(presenter_->frames().finish());
    ui_.reset();
    subject_ = std::move(next_);
    playback_ = {};
    ui_.emplace(subject_->desc, options_, *subject_->session, presenter_->renderer(), panes_,
                playback_.clock);
    editors_.emplace(
        editor_link::EditorLink::Desc{[&window = window_] { window.wake(); }, subject_->desc.log});
    window_.set_title(window_title(subject_->desc));
    return {};
  }

  /// The dropped file is opened before the user is asked about unsaved work, so a wrong one costs nothing.
  Result<void> follow_drops() {
    if (const std::vector<std::filesystem::path> files = ui_->take_dropped_files(); !files.empty()) {
      Result<std::unique_ptr<Subject>> opened = open_first_of(files);
      if (ui_->report(opened.map([&](std::unique_ptr<Subject>& subject) { next_ = std::move(subject); })))
        ui_->ask_to_close();
    }
    if (next_ && ui_->is_closed()) return switch_subject();
    if (!ui_->is_closing()) next_.reset();
    return {};
  }

  /// A model may come with its buffers and pictures.
  Result<std::unique_ptr<Subject>> open_first_of(std::span<const std::filesystem::path> files) {
    AppDesc desc = subject_->desc;
    // The command line said these of its own input.
    desc.mesh.clear();
    desc.compile.stage.reset();
    Diagnostics errors;
    for (const std::filesystem::path& file : files) {
      desc.input = file;
      Result<std::unique_ptr<Subject>> opened = open(desc);
      if (opened) return opened;
      if (errors.empty()) errors = std::move(opened.error());
    }
    if (errors.front().code == codes::not_a_shader || errors.front().code == codes::unknown_stage) {
      errors.front().message =
          "it is not a shader, a scene or a model; drop a picture on a sampler or on an image node";
    }
    return tl::unexpected(std::move(errors));
  }

  Result<void> redo_unseen(const scene::FrameInput& input) {
    Session& session = *subject_->session;
    KILN_TRY(const gpu::Frame frame, presenter_->frames().begin());
    Debugger(session.runtime()).skip_frame();
    session.runtime().begin_frame(frame.cmd, frame.number, frame.completed);
    KILN_CHECK(session.scene().record(frame, input));
    return presenter_->frames().submit();
  }

  Result<void> draw_frame() {
    if (const std::optional<scene::FrameInput> redo = playback_.take_redo()) KILN_CHECK(redo_unseen(*redo));
    KILN_TRY(const gpu::Frame frame, presenter_->frames().begin());
    KILN_TRY(const std::optional<Swapchain::Image> image, presenter_->acquire(window_.size(), frame));
    if (!image) return {};

    const Window::Input input = window_.begin_frame();
    if (input.wants_to_close) {
      next_.reset();
      ui_->ask_to_close();
    }
    Session& session = *subject_->session;
    Captures& captures = ui_->captures();
    session.runtime().begin_frame(frame.cmd, frame.number, frame.completed);
    playback_.has_fixed_step = captures.is_recording();
    const scene::FrameInput scene_input =
        playback_.next(ui_->arrange(input, image->size), Debugger(session.runtime()).watched().has_value());
    KILN_CHECK(session.scene().record(frame, scene_input));
    KILN_CHECK(ui_->draw(frame, input, scene_input));
    ui::Drawing drawing;
    drawing.add_rendered_frame();
    KILN_CHECK(presenter_->show(frame, *image, drawing,
                                [&] { ui_->viewport().fill_window(frame.cmd, image->handle, image->size); }));
    if (!captures.has_copy()) return {};
    return presenter_->frames().finish().map([&] { captures.deliver(); });
  }

  /// First, so that a signal takes its course only once a clip has been finished.
  std::optional<platform::StopSignals> signals_;
  Window& window_;
  const Device& device_;
  const LiveOptions& options_;
  Panes panes_;
  Playback playback_;
  std::unique_ptr<Subject> subject_;
  /// It waits while the user is asked about the present one's unsaved work.
  std::unique_ptr<Subject> next_;
  std::unique_ptr<Presenter> presenter_;
  std::optional<LiveUi> ui_;
  std::optional<editor_link::EditorLink> editors_;
};

}  // namespace
}  // namespace app

Result<void> live(const AppDesc& desc, const LiveOptions& options) {
  AppDesc found = desc;
  // First, so that a mistyped name is not hidden by a missing display.
  KILN_TRY(found.input, project::find_input(desc.input));
  auto opened = app::Window::open(app::window_title(found), {found.width, found.height});
  if (!opened && opened.error().front().code == codes::no_display)
    opened.error().front().message += "; `kiln render` needs no display";
  KILN_TRY(const auto window, std::move(opened));
  ui::apply_style(window->content_scale(), window->framebuffer_scale());

  KILN_TRY(const auto device, app::CheckedDevice::open(found, window->device_desc()));
  Result<void> viewed = app::FrameLoop(*window, device->device(), options).run(found);
  Result<void> closed = device->close();
  return viewed ? closed : viewed;
}

}  // namespace kiln
