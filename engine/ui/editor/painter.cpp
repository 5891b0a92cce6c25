#include "painter.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstdio>

#include "frames.hpp"
#include "widgets.hpp"

namespace kiln::editor {
namespace {

constexpr ImU32 canvas_colour = IM_COL32(22, 23, 27, 255);
constexpr ImU32 grid_colour = IM_COL32(31, 32, 38, 255);
constexpr ImU32 card_colour = IM_COL32(43, 44, 52, 255);
constexpr ImU32 frame_colour = IM_COL32(120, 140, 180, 26);
constexpr ImU32 frame_bar_colour = IM_COL32(58, 66, 86, 255);
constexpr ImU32 field_colour = IM_COL32(27, 28, 33, 255);
constexpr ImU32 bright_text = IM_COL32(238, 238, 242, 255);
constexpr ImU32 plain_text = IM_COL32(196, 198, 208, 255);
constexpr ImU32 faint_text = IM_COL32(138, 140, 154, 255);
constexpr ImU32 selected_colour = IM_COL32(255, 168, 72, 255);
constexpr float card_rounding = 6;
constexpr float small_text_height = 12;
constexpr float least_text_height = 11;
constexpr std::size_t longest_text = 128;

/// A row of text that is `left` and `right` in from a card's sides.
Box row_box(const Box& card, float middle, float left, float right) {
  return {{card.min.x + left, middle - row_height / 2}, {card.max.x - right, middle + row_height / 2}};
}

}  // namespace

/// Without vertex offsets, a renderer reaches only as many vertices as its indices can count.
bool Painter::has_room() const {
  constexpr int most_vertices = 56'000;
  return sizeof(ImDrawIdx) > 2 || list_.VtxBuffer.Size < most_vertices ||
         (ImGui::GetIO().BackendFlags & ImGuiBackendFlags_RendererHasVtxOffset) != 0;
}

void Painter::fill(const Box& box, ImU32 colour, float rounding, ImDrawFlags corners) {
  list_.AddRectFilled(view_.to_screen(box.min), view_.to_screen(box.max), colour, rounding * view_.scale,
                      corners);
}

void Painter::text(const Box& box, std::string_view words, ImU32 colour, float align, float height) {
  const Box room{view_.to_screen(box.min), view_.to_screen(box.max)};
  std::string shown(words.substr(0, std::min(words.find('\n'), longest_text)));
  ImFont& font = *ImGui::GetFont();
  const auto width_at = [&](float size) { return font.CalcTextSizeA(size, FLT_MAX, 0, shown.c_str()).x; };
  // Whole sizes, since newer ImGui renders the font anew for each.
  float size = std::round(height * view_.scale);
  if (width_at(size) > room.size().x) size = std::round(std::min(height, least_text_height) * view_.scale);
  if (width_at(size) > room.size().x) {
    const char* end = nullptr;
    font.CalcTextSizeA(size, room.size().x - size, 0, shown.c_str(), nullptr, &end);
    shown = std::string(shown.c_str(), end) + "..";
  }
  const Vec at(std::round(room.min.x + align * (room.size().x - width_at(size))),
               std::round(room.centre().y - size / 2));
  list_.AddText(&font, size, at, colour, shown.c_str());
}

void Painter::grid() {
  const Box& screen = view_.screen;
  list_.AddRectFilled(screen.min, screen.max, canvas_colour);
  float pitch = 32 * view_.scale;
  while (pitch < 20) pitch *= 4;
  const Vec origin = view_.to_screen({}) - screen.min;
  const Vec first = screen.min + Vec(std::fmod(origin.x, pitch), std::fmod(origin.y, pitch));
  for (int line = 0; pitch * static_cast<float>(line - 1) < std::max(screen.size().x, screen.size().y);
       ++line) {
    const Vec at = first + Vec(pitch, pitch) * static_cast<float>(line);
    list_.AddRectFilled({std::floor(at.x), screen.min.y}, {std::floor(at.x) + 1, screen.max.y}, grid_colour);
    list_.AddRectFilled({screen.min.x, std::floor(at.y)}, {screen.max.x, std::floor(at.y) + 1}, grid_colour);
  }
}

void Painter::frames(const Selection& selection) {
  for (const std::size_t index : frames_back_to_front(document_)) {
    const graph::Frame& frame = document_.graph().frames[index];
    const Box box = outline_of(frame, view_);
    if (!box.overlaps(view_.visible()) || !has_room()) continue;
    const Box bar = title_bar_of(frame, view_);
    fill(box, frame_colour, card_rounding);
    fill(bar, frame_bar_colour, card_rounding, ImDrawFlags_RoundCornersTop);
    const bool selected = selection.frames.contains(index);
    list_.AddRect(view_.to_screen(box.min), view_.to_screen(box.max),
                  selected ? selected_colour : frame_bar_colour, card_rounding * view_.scale);

    // Unlike a card's text, it stays legible from afar, where it is all that tells the parts of a graph
    // apart.
    const Box room{view_.to_screen(bar.min), view_.to_screen(bar.max)};
    const float size = std::round(0.65F * room.size().y);
    if (size < 6) continue;
    const ImVec4 clip(room.min.x, room.min.y, room.max.x - size / 2, room.max.y);
    const std::string line = frame.title.substr(0, std::min(frame.title.find('\n'), longest_text));
    list_.AddText(ImGui::GetFont(), size,
                  {std::round(room.min.x + size / 2), std::round(room.centre().y - size / 2)}, bright_text,
                  line.c_str(), nullptr, 0, &clip);
  }
}

void Painter::wire(Vec from, Vec to, ImU32 colour, bool bold) {
  const Vec reach(std::clamp(std::abs(to.x - from.x) / 2 + std::abs(to.y - from.y) / 8, 24.0F, 160.0F), 0);
  if (!Box::between(from, to).grown(reach.x).overlaps(view_.visible()) || !has_room()) return;
  list_.AddBezierCubic(view_.to_screen(from), view_.to_screen(from + reach), view_.to_screen(to - reach),
                       view_.to_screen(to),
                       bold ? colour : (colour & ~IM_COL32_A_MASK) | IM_COL32(0, 0, 0, 190),
                       std::max((bold ? 3.0F : 2.0F) * view_.scale, 1.2F), is_legible() ? 0 : 4);
}

void Painter::links(const Selection& selection) {
  for (std::size_t i = 0; i < document_.cards().size(); ++i) {
    const Card& card = document_.cards()[i];
    for (std::size_t port = 0; port < card.sources.size(); ++port) {
      const std::optional<Pin>& source = card.sources[port];
      if (!source) continue;
      wire(CardLayout(document_, source->node).pin(source->port, true),
           CardLayout(document_, i).pin(port, false), colour_of(type_at(document_, *source)),
           selection.nodes.contains(document_.node(i).id) ||
               selection.nodes.contains(document_.node(source->node).id));
    }
  }
}

void Painter::cards(const Selection& selection, const Thumbnails& thumbnails, const std::optional<Pin>& hot) {
  const Box near = view_.visible().grown(picture_side);
  std::vector<std::size_t> broken;
  for (std::size_t i = 0; i < document_.cards().size() && has_room(); ++i) {
    if (!CardLayout(document_, i).box().overlaps(near)) continue;
    card(i, selection.nodes.contains(document_.node(i).id), thumbnails);
    if (!is_legible()) continue;
    ports(i, hot);
    if (!document_.cards()[i].error.empty()) broken.push_back(i);
  }
  for (const std::size_t i : broken) {
    if (has_room()) error(CardLayout(document_, i).box(), document_.cards()[i].error);
  }
}

void Painter::card(std::size_t index, bool selected, const Thumbnails& thumbnails) {
  const graph::Node& node = document_.node(index);
  const Card& card = document_.cards()[index];
  const CardLayout layout(node, card);
  const Box& box = layout.box();
  const float rounding = is_legible() ? card_rounding : 0;
  if (selected || !card.error.empty()) {
    fill(box.grown(std::max(2.0F, 1.5F / view_.scale)), selected ? selected_colour : error_colour,
         rounding * 1.3F);
  } else if (is_legible()) {
    fill({box.min + Vec(-1, 0), box.max + Vec(2, 3)}, IM_COL32(0, 0, 0, 90), rounding * 1.3F);
  }
  fill(box, card_colour, rounding);
  fill({box.min, {box.max.x, box.min.y + header_height}}, colour_of(card.definition), rounding,
       ImDrawFlags_RoundCornersTop);
  if (const std::optional<Box> tile = thumbnails.tile_of(node.id)) {
    list_.AddImage(thumbnails.texture(), view_.to_screen(layout.picture().min),
                   view_.to_screen(layout.picture().max), tile->min, tile->max);
  } else {
    fill(layout.picture(), field_colour, 0);
  }
  if (!is_legible()) return;

  const float title = box.min.y + header_height / 2;
  const bool is_named = !node.id.starts_with(node.type);
  // The id and the type share the header by their lengths.
  const auto letters = static_cast<float>(node.id.size());
  const float split =
      card_width *
      std::clamp(1.2F * letters / (1.2F * letters + static_cast<float>(node.type.size())), 0.3F, 0.7F);
  text(row_box(box, title, card_padding, is_named ? card_width - split : card_padding), node.id, bright_text);
  if (is_named)
    text(row_box(box, title, split + 2, card_padding), node.type, IM_COL32(255, 255, 255, 150), 1,
         small_text_height);
  text(row_box(box, title + header_height, card_padding, card_padding), card.caption, plain_text, 0,
       small_text_height);
}

void Painter::ports(std::size_t index, const std::optional<Pin>& hot) {
  const Card& card = document_.cards()[index];
  const CardLayout layout(document_, index);
  const auto dot = [&](Pin pin, bool filled) {
    const Vec at = view_.to_screen(layout.pin(pin.port, pin.is_output));
    const float radius = (pin == hot ? 6.5F : 4.5F) * view_.scale;
    list_.AddCircleFilled(at, radius, colour_of(type_at(document_, pin)), 12);
    if (!filled) list_.AddCircleFilled(at, 0.55F * radius, field_colour, 12);
  };
  for (std::size_t port = 0; port < card.outputs.size(); ++port) {
    dot({index, port, true}, true);
    text(row_box(layout.box(), layout.pin(port, true).y, picture_side + 1.5F * card_padding, 10),
         card.outputs[port].name, plain_text, 1);
  }
  for (std::size_t port = 0; port < card.inputs.size(); ++port) {
    const bool linked = card.sources[port].has_value();
    if (card.inputs[port].linkable) dot({index, port}, linked);
    Box label = row_box(layout.box(), layout.pin(port, false).y, 10, card_padding);
    if (!linked) label.max.x = layout.field(port, 0, 1).min.x - 2;
    text(label, card.inputs[port].name, port < card.known_inputs ? plain_text : error_colour, 0,
         linked ? text_height : 13);
    if (!linked) input_value(layout, index, port);
  }
}

void Painter::input_value(const CardLayout& layout, std::size_t index, std::size_t port) {
  const graph::Port& input = document_.cards()[index].inputs[port];
  const std::size_t count = field_count(input);
  if (count == 0) return text(layout.field(port, 0, 1), input.implied, faint_text, 0.5F, small_text_height);
  if (shows_as_colour(input)) {
    const ImVec4 seen = seen_colour(input.value, document_.is_linear_light);
    return fill(layout.field(port, 0, 1), ImGui::ColorConvertFloat4ToU32(seen) | IM_COL32_A_MASK, 3);
  }
  for (std::size_t i = 0; i < count; ++i) {
    std::array<char, 32> number{};
    std::snprintf(number.data(), number.size(), "%.*g", count == 1 ? 6 : 3, input.value[i]);
    const char* shown = input.type != graph::Type::boolean ? number.data()
                        : input.value[i] != 0              ? "true"
                                                           : "false";
    fill(layout.field(port, i, count), field_colour, 3);
    text(layout.field(port, i, count), shown, bright_text, 0.5F, small_text_height);
  }
}

void Painter::error(const Box& card, const std::string& message) {
  const float size = std::round(small_text_height * view_.scale);
  const float wrap = (card_width - card_padding) * view_.scale;
  const float height = ImGui::GetFont()->CalcTextSizeA(size, FLT_MAX, wrap, message.c_str()).y / view_.scale;
  const Box note{{card.min.x, card.max.y + 6}, {card.max.x, card.max.y + 6 + height + card_padding}};
  fill(note, IM_COL32(96, 28, 26, 240), 4);
  list_.AddText(ImGui::GetFont(), size, view_.to_screen(note.grown(-card_padding / 2).min), bright_text,
                message.c_str(), nullptr, wrap);
}

void Painter::selection_box(const Box& box) {
  fill(box, IM_COL32(255, 168, 72, 28), 0);
  list_.AddRect(view_.to_screen(box.min), view_.to_screen(box.max), IM_COL32(255, 168, 72, 160));
}

}  // namespace kiln::editor
