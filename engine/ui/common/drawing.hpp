// What a frame of Dear ImGui drew, in a form that outlives the frame and can be sent to another process.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <imgui.h>

#include <kiln/picture.hpp>

namespace kiln::ui {

struct Drawing {
  /// Triangles with one texture and one clip rectangle.
  struct Batch {
    ImTextureID texture{};
    /// Left, top, right and bottom, in ImGui's units.
    std::array<float, 4> clip{};
    std::uint32_t first_index = 0;
    std::uint32_t index_count = 0;
    /// It is added to each index.
    std::uint32_t first_vertex = 0;

    bool operator==(const Batch&) const = default;
  };

  /// Lays the current context's last rendered frame over what is here.
  void add_rendered_frame();
  /// Whether every batch stays within the indices and the vertices.
  [[nodiscard]] bool is_sound() const;
  bool operator==(const Drawing& other) const;

  std::vector<ImDrawVert> vertices;
  std::vector<ImDrawIdx> indices;
  std::vector<Batch> batches;
};

/// Builds the current context's font.
[[nodiscard]] Picture font_picture();

}  // namespace kiln::ui
