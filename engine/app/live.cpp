// The window of `kiln live`: its frame loop, and what its keys do.
#include <algorithm>

#include <imgui.h>

#include <kiln/debug.hpp>
#include <kiln/inspector.hpp>

#include "engine/app/frames.hpp"
#include "engine/app/graph_editing.hpp"
#include "engine/app/notices.hpp"
#include "engine/app/playback.hpp"
#include "engine/app/recovery.hpp"
#include "engine/app/scene_views.hpp"
#include "engine/app/screenshot.hpp"
#include "engine/app/session.hpp"
#include "engine/app/swapchain.hpp"
#include "engine/app/ui_renderer.hpp"
#include "engine/app/ui_style.hpp"
#include "engine/app/user_editor.hpp"
#include "engine/app/window.hpp"
#include "engine/gpu/commands.hpp"
#include "engine/scene/resources.hpp"
#include "shadergen/platform/stop_signals.hpp"

namespace kiln {
namespace app {
namespace {

constexpr std::uint32_t window_frames_in_flight = 2;

constexpr std::pair<const char*, const char*> shortcut_list[] = {{"F1", "Show or hide the inspector"},
                                                                 {"F2", "Show or hide the code"},
                                                                 {"F3", "Show or hide the graph editor"},
                                                                 {"F5", "Pause or play"},
                                                                 {"F6", "Step one frame"},
                                                                 {"F7", "Set the clock to zero"},
                                                                 {"F12", "Save a screenshot"}};

class Viewer {
 public:
  Viewer(const AppDesc& desc, const LiveOptions& options, Window& window, Session& session,
         Swapchain swapchain)
      : desc_(desc),
        window_(window),
        session_(session),
        swapchain_(std::move(swapchain)),
        graphs_(desc, options, session),
        show_inspector_(options.inspector) {}

