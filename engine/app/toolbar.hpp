// The bars along the top and the bottom of `kiln live`.
#pragma once

#include "engine/app/captures.hpp"
#include "engine/app/panes.hpp"
#include "engine/app/viewport.hpp"
#include "engine/ui/common/notices.hpp"

namespace kiln::app {

class Toolbar {
 public:
  Toolbar(Panes& panes, Viewport& viewport, Captures& captures, InspectorHost::Clock& clock)
      : panes_(panes), viewport_(viewport), captures_(captures), clock_(clock) {}

  void draw(ui::Rect place, const InspectorPanels& panels);

 private:
  /// What follows the timeline. In a narrow window the last of them go into a menu.
  enum Group : std::uint8_t {
    rate_and_size,
    zoom_menu,
    capture_buttons,
    pane_buttons,
    key_list,
    group_count
  };

  [[nodiscard]] static float gap_before(std::size_t group);
  /// With that many groups in the bar, and the menu's button if any are left.
  [[nodiscard]] float width_of_tools(std::size_t shown) const;
  void draw_group(std::size_t group, const InspectorPanels& panels);
  void draw_size_menu();
  void draw_zoom_menu();
  void draw_frame_rate();
  void draw_capture_buttons();
  void draw_pane_buttons();

  Panes& panes_;
  Viewport& viewport_;
  Captures& captures_;
  InspectorHost::Clock& clock_;
  /// As each was last drawn.
  std::array<float, group_count> group_widths_{};
  std::array<int, 2> typed_size_{};
  const char* clip_extension_ = ".mp4";
  /// The rate is counted over half a second, so that it can be read.
  float frames_per_second_ = 0;
  float counted_frames_ = 0;
  float counted_seconds_ = 0;
};

/// The latest notice or else `standing`, and the pixel under the pointer.
void draw_status_bar(ui::Rect place, const ui::Notices& notices, const std::string& standing,
                     const std::optional<Viewport::Reading>& reading);

}  // namespace kiln::app
