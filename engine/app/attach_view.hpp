// The frame loop of `kiln attach`'s window. It draws only when something has changed.
#pragma once

#include "engine/app/attach_window.hpp"
#include "engine/app/presenter.hpp"
#include "engine/app/window.hpp"
#include "engine/ui/remote/inspectors.hpp"

namespace kiln::app {

class AttachView {
 public:
  AttachView(const AttachWindowDesc& desc, Window& window, channel::Channel& channel);

  /// Until the window is closed or interrupted. However it ends, unsaved text is kept.
  [[nodiscard]] Result<void> run();

 private:
  using Clock = std::chrono::steady_clock;

  Result<void> loop(const Device& device);
  /// Returns whether there was any.
  bool forward_input();
  [[nodiscard]] bool is_closed() const;
  /// Returns whether the window should be looked at again soon.
  Result<bool> draw(const Device& device, Presenter& presenter);
  [[nodiscard]] ui::Drawing inspector_drawing() const;
  void await_last_words();

  const AttachWindowDesc& desc_;
  Window& window_;
  remote::Inspectors inspectors_;
  std::string problem_;
  bool is_closing_ = false;
  bool has_popup_ = false;

  /// By the ids that `textures_of_` gave them.
  std::map<ImTextureID, gpu::Image> textures_;
  channel::Peer textures_of_ = 0;
  /// What the window shows: the inspector's part, and its own.
  std::optional<std::pair<ui::Drawing, ui::Drawing>> presented_;
};

}  // namespace kiln::app
