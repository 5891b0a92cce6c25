#include "thumbnails.hpp"

#include <algorithm>
#include <utility>

#include <kiln/detail/thumbnails.hpp>

namespace kiln::editor {
namespace {

constexpr std::size_t max_tiles = 128;

}  // namespace

bool Thumbnails::assign_tiles(const Document& document, const Viewport& view) {
  // A small graph has a tile for every node, so that looking round it builds nothing.
  const std::size_t count = document.cards().size();
  std::set<std::string> wanted;
  for (std::size_t i = 0; i < count && wanted.size() < max_tiles; ++i) {
    if (count <= max_tiles ||
        (view.scale >= legible_scale && CardLayout(document, i).box().overlaps(view.visible())))
      wanted.insert(document.node(i).id);
  }
  bool changed = false;
  for (const std::string& id : wanted) {
    if (std::ranges::count(tiles_, id) != 0) continue;
    const auto spare = std::ranges::find_if(tiles_, [&](const std::string& other) {
      return tiles_.size() == max_tiles ? !wanted.contains(other) : !document.find(other);
    });
    (spare != tiles_.end() ? *spare : tiles_.emplace_back()) = id;
    changed = true;
  }
  return changed;
}

std::uint32_t Thumbnails::rows() const {
  return (static_cast<std::uint32_t>(tiles_.size()) + graph::thumbnails_across - 1) /
         graph::thumbnails_across;
}

void Thumbnails::update(const Document& document, const Viewport& view, bool at_rest) {
  if (!draw_) return;
  const bool reassigned = at_rest && assign_tiles(document, view);
  if (std::exchange(document_revision_, document.revision()) != document.revision() || reassigned) {
    std::string list;
    for (const std::string& id : tiles_) list += id + ".";
    sheet_ = graph::format({document.graph().kind,
                            {{"tweakable", graph::Property::Form::boolean, {1}},
                             {"thumbnails", graph::Property::Form::text, {}, list}},
                            document.graph().nodes});
    ++sheet_revision_;
  }
  if (tiles_.empty()) return;
  texture_ = draw_({sheet_, sheet_revision_, graph::thumbnails_across * graph::thumbnail_side,
                    rows() * graph::thumbnail_side});
}

std::optional<Box> Thumbnails::tile_of(const std::string& id) const {
  const auto tile = static_cast<std::uint32_t>(std::ranges::find(tiles_, id) - tiles_.begin());
  if (tile == tiles_.size() || texture_ == ImTextureID{}) return std::nullopt;
  const std::uint32_t row = tile / graph::thumbnails_across;
  const Vec corner(static_cast<float>(tile % graph::thumbnails_across), static_cast<float>(row));
  // Filtering must not reach the tiles around it.
  const Box inner = Box{corner, corner + Vec(1, 1)}.grown(-1.0F / graph::thumbnail_side);
  const auto scaled = [&](Vec point) {
    return Vec(point.x / graph::thumbnails_across, point.y / static_cast<float>(rows()));
  };
  return Box{scaled(inner.min), scaled(inner.max)};
}

}  // namespace kiln::editor
