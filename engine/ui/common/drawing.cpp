#include "engine/ui/common/drawing.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <span>

namespace kiln::ui {

void Drawing::add_rendered_frame() {
  const ImDrawData& data = *ImGui::GetDrawData();
  for (int at = 0; at < data.CmdListsCount; ++at) {
    const ImDrawList& list = *data.CmdLists[at];
    for (const ImDrawCmd& command : list.CmdBuffer) {
      if (command.ElemCount == 0) continue;
      const ImVec4& clip = command.ClipRect;
      batches.push_back({.texture = command.GetTexID(),
                         .clip = {clip.x, clip.y, clip.z, clip.w},
                         .first_index = static_cast<std::uint32_t>(indices.size()) + command.IdxOffset,
                         .index_count = command.ElemCount,
                         .first_vertex = static_cast<std::uint32_t>(vertices.size()) + command.VtxOffset});
    }
    vertices.insert(vertices.end(), list.VtxBuffer.begin(), list.VtxBuffer.end());
    indices.insert(indices.end(), list.IdxBuffer.begin(), list.IdxBuffer.end());
  }
}

bool Drawing::is_sound() const {
  return std::ranges::all_of(batches, [&](const Batch& batch) {
    if (batch.index_count == 0 || std::uint64_t{batch.first_index} + batch.index_count > indices.size())
      return false;
    const ImDrawIdx highest =
        std::ranges::max(std::span(indices).subspan(batch.first_index, batch.index_count));
    return std::uint64_t{batch.first_vertex} + highest < vertices.size() &&
           std::ranges::none_of(batch.clip, [](float edge) { return std::isnan(edge); });
  });
}

bool Drawing::operator==(const Drawing& other) const {
  const std::span bytes = std::as_bytes(std::span(vertices));
  return batches == other.batches && indices == other.indices && vertices.size() == other.vertices.size() &&
         (bytes.empty() || std::memcmp(bytes.data(), other.vertices.data(), bytes.size()) == 0);
}

Picture font_picture() {
  unsigned char* pixels = nullptr;
  int width = 0;
  int height = 0;
  ImGui::GetIO().Fonts->GetTexDataAsRGBA32(&pixels, &width, &height);
  Picture font{static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
  font.pixels.assign(pixels, pixels + std::size_t{4} * font.width * font.height);
  return font;
}

}  // namespace kiln::ui
