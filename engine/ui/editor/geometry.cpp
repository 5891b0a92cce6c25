#include "geometry.hpp"

#include <algorithm>
#include <map>

namespace kiln::editor {
namespace {

constexpr float label_width = 80;
constexpr float card_gap = 32;

/// The length of the longest chain that leads to each node. What a cycle feeds gets less.
std::vector<int> depths_of(const std::vector<Card>& cards) {
  std::vector<std::vector<std::size_t>> fed(cards.size());
  std::vector<int> waiting(cards.size());
  std::vector<std::size_t> ready;
  for (std::size_t i = 0; i < cards.size(); ++i) {
    for (const std::optional<Pin>& source : cards[i].sources) {
      if (!source) continue;
      fed[source->node].push_back(i);
      ++waiting[i];
    }
    if (waiting[i] == 0) ready.push_back(i);
  }
  std::vector<int> depths(cards.size());
  for (std::size_t next = 0; next < ready.size(); ++next) {
    for (const std::size_t node : fed[ready[next]]) {
      depths[node] = std::max(depths[node], depths[ready[next]] + 1);
      if (--waiting[node] == 0) ready.push_back(node);
    }
  }
  return depths;
}

}  // namespace

Box Box::between(Vec one, Vec other) { return Box{one, one}.joined({other, other}); }

Box Box::joined(const Box& other) const {
  return {{std::min(min.x, other.min.x), std::min(min.y, other.min.y)},
          {std::max(max.x, other.max.x), std::max(max.y, other.max.y)}};
}

bool Box::overlaps(const Box& other) const {
  return min.x <= other.max.x && other.min.x <= max.x && min.y <= other.max.y && other.min.y <= max.y;
}

CardLayout::CardLayout(const graph::Node& node, const Card& card) {
  const Vec at = node.at.value_or(Point{});
  outputs_top_ = at.y + header_height + (card.caption.empty() ? 0 : row_height) + card_padding;
  inputs_top_ = outputs_top_ + std::max(picture_side, row_height * static_cast<float>(card.outputs.size())) +
                card_padding / 2;
  box_ = {at,
          {at.x + card_width,
           inputs_top_ + row_height * static_cast<float>(card.inputs.size()) + card_padding / 2}};
}

Box CardLayout::picture() const {
  const Vec corner(box_.min.x + card_padding, outputs_top_);
  return {corner, corner + Vec(picture_side, picture_side)};
}

Vec CardLayout::pin(std::size_t port, bool is_output) const {
  const float down = row_height * (static_cast<float>(port) + 0.5F);
  return is_output ? Vec(box_.max.x, outputs_top_ + down) : Vec(box_.min.x, inputs_top_ + down);
}

Box CardLayout::field(std::size_t port, std::size_t component, std::size_t count) const {
  const float width = (card_width - label_width - card_padding + 2) / static_cast<float>(count);
  const Vec corner =
      pin(port, false) + Vec(label_width + width * static_cast<float>(component), 2 - row_height / 2);
  return {corner, corner + Vec(width - 2, row_height - 4)};
}

bool shows_as_colour(const graph::Port& port) { return port.colour && port.value.size() >= 3; }

std::size_t field_count(const graph::Port& port) { return shows_as_colour(port) ? 1 : port.value.size(); }

void arrange(std::vector<graph::Node>& nodes, const std::vector<Card>& cards) {
  constexpr int most_columns = 100;
  float top = 0;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (nodes[i].at) top = std::max(top, CardLayout(nodes[i], cards[i]).box().max.y + card_gap);
  }
  const std::vector<int> depths = depths_of(cards);
  std::map<int, float> bottoms;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (nodes[i].at) continue;
    const int column = depths[i] % most_columns;
    float& bottom = bottoms.try_emplace(column, top).first->second;
    nodes[i].at = {static_cast<float>(column) * (card_width + 1.5F * card_gap), std::min(bottom, 9e6F)};
    bottom = CardLayout(nodes[i], cards[i]).box().max.y + card_gap;
  }
}

}  // namespace kiln::editor
