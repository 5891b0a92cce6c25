// Decides which nodes have a tile in the sheet of thumbnails, and asks the host to draw it.
#pragma once

#include <kiln/graph_editor.hpp>

#include "geometry.hpp"

namespace kiln::editor {

class Thumbnails {
 public:
  explicit Thumbnails(std::function<ImTextureID(const ThumbnailSheet&)> draw) : draw_(std::move(draw)) {}

  /// Tiles go to other nodes only while the view is `at_rest`, since that builds a pipeline.
  void update(const Document& document, const Viewport& view, bool at_rest);

  [[nodiscard]] ImTextureID texture() const { return texture_; }
  /// In texture coordinates.
  [[nodiscard]] std::optional<Box> tile_of(const std::string& id) const;

 private:
  bool assign_tiles(const Document& document, const Viewport& view);
  [[nodiscard]] std::uint32_t rows() const;

  std::function<ImTextureID(const ThumbnailSheet&)> draw_;
  /// A node keeps its tile, so that the others do not jump while a new pipeline is on its way.
  std::vector<std::string> tiles_;
  std::string sheet_;
  std::uint64_t sheet_revision_ = 0;
  std::uint64_t document_revision_ = 0;
  ImTextureID texture_{};
};

}  // namespace kiln::editor
