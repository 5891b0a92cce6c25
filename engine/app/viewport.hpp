// The tile that shows the scene's picture. It turns the pointer into the scene's input, a probe or a zoom.
#pragma once

#include <kiln/inspector.hpp>

#include "engine/app/picture_placement.hpp"
#include "engine/scene/readback.hpp"
#include "engine/scene/scene.hpp"
#include "engine/ui/common/tiles.hpp"

namespace kiln::app {

/// Destroy it once its frames have completed.
class Viewport {
 public:
  struct Reading {
    /// From the picture's top left.
    std::array<std::uint32_t, 2> pixel{};
    std::array<double, 4> value{};
  };

  Viewport(const gpu::Vulkan& vk, scene::Scene& scene) : vk_(vk), scene_(scene) {}

  /// Call it in each frame before the scene is recorded. With `is_probing`, a click is for the probe.
  [[nodiscard]] scene::Pointer take_input(ui::Rect tile, bool is_probing);
  /// Call it afterwards. It passes a click on to the probe, and draws the probe's mark and the margins.
  void draw(const gpu::Frame& frame, const InspectorPanels& panels);
  /// Writes the whole of a window's image, which is in the layout TRANSFER_DST_OPTIMAL.
  void fill_window(VkCommandBuffer cmd, VkImage image, VkExtent2D size);

  /// In this frame.
  [[nodiscard]] VkExtent2D picture_size() const { return picture_size_; }
  /// The whole picture's, at its zoom and in ImGui's units.
  [[nodiscard]] ImVec2 shown_size() const { return shown_rect().size(); }
  /// Of the pixel under the pointer. It lags by the frames in flight.
  [[nodiscard]] const std::optional<Reading>& reading() const { return reading_; }
  [[nodiscard]] bool was_probed() const { return probes_; }

  /// Without it the picture has the tile's size.
  std::optional<VkExtent2D> chosen_size;
  /// The picture keeps its size, whatever is chosen.
  bool is_size_locked = false;
  PicturePlacement placement;

 private:
  void move_view(PicturePlacement::Point pointer, bool is_dragged);
  void read_pixel(const gpu::Frame& frame);
  [[nodiscard]] ui::Rect shown_rect() const;

  const gpu::Vulkan& vk_;
  scene::Scene& scene_;
  ui::Rect tile_;
  VkExtent2D picture_size_{1, 1};
  scene::Pointer pointer_;
  bool is_hovered_ = false;
  bool probes_ = false;
  /// A touchpad scrolls by fractions of a notch.
  float unspent_scroll_ = 0;

  std::optional<Reading> reading_;
  /// The pixel that is on its way from the device, and the frame that copies it.
  scene::ImageCopy sample_;
  std::optional<std::array<std::uint32_t, 2>> sampled_pixel_;
  std::int64_t sampled_frame_ = -1;
};

}  // namespace kiln::app
