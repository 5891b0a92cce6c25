// All that the window shows of a device: the pipelines and the picture, beside the code and the panels of the
// selected pipeline.
#pragma once

#include "engine/layer/inspect/picture_tile.hpp"
#include "engine/layer/inspect/pipeline_table.hpp"
#include "engine/ui/common/layout_file.hpp"
#include "engine/ui/common/notices.hpp"
#include "engine/ui/common/recovery.hpp"
#include "engine/ui/remote/input_queue.hpp"

namespace kiln::layer {

class Workbench {
 public:
  /// `send` takes what the window must do.
  Workbench(InspectedDevice& device, const std::filesystem::path& layout_name,
            std::function<void(const remote::ToWindow&)> send)
      : device_(device), send_(std::move(send)), layout_(layout_name) {}

  /// Looks at the device again. Returns whether a frame might now look different.
  bool refresh();
  /// Within an ImGui frame. The other calls have no ImGui context.
  void draw(remote::InputQueue& inputs);

  /// Sends the picture again, to a window that has dropped it.
  void send_picture() const;
  void ask_to_close() { is_closing_ = true; }
  /// The window has gone. The program draws from its files again, with nothing tinted, hidden or probed.
  void leave();

 private:
  [[nodiscard]] std::vector<std::uint64_t> signs_of_change() const;
  void follow_selection(const inspector::View& view);
  void draw_tiles(const inspector::View& view);
  void draw_code_tile(const inspector::View& view) const;
  void draw_tabs(const inspector::View& view);
  void draw_questions();

  InspectedDevice& device_;
  Runtime& runtime_ = device_.runtime();
  std::function<void(const remote::ToWindow&)> send_;
  PipelineTable table_{device_};
  PictureTile picture_{device_};
  ui::RestoreOffer offer_;
  std::vector<std::filesystem::path> searched_files_;
  ui::Notices notices_;

  std::vector<std::uint64_t> signs_;
  std::uint64_t frames_ = 0;
  /// The program made no frame between the last two refreshes.
  bool is_idle_ = false;
  std::uint64_t selected_id_ = 0;
  /// The selection has changed, and its files are not known yet.
  bool seeks_file_ = false;
  bool opens_probe_ = false;
  bool is_closing_ = false;
  ui::LayoutFile layout_;
};

}  // namespace kiln::layer
