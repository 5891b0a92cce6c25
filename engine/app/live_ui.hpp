// What `kiln live` draws over the picture, and what its keys do.
#pragma once

#include "engine/app/recovery.hpp"
#include "engine/app/scene_views.hpp"
#include "engine/app/window.hpp"
#include "engine/ui/common/notices.hpp"

namespace kiln::app {

/// Writes NAME-1.png in the current folder, or the first such name that is free, and returns that.
[[nodiscard]] Result<std::filesystem::path> write_screenshot(const std::filesystem::path& input,
                                                             const scene::ImageCopy& copy);

/// Starts the command in KILN_EDITOR, or else xdg-open, and does not wait for it. The command is split at
/// spaces, and no shell reads it. In its words {file} and {line} are filled in; with no {file}, the file
/// comes last.
[[nodiscard]] Result<void> open_in_editor(const std::filesystem::path& file, std::uint32_t line);

class LiveUi {
 public:
  LiveUi(const AppDesc& desc, const LiveOptions& options, Session& session, UiRenderer& renderer,
         InspectorHost::Clock& clock)
      : desc_(desc),
        session_(session),
        clock_(clock),
        views_(session.device().vk(), session.scene(), renderer),
        graphs_(desc, options, session, drop_),
        show_inspector_(options.inspector) {}

  /// The scene's input, but for the time. The panels decide its size, and whether its passes are timed.
  [[nodiscard]] scene::FrameInput scene_input(const Window::Input& input, VkExtent2D window) const {
    return {.size = window, .keys = input.keys, .timed = show_inspector_, .covered_share = covered_share_};
  }
  /// Handles the input and ends ImGui's frame. Call it once the scene has been recorded from `recorded`.
  [[nodiscard]] Result<void> draw(const gpu::Frame& frame, const Window::Input& input,
                                  scene::FrameInput recorded);

  /// If the last `draw` took a screenshot, save it once that frame has completed.
  [[nodiscard]] bool has_screenshot() const { return screenshot_.has_value(); }
  void save_screenshot();

  /// The user has closed the window, and has said what becomes of unsaved edits.
  [[nodiscard]] bool is_closed() const { return closed_; }
  /// For when the window has to go without asking.
  void keep_unsaved_edits() { recovery_.keep(); }

 private:
  void obey(Shortcut shortcut, const gpu::Frame& frame);
  void draw_panels(const gpu::Frame& frame, VkExtent2D picture);
  [[nodiscard]] Diagnostics standing_diagnostics() const;
  void go_on_closing();
  [[nodiscard]] bool has_values_to_save() const;
  bool save();
  /// Shows and logs a failure. Returns whether the result is a success.
  bool report(const Result<void>& result);

  const AppDesc& desc_;
  Session& session_;
  Runtime& runtime_ = session_.runtime();
  scene::Scene& scene_ = session_.scene();
  InspectorHost::Clock& clock_;
  FileDrop drop_;
  SceneViews views_;
  GraphEditing graphs_;
  Recovery recovery_{desc_, session_, graphs_};
  ui::Notices notices_;
  InspectorHost::Windows windows_;
  std::optional<scene::ImageCopy> screenshot_;
  bool show_inspector_;
  /// As FrameInput's, of the last frame.
  double covered_share_ = 0;
  bool closing_ = false;
  bool closed_ = false;
};

}  // namespace kiln::app
