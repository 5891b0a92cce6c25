// Files that were dropped on a window, for whichever of Kiln's widgets lies under the pointer.
#pragma once

#include <algorithm>
#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include <imgui.h>

namespace kiln {

/// The host fills it for one frame, from its window library. What is left after that frame, no widget wanted.
struct FileDrop {
  using Filter = std::function<bool(const std::filesystem::path&)>;

  /// Removes the first file that `accepts`, if the drop was in a visible part of that rectangle of the
  /// current window.
  [[nodiscard]] std::optional<std::filesystem::path> take_within(ImVec2 low, ImVec2 high,
                                                                 const Filter& accepts = {}) {
    if (files.empty() || point.x < low.x || point.y < low.y || point.x >= high.x || point.y >= high.y ||
        !ImGui::IsRectVisible(point, {point.x + 1, point.y + 1}))
      return std::nullopt;
    const auto found = accepts ? std::ranges::find_if(files, accepts) : files.begin();
    if (found == files.end()) return std::nullopt;
    std::filesystem::path file = std::move(*found);
    files.erase(found);
    return file;
  }

  /// The same, for the item that was drawn last.
  [[nodiscard]] std::optional<std::filesystem::path> take_on_item(const Filter& accepts = {}) {
    return take_within(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), accepts);
  }

  std::vector<std::filesystem::path> files;
  /// In ImGui's units.
  ImVec2 point;
};

}  // namespace kiln
