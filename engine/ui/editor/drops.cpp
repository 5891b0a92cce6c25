#include "drops.hpp"

#include <utility>

#include "preview_mesh.hpp"

namespace kiln::editor {
namespace {

std::optional<std::size_t> image_node_at(const Document& document, Vec point) {
  for (std::size_t i = document.cards().size(); i-- > 0;) {
    if (CardLayout(document, i).box().holds(point) && document.texture_of(i)) return i;
  }
  return std::nullopt;
}

}  // namespace

void take_drops(const GraphEditorDesc& desc, const Viewport& view, Document& document, Selection& selection) {
  if (desc.drop == nullptr || desc.drop->files.empty()) return;
  const auto take = [&](const FileDrop::Filter& accepts) {
    return accepts ? desc.drop->take_within(view.screen.min, view.screen.max, accepts) : std::nullopt;
  };
  if (has_preview_mesh(document, desc)) {
    if (const auto model = take(desc.meshes.is_model)) preview_on_model(document, desc, *model);
  }
  if (!desc.textures.choose) return;

  Vec place = view.to_graph(desc.drop->point);
  std::optional<std::size_t> target = image_node_at(document, place);
  // Of several pictures, each after the first gets a node below the one before.
  while (const auto picture = take(desc.textures.is_picture)) {
    const std::size_t index =
        target ? *std::exchange(target, std::nullopt) : document.add_image(place.point());
    desc.textures.choose(*document.texture_of(index), *picture);
    selection = {.nodes = {document.node(index).id}};
    const Box card = CardLayout(document, index).box();
    place = {card.min.x, card.max.y + header_height};
  }
}

}  // namespace kiln::editor