  Result<void> run() {
    KILN_TRY(ui_, UiRenderer::create(session_.device(), swapchain_.format(), window_frames_in_flight));
    KILN_TRY(frames_, Frames::create(session_.device(), window_frames_in_flight));
    views_.emplace(vk_, scene_, *ui_);
    // A GPU is paced by presenting. A CPU device is not, and would take every core.
    const bool needs_pacing = vk_.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    for (Clock::time_point due = Clock::now(); !closed_;) {
      window_.handle_events(due);
      if (window_.is_interrupted()) {
        recovery_.keep();
        return {};
      }
      due = Clock::now() + (needs_pacing ? std::chrono::microseconds(16'667) : std::chrono::microseconds());
      if (Result<void> drawn = draw_frame(); !drawn) {
        recovery_.keep();
        return drawn;
      }
    }
    return {};
  }

 private:
  using Clock = std::chrono::steady_clock;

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
    const scene::FrameInput moment = playback_.next({.size = graphs_.picture_size(image->size),
                                                     .pointer = input.pointer,
                                                     .keys = input.keys,
                                                     .timed = show_inspector_},
                                                    debugger_.watched().has_value());
    KILN_CHECK(scene_.record(frame, moment));
    KILN_CHECK(draw_graphs(frame, moment));
    for (const Shortcut shortcut : input.shortcuts) obey(shortcut, frame);
    closing_ |= input.wants_to_close;
    draw_ui(frame, moment.size);
    KILN_CHECK(show(frame, *image));
    return finish_screenshot();
  }

  Result<void> show(const gpu::Frame& frame, const Swapchain::Image& image) {
    // The semaphore is waited for at the transfer stage, so the change of layout must come after that.
    gpu::image_barrier(vk_, frame.cmd, image.handle, {gpu::transfer_write.stages}, gpu::transfer_write);
    scene_.blit_picture(frame.cmd, image.handle);
    gpu::image_barrier(vk_, frame.cmd, image.handle, gpu::transfer_write, gpu::colour_attachment);
    KILN_CHECK(ui_->draw(frame, image.view, image.size));
    gpu::image_barrier(
        vk_, frame.cmd, image.handle, gpu::colour_attachment,
        {.stages = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, .layout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR});
    KILN_CHECK(frames_->submit(image.acquired, image.rendered));
    return swapchain_.present();
  }

  void obey(Shortcut shortcut, const gpu::Frame& frame) {
    InspectorHost::Clock& clock = playback_.clock;
    switch (shortcut) {
      case Shortcut::inspector:
        show_inspector_ = !show_inspector_;
        break;
      case Shortcut::code:
        windows_.code_is_open = !std::exchange(show_inspector_, true) || !windows_.code_is_open;
        break;
      case Shortcut::graphs:
        graphs_.toggle();
        break;
      case Shortcut::pause:
        clock.paused = !clock.paused;
        break;
      case Shortcut::step:
        clock.paused = clock.step = true;
        break;
      case Shortcut::restart:
        clock.time = 0;
        break;
      case Shortcut::save:
        save();
        break;
      case Shortcut::screenshot:
        if (scene::Image* picture = scene_.resources().picture(); picture != nullptr && !screenshot_) {
          if (!tell(scene::copy_image(vk_, frame.cmd, *picture, screenshot_.emplace()))) screenshot_.reset();
        }
    }
  }

  Result<void> finish_screenshot() {
    if (!screenshot_) return {};
    KILN_CHECK(frames_->finish());
    tell(write_screenshot(desc_.input, *std::exchange(screenshot_, std::nullopt))
             .map([&](const std::filesystem::path& file) { notices_.flash("Saved " + file.string()); }));
    return {};
  }

  Result<void> draw_graphs(const gpu::Frame& frame, scene::FrameInput moment) {
    const bool was_shown = graphs_.is_shown();
    moment.replay = scene::Replay::none;
    moment.timed = false;
    KILN_CHECK(graphs_.draw(frame, moment));
    // The inspector would cover the nodes.
    if (graphs_.is_shown() && !was_shown) show_inspector_ = false;
    return {};
  }

  void draw_ui(const gpu::Frame& frame, VkExtent2D picture) {
    const auto open_file = [&](const std::filesystem::path& file, std::uint32_t line) {
      tell(open_in_editor(file, line));
    };
    float free_width = ImGui::GetIO().DisplaySize.x;
    if (show_inspector_) {
      InspectorHost host = views_->describe(frame);
      const ImVec2 scale = ImGui::GetIO().DisplayFramebufferScale;
      host.picture_size = {static_cast<float>(picture.width) / scale.x,
                           static_cast<float>(picture.height) / scale.y};
      host.clock = &playback_.clock;
      host.windows = &windows_;
      host.open_in_editor = open_file;
      host.shortcuts = shortcut_list;
      if (scene_.has_unsaved_parameters()) host.save_parameters = [&] { tell(scene_.save_parameters()); };
      draw_inspector(runtime_, host, &show_inspector_);
      free_width -= windows_.main_width;
    } else {
      debugger_.watch(std::nullopt);
    }
    const Diagnostics standing = standing_diagnostics();
    if (const Diagnostic* clicked = notices_.draw(standing, free_width))
      open_file(clicked->file, clicked->line);
    if (closing_) {
      go_on_closing();
    } else {
      tell(recovery_.offer());
    }
    ImGui::Render();
    if (ImGui::GetIO().WantSaveIniSettings || closed_) tell(save_ui_layout());
  }

  [[nodiscard]] Diagnostics standing_diagnostics() const {
    Diagnostics standing = scene_.errors();
    for (const Pipeline pipeline : runtime_.pipelines()) {
      std::ranges::copy_if(runtime_.status(pipeline).diagnostics, std::back_inserter(standing),
                           [](const Diagnostic& diagnostic) { return diagnostic.code == "loop-budget"; });
    }
    if (show_inspector_ && windows_.code_is_open) return standing;
    for (const auto& [file, bytes] : unsaved_sources(runtime_))
      standing.push_back({Severity::warning, "file-unsaved",
                          "the picture shows unsaved text, not the file (F2)", file.string()});
    return standing;
  }

  void go_on_closing() {
    std::string unsaved = graphs_.has_unsaved_edits() ? "the graph" : "";
    if (scene_.has_unsaved_parameters()) unsaved += unsaved.empty() ? "parameters" : ", parameters";
    for (const auto& [file, bytes] : unsaved_sources(runtime_))
      unsaved += (unsaved.empty() ? "" : ", ") + file.filename().string();
    const Closing answer = unsaved.empty() ? Closing::discard : ask_before_closing(unsaved);
    closed_ = answer == Closing::discard || (answer == Closing::save && save());
    closing_ = answer == Closing::undecided;
  }

  bool save() {
    bool saved = tell(save_sources(runtime_));
    saved &= tell(graphs_.save());
    if (scene_.has_unsaved_parameters()) saved &= tell(scene_.save_parameters());
    if (saved) notices_.flash("Saved.");
    return saved;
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
  Runtime& runtime_ = session_.runtime();
  scene::Scene& scene_ = session_.scene();
  Debugger debugger_{runtime_};
  Swapchain swapchain_;
  std::unique_ptr<UiRenderer> ui_;
  std::optional<SceneViews> views_;
  std::optional<scene::ImageCopy> screenshot_;
  GraphEditing graphs_;
  Recovery recovery_{desc_, session_, graphs_};
  Notices notices_;
  Playback playback_;
  InspectorHost::Windows windows_;
  bool show_inspector_;
  bool closing_ = false;
  bool closed_ = false;
  /// Last, since it waits for the frames that use all of the above.
  std::unique_ptr<Frames> frames_;
};

Result<void> view(const AppDesc& desc, const LiveOptions& options, Window& window, Session& session) {
  KILN_TRY(Swapchain swapchain, Swapchain::create(session.device(), window_frames_in_flight));
  Viewer viewer(desc, options, window, session, std::move(swapchain));
  const platform::StopSignals signals([&window] { window.interrupt(); });
  return viewer.run();
}

}  // namespace
}  // namespace app

Result<void> live(const AppDesc& desc, const LiveOptions& options) {
  AppDesc found = desc;
  // First, so that a mistyped name is not hidden by a missing display.
  KILN_TRY(found.input, scene::find_input(desc.input));
  KILN_TRY(const auto window,
           app::Window::open(found.input.string() + " - Kiln", {found.width, found.height}));
  app::apply_ui_style(window->content_scale(), window->framebuffer_scale());
  app::load_ui_layout();

  const auto follow_edits = [&](RuntimeDesc& runtime) {
    runtime.loop_budget = options.loop_budget;
    runtime.wake = [&window] { window->wake(); };
  };
  KILN_TRY(const auto session, app::Session::open(found, window->device_desc(), follow_edits));
  Result<void> viewed = app::view(found, options, *window, *session);
  Result<void> closed = session->close();
  return viewed ? closed : viewed;
}

}  // namespace kiln
