// A small copy of the program's picture, in which a click chooses the probe's pixel.
#pragma once

#include "engine/layer/inspect/inspected_device.hpp"
#include "engine/ui/inspector/panels.hpp"
#include "engine/ui/remote/messages.hpp"

namespace kiln::layer {

class PictureTile {
 public:
  explicit PictureTile(InspectedDevice& device) : device_(device) {}

  /// Takes the copy that was asked for, and asks for the next. Returns whether the picture has changed.
  bool refresh();
  /// Null until there is one.
  [[nodiscard]] const remote::Texture* texture() const {
    return texture_.picture.width != 0 ? &texture_ : nullptr;
  }

  /// As of the last `draw`, in ImGui's units.
  [[nodiscard]] ImVec2 size() const { return size_; }
  /// Returns whether it started or moved the probe.
  bool draw(const inspector::View& view, bool can_probe);

 private:
  InspectedDevice& device_;
  remote::Texture texture_{reinterpret_cast<ImTextureID>(this)};
  ImVec2 size_;
  std::array<std::uint32_t, 2> pixels_{};
};

}  // namespace kiln::layer
