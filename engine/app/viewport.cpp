#include "engine/app/viewport.hpp"

#include <algorithm>
#include <cmath>

#include "engine/app/presenter.hpp"
#include "engine/gpu/commands.hpp"
#include "engine/ui/common/style.hpp"

namespace kiln::app {
namespace {

constexpr const char* viewport_window = "##viewport";

PicturePlacement::Point in_pixels(ImVec2 units) {
  const ImVec2 scale = ImGui::GetIO().DisplayFramebufferScale;
  return {units.x * scale.x, units.y * scale.y};
}

PicturePlacement::Pixels in_whole_pixels(ImVec2 units) {
  const auto [x, y] = in_pixels(units);
  return {static_cast<std::int32_t>(std::lround(x)), static_cast<std::int32_t>(std::lround(y))};
}

std::vector<VkImageBlit> blits_of(const PicturePlacement& placement, const scene::SceneImage& picture) {
  const auto width = static_cast<std::int32_t>(picture.shape().size[0]);
  const auto height = static_cast<std::int32_t>(picture.shape().size[1]);
  const auto row = [&](std::int32_t from_top) {
    return picture.is_upside_down() ? height - from_top : from_top;
  };
  const VkImageSubresourceLayers colour{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
  std::vector<VkImageBlit> blits;
  for (const PicturePlacement::Strip& x : placement.strips(0, width)) {
    for (const PicturePlacement::Strip& y : placement.strips(1, height)) {
      blits.push_back({.srcSubresource = colour,
                       .srcOffsets = {{x.from_start, row(y.from_start), 0}, {x.from_end, row(y.from_end), 1}},
                       .dstSubresource = colour,
                       .dstOffsets = {{x.to_start, y.to_start, 0}, {x.to_end, y.to_end, 1}}});
    }
  }
  return blits;
}

bool fills_image(std::span<const VkImageBlit> blits, VkExtent2D size) {
  std::int64_t pixels = 0;
  for (const VkImageBlit& blit : blits) {
    const auto& [start, end] = blit.dstOffsets;
    pixels += std::int64_t{end.x - start.x} * (end.y - start.y);
  }
  return pixels == std::int64_t{size.width} * size.height;
}

}  // namespace

scene::Pointer Viewport::take_input(ui::Rect tile, bool is_probing) {
  tile_ = tile;
  const auto [left, top] = in_whole_pixels(tile.low);
  const auto [right, bottom] = in_whole_pixels(tile.high);
  const PicturePlacement::Pixels room{std::max(right - left, 1), std::max(bottom - top, 1)};
  if (!is_size_locked) {
    picture_size_ = chosen_size.value_or(
        VkExtent2D{static_cast<std::uint32_t>(room[0]), static_cast<std::uint32_t>(room[1])});
  }
  placement.arrange(
      {left, top}, room,
      {static_cast<std::int32_t>(picture_size_.width), static_cast<std::int32_t>(picture_size_.height)});

  const ImGuiIO& io = ImGui::GetIO();
  bool is_held = false;
  ui::draw_bare_tile(viewport_window, tile, {}, [&] {
    ImGui::InvisibleButton("picture", ImGui::GetWindowSize(),
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                               ImGuiButtonFlags_MouseButtonMiddle);
    is_hovered_ = ImGui::IsItemHovered();
    is_held = ImGui::IsItemActive();
    // A drag stays what it began as.
    if (ImGui::IsItemActivated()) probes_ = is_probing || io.KeyCtrl;
  });
  const bool is_pressed = is_held && io.MouseDown[ImGuiMouseButton_Left];
  const bool is_panned =
      is_held && (io.MouseDown[ImGuiMouseButton_Right] || io.MouseDown[ImGuiMouseButton_Middle]);
  const bool moves_camera = !io.KeyCtrl && scene_.reads_camera();
  probes_ &= is_pressed;
  pointer_.pressed = is_pressed && !probes_;
  pointer_.panning = is_panned && moves_camera;
  pointer_.scroll = is_hovered_ && moves_camera ? io.MouseWheel : 0;
  if ((is_hovered_ || is_held) && ImGui::IsMousePosValid()) {
    if (!moves_camera) move_view(in_pixels(io.MousePos), is_panned);
    const auto [x, y] = placement.to_picture(in_pixels(io.MousePos));
    pointer_.x = static_cast<float>(x);
    pointer_.y = static_cast<float>(y);
  }
  return pointer_;
}

void Viewport::move_view(PicturePlacement::Point pointer, bool is_dragged) {
  const ImGuiIO& io = ImGui::GetIO();
  // The pointer may have come a long way to where the button went down.
  const bool is_new =
      ImGui::IsMouseClicked(ImGuiMouseButton_Right) || ImGui::IsMouseClicked(ImGuiMouseButton_Middle);
  if (is_dragged && !is_new) placement.pan(in_pixels(io.MouseDelta));
  unspent_scroll_ += io.MouseWheel;
  const auto steps = static_cast<int>(unspent_scroll_);
  unspent_scroll_ -= static_cast<float>(steps);
  // The middle of the pointer's pixel, or zooming in would drift to that pixel's corner.
  if (steps != 0) placement.zoom_at({pointer[0] + 0.5, pointer[1] + 0.5}, steps);
}

void Viewport::draw(const gpu::Frame& frame, const InspectorPanels& panels) {
  read_pixel(frame);
  const ui::Rect shown = shown_rect();
  if (probes_ && ImGui::IsMousePosValid())
    panels.probe_at({ImGui::GetMousePos().x - shown.low.x, ImGui::GetMousePos().y - shown.low.y});

  ui::draw_bare_tile(viewport_window, tile_, {}, [&] {
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    if (scene_.shown_image() == nullptr) return canvas.AddRectFilled(tile_.low, tile_.high, ui::frame_colour);
    const ui::Rect margins[] = {{tile_.low, {tile_.high.x, shown.low.y}},
                                {tile_.low, {shown.low.x, tile_.high.y}},
                                {{tile_.low.x, shown.high.y}, tile_.high},
                                {{shown.high.x, tile_.low.y}, tile_.high}};
    for (const ui::Rect& margin : margins) {
      if (margin.size().x > 0 && margin.size().y > 0)
        canvas.AddRectFilled(margin.low, margin.high, ui::frame_colour);
    }
    panels.draw_probe_mark(canvas, shown.low);
  });
}

void Viewport::read_pixel(const gpu::Frame& frame) {
  scene::SceneImage* const image = scene_.shown_image();
  const bool is_on_picture = is_hovered_ && image != nullptr && pointer_.x >= 0 && pointer_.y >= 0 &&
                             pointer_.x < static_cast<float>(picture_size_.width) &&
                             pointer_.y < static_cast<float>(picture_size_.height);
  if (!is_on_picture) {
    reading_.reset();
    sampled_pixel_.reset();
  }
  if (!is_on_picture || sampled_frame_ > frame.completed) return;
  if (sampled_pixel_) reading_ = {*std::exchange(sampled_pixel_, std::nullopt), sample_.at(0, 0)};

  const std::array<std::uint32_t, 3>& size = image->shape().size;
  const std::array pixel{static_cast<std::uint32_t>(double{pointer_.x} * size[0] / picture_size_.width),
                         static_cast<std::uint32_t>(double{pointer_.y} * size[1] / picture_size_.height)};
  sampled_frame_ = frame.number;
  if (scene::sample_image(vk_, frame.cmd, *image, {.start = pixel, .size = {1, 1}, .pointer = pixel},
                          sample_))
    sampled_pixel_ = pixel;
}

void Viewport::fill_window(VkCommandBuffer cmd, VkImage image, VkExtent2D size) {
  scene::SceneImage* const source = scene_.shown_image();
  const std::vector<VkImageBlit> blits =
      source != nullptr ? blits_of(placement, *source) : std::vector<VkImageBlit>();
  if (!fills_image(blits, size)) {
    clear_to_tile_colour(vk_, cmd, image);
    gpu::image_barrier(vk_, cmd, image, gpu::transfer_write, gpu::transfer_write);
  }
  if (blits.empty()) return;
  source->current().prepare(vk_, cmd, gpu::transfer_read);
  const bool is_smooth = source->can_filter() && placement.scale() != std::floor(placement.scale());
  vk_.CmdBlitImage(cmd, *source->current().image.handle, gpu::transfer_read.layout, image,
                   gpu::transfer_write.layout, gpu::count(blits), blits.data(),
                   is_smooth ? VK_FILTER_LINEAR : VK_FILTER_NEAREST);
}

ui::Rect Viewport::shown_rect() const {
  const ImVec2 scale = ImGui::GetIO().DisplayFramebufferScale;
  const auto in_units = [&](PicturePlacement::Pixels pixels) {
    return ImVec2(static_cast<float>(pixels[0]) / scale.x, static_cast<float>(pixels[1]) / scale.y);
  };
  return {in_units(placement.start()), in_units(placement.end())};
}

}  // namespace kiln::app
