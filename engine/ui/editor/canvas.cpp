#include "canvas.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "drops.hpp"
#include "painter.hpp"
#include "widgets.hpp"

namespace kiln::editor {
namespace {

constexpr const char* value_popup = "Value";
constexpr const char* title_popup = "Title";
constexpr float pin_reach = 9;
constexpr float least_scale = 0.03F;

/// The scale at which the nodes' text is about as large as the rest of the UI's.
float natural_scale() { return ImGui::GetFontSize() / 15; }

void show_wrapped_tip(const std::string& text) {
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(32 * ImGui::GetFontSize());
  ImGui::TextUnformatted(text.c_str());
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

}  // namespace

void NodeCanvas::cancel() {
  gesture_ = Gesture::none;
  held_.reset();
}

NodeCanvas::Hit NodeCanvas::hit_test() const {
  const Vec at = mouse();
  const bool detailed = view_.scale >= legible_scale;
  for (std::size_t i = document_.cards().size(); i-- > 0;) {
    const CardLayout layout(document_, i);
    if (!layout.box().grown(pin_reach).holds(at)) continue;
    const Card& card = document_.cards()[i];
    const auto near_pin = [&](std::size_t port, bool is_output) {
      return Box::between(at, at).grown(pin_reach).holds(layout.pin(port, is_output));
    };
    for (std::size_t port = 0; detailed && port < card.outputs.size(); ++port) {
      if (near_pin(port, true)) return {i, Pin{i, port, true}};
    }
    for (std::size_t port = 0; detailed && port < card.inputs.size(); ++port) {
      if (card.inputs[port].linkable && near_pin(port, false)) return {i, Pin{i, port}};
      const std::size_t count = field_count(card.inputs[port]);
      for (std::size_t component = 0; component < count; ++component) {
        if (layout.field(port, component, count).holds(at)) return {i, {}, Pin{i, port}, component};
      }
    }
    if (layout.box().holds(at)) return {i};
  }
  return {.frame = frame_at(document_, view_, at)};
}

/// On a node's body, a link takes the first output, or the first free input: of its own type if there is one.
std::optional<Pin> NodeCanvas::link_target(const Hit& hit) const {
  if (!hit.node || *hit.node == held_->node) return std::nullopt;
  if (hit.pin && hit.pin->is_output != held_->is_output) return hit.pin;
  const Card& card = document_.cards()[*hit.node];
  if (!held_->is_output) return card.outputs.empty() ? std::nullopt : std::optional(Pin{*hit.node, 0, true});
  if (hit.field && card.inputs[hit.field->port].linkable) return hit.field;
  std::optional<Pin> first_free;
  for (std::size_t port = 0; port < card.inputs.size(); ++port) {
    const graph::Port& input = card.inputs[port];
    if (card.sources[port] || !input.linkable) continue;
    if (input.type == graph::Type::any || input.type == type_at(document_, *held_))
      return Pin{*hit.node, port};
    if (!first_free) first_free = Pin{*hit.node, port};
  }
  return first_free;
}

bool NodeCanvas::has_lost_hold() const {
  if (gesture_ == Gesture::resize) return resized_.index >= document_.graph().frames.size();
  if (!held_) return false;
  if (held_->node >= document_.cards().size()) return true;
  const Card& card = document_.cards()[held_->node];
  const std::vector<graph::Port>& ports = held_->is_output ? card.outputs : card.inputs;
  const bool needs_value = gesture_ == Gesture::value || ImGui::IsPopupOpen(value_popup);
  return held_->port >= ports.size() || (needs_value && component_ >= ports[held_->port].value.size());
}

void NodeCanvas::fit_view() {
  const Box all = bounds_of(document_, everything_in(document_)).value_or(Box{}).grown(header_height);
  const Vec room = view_.screen.size();
  const float fitting =
      std::min(room.x / std::max(all.size().x, 1.0F), room.y / std::max(all.size().y, 1.0F));
  view_.scale = std::max(std::min(fitting, natural_scale()), least_scale);
  const Vec corner = all.centre() - room * (0.5F / view_.scale);
  view_.corner = {std::round(corner.x), std::round(corner.y)};
}

void NodeCanvas::zoom(float notches) {
  is_touched_ = true;
  const Vec anchor = mouse();
  view_.scale = std::max(std::min(view_.scale * std::pow(1.15F, notches), 3 * natural_scale()), least_scale);
  view_.corner = view_.corner + anchor - mouse();
}

void NodeCanvas::begin_gesture(const Hit& hit) {
  const ImGuiIO& io = ImGui::GetIO();
  is_touched_ = true;
  start_ = mouse();
  start_pixel_ = io.MousePos;
  moved_ = {};
  dragged_ = detached_ = false;
  gesture_ = Gesture::pan;
  if (button_ != ImGuiMouseButton_Left || io.KeyAlt) return;
  gesture_ = Gesture::link;
  held_ = hit.pin;
  if (held_) return;

  select_under(hit);
  if (hit.field) {
    gesture_ = Gesture::value;
    held_ = hit.field;
    component_ = hit.component;
    exact_ = document_.port(*held_).value[component_];
  } else if (hit.frame && hit.frame->is_on_edge()) {
    gesture_ = Gesture::resize;
    resized_ = *hit.frame;
    first_box_ = box_of(document_.graph().frames[resized_.index]);
  } else if (hit.frame && ImGui::IsMouseDoubleClicked(button_)) {
    gesture_ = Gesture::none;
    selection_ = {.frames = {hit.frame->index}};
    ImGui::OpenPopup(title_popup);
  } else {
    gesture_ = hit.node || hit.frame ? Gesture::move : Gesture::box;
    moving_ = with_contents(document_, selection_);
  }
}

void NodeCanvas::select_under(const Hit& hit) {
  const bool extends = !hit.field && (ImGui::GetIO().KeyShift || ImGui::GetIO().KeyCtrl);
  const auto pick = [&](auto& selected, const auto& key) {
    const bool was_selected = selected.contains(key);
    if (!extends && (!was_selected || hit.field)) selection_ = {};
    selected.insert(key);
    if (extends && was_selected) selected.erase(key);
  };
  if (hit.node) return pick(selection_.nodes, document_.node(*hit.node).id);
  if (hit.frame) return pick(selection_.frames, hit.frame->index);
  if (!extends) selection_ = {};
}

void NodeCanvas::continue_gesture() {
  const Vec travel = Vec(ImGui::GetIO().MousePos) - start_pixel_;
  dragged_ |= std::hypot(travel.x, travel.y) > 3;
  if (!dragged_ || !ImGui::IsMousePosValid()) return;
  if (gesture_ == Gesture::pan) view_.corner = view_.corner + start_ - mouse();
  if (gesture_ == Gesture::value) drag_value();
  if (gesture_ == Gesture::move) {
    const Vec total(std::round(mouse().x - start_.x), std::round(mouse().y - start_.y));
    const Vec step = total - std::exchange(moved_, total);
    document_.move(moving_, step.point());
  }
  if (gesture_ == Gesture::resize) {
    const Box box = resized(first_box_, resized_, mouse() - start_);
    document_.place_frame(resized_.index, box.min.point(), box.size().point());
  }
  if (gesture_ != Gesture::link || held_->is_output) return;
  // Pulling at an input that has a link pulls the link off it.
  const std::optional<Pin> source = document_.cards()[held_->node].sources[held_->port];
  if (!source) return;
  document_.clear(*std::exchange(held_, source));
  detached_ = true;
  if (has_lost_hold()) cancel();
}

void NodeCanvas::drag_value() {
  const graph::Port& port = document_.port(*held_);
  const float pixels = ImGui::GetIO().MousePos.x - std::exchange(start_pixel_.x, ImGui::GetIO().MousePos.x);
  if (port.type == graph::Type::boolean || shows_as_colour(port) || pixels == 0) return;
  const graph::Property* range = graph::find(document_.node(held_->node).settings, "range");
  const bool bounded =
      range != nullptr && range->numbers.size() == 2 && range->numbers[0] < range->numbers[1];
  const bool whole = port.type == graph::Type::integer;
  const double rate = bounded                           ? (range->numbers[1] - range->numbers[0]) / 200
                      : whole || std::abs(exact_) >= 10 ? 0.1
                                                        : 0.01;
  exact_ += pixels * rate * (ImGui::GetIO().KeyShift ? 0.1 : 1);
  if (bounded) exact_ = std::clamp(exact_, range->numbers[0], range->numbers[1]);
  std::vector<double> value = port.value;
  value[component_] = whole ? std::round(exact_) : tidy(std::round(exact_ * 1e9) / 1e9);
  if (value != port.value) document_.set_value(*held_, std::move(value));
}

/// A frame must lie wholly within it, or no nodes could be selected without their frame.
void NodeCanvas::select_within(const Box& box) {
  for (std::size_t i = 0; i < document_.cards().size(); ++i) {
    if (CardLayout(document_, i).box().overlaps(box)) selection_.nodes.insert(document_.node(i).id);
  }
  for (std::size_t i = 0; i < document_.graph().frames.size(); ++i) {
    if (box.encloses(box_of(document_.graph().frames[i]))) selection_.frames.insert(i);
  }
}

void NodeCanvas::end_gesture(const Hit& hit) {
  const Gesture ended = std::exchange(gesture_, Gesture::none);
  if (ended == Gesture::pan && !dragged_ && button_ == ImGuiMouseButton_Right) open_search(mouse(), {});
  if (ended == Gesture::box && dragged_) select_within(Box::between(start_, mouse()));
  if (ended == Gesture::link && dragged_) {
    if (const std::optional<Pin> target = link_target(hit)) return connect(*held_, *target);
    if (!hit.node && !detached_ && view_.visible().holds(mouse())) open_search(mouse(), held_);
  }
  if (ended == Gesture::value && !dragged_) {
    const graph::Port& port = document_.port(*held_);
    if (port.type == graph::Type::boolean) return document_.set_value(*held_, {1 - port.value[0]});
    ImGui::OpenPopup(value_popup);
  }
}

void NodeCanvas::connect(Pin one, Pin other) {
  one.is_output ? document_.link(one, other) : document_.link(other, one);
}

void NodeCanvas::open_search(Vec at, std::optional<Pin> loose_end) {
  start_ = at;
  held_ = loose_end;
  search_.open();
}

void NodeCanvas::add_frame(Vec at) {
  selection_ = {.frames = {document_.add_frame(frame_round(document_, selection_, at))}};
  ImGui::OpenPopup(title_popup);
}

void NodeCanvas::take_keys() {
  const ImGuiIO& io = ImGui::GetIO();
  const Vec place = view_.visible().holds(mouse()) ? mouse() : view_.visible().centre();
  if (key_pressed(ImGuiKey_Delete) || key_pressed(ImGuiKey_Backspace))
    document_.remove(std::exchange(selection_, {}));
  if (key_pressed(ImGuiKey_Home)) fit_view();
  if (key_pressed(ImGuiKey_Space)) open_search(place, {});
  if (!io.KeyCtrl && !io.KeySuper) {
    if (key_pressed(ImGuiKey_C)) add_frame(place);
    if (io.KeyShift && key_pressed(ImGuiKey_A)) open_search(place, {});
    return;
  }

  // As in Unity and in Blender.
  if (letter_pressed('G') || letter_pressed('J')) add_frame(place);
  if (key_pressed(ImGuiKey_A)) selection_ = everything_in(document_);
  if ((key_pressed(ImGuiKey_C) || key_pressed(ImGuiKey_X)) && !selection_.empty())
    ImGui::SetClipboardText(document_.copy(with_contents(document_, selection_)).c_str());
  if (key_pressed(ImGuiKey_X)) document_.remove(with_contents(document_, std::exchange(selection_, {})));
  if (const char* text = key_pressed(ImGuiKey_V) ? ImGui::GetClipboardText() : nullptr)
    selection_ = document_.paste(text, place.point());
}

void NodeCanvas::draw_search() {
  const graph::NodeDefinition* type = search_.draw();
  if (type == nullptr) return;
  if (type == &comment_frame_entry()) return add_frame(start_);
  // A node that feeds the loose end goes to its left.
  const std::size_t added =
      document_.add(type->name, {start_.x - (held_ && !held_->is_output ? card_width : 0), start_.y});
  selection_ = {.nodes = {document_.node(added).id}};
  if (const std::optional<Pin> target = held_ ? link_target({added}) : std::nullopt) connect(*held_, *target);
}

void NodeCanvas::draw_title_popup() {
  if (!ImGui::IsPopupOpen(title_popup)) return;
  const std::optional<std::size_t> index = lone_frame(document_, selection_);
  if (index) {
    const Vec corner = view_.to_screen(document_.graph().frames[*index].at);
    if (view_.screen.holds(corner)) ImGui::SetNextWindowPos(corner, ImGuiCond_Appearing);
  }
  if (!ImGui::BeginPopup(title_popup)) return;
  if (index) {
    // After a double click, the canvas is the active item until the button comes up.
    if (!ImGui::IsAnyItemActive() && !ImGui::IsAnyMouseDown()) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(14 * ImGui::GetFontSize());
    std::string title = document_.graph().frames[*index].title;
    if (edit_text(title, "Title", ImGuiInputTextFlags_AutoSelectAll))
      document_.set_frame_title(*index, std::move(title));
  }
  if (!index || ImGui::IsItemDeactivated() || key_pressed(ImGuiKey_Enter) || key_pressed(ImGuiKey_Escape))
    ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

void NodeCanvas::draw_value_popup() {
  if (!ImGui::BeginPopup(value_popup)) return;
  if (held_) {
    const graph::Port& port = document_.port(*held_);
    if (ImGui::IsWindowAppearing() && !shows_as_colour(port))
      ImGui::SetKeyboardFocusHere(static_cast<int>(component_));
    ImGui::SetNextItemWidth(14 * ImGui::GetFontSize());
    edit_value(document_, *held_, true);
  }
  if (!held_ || key_pressed(ImGuiKey_Enter) || key_pressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

void NodeCanvas::paint(const Hit& hit) {
  const bool linking = gesture_ == Gesture::link;
  const std::optional<Pin> hot = linking ? link_target(hit) : hit.pin;
  const auto place = [&](Pin pin) { return CardLayout(document_, pin.node).pin(pin.port, pin.is_output); };
  ImGui::GetWindowDrawList()->PushClipRect(view_.screen.min, view_.screen.max, true);
  Painter painter(document_, view_);
  painter.grid();
  painter.frames(selection_);
  painter.links(selection_);
  painter.cards(selection_, thumbnails_, hot);
  if (linking) {
    const Vec loose = hot ? place(*hot) : mouse();
    painter.wire(held_->is_output ? place(*held_) : loose, held_->is_output ? loose : place(*held_),
                 colour_of(type_at(document_, *held_)), true);
  }
  if (gesture_ == Gesture::box && dragged_) painter.selection_box(Box::between(start_, mouse()));
  ImGui::GetWindowDrawList()->PopClipRect();

  if (hit.field || gesture_ == Gesture::value) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
  if (gesture_ == Gesture::resize) ImGui::SetMouseCursor(cursor_for(resized_));
  if (gesture_ == Gesture::none && hit.frame) ImGui::SetMouseCursor(cursor_for(*hit.frame));
  if (hit.node && !hit.pin && gesture_ == Gesture::none) {
    const std::string& caption = document_.cards()[*hit.node].caption;
    const float down = mouse().y - CardLayout(document_, *hit.node).box().min.y - header_height;
    if (!caption.empty() && down > 0 && down < row_height) show_wrapped_tip(caption);
  }
  if (hit.pin && gesture_ == Gesture::none)
    ImGui::SetTooltip("%s %s", name_of(type_at(document_, *hit.pin)), document_.port(*hit.pin).name.c_str());
}

void NodeCanvas::draw() {
  has_keyboard_ = false;
  const ImGuiIO& io = ImGui::GetIO();
  const Vec corner = ImGui::GetCursorScreenPos();
  const Vec size = ImGui::GetContentRegionAvail();
  if (size.x < 1 || size.y < 1) return;
  // A window manager may resize the window as soon as it has opened.
  const Vec before = std::exchange(view_.screen, {corner, corner + size}).size();
  wants_all_ |= !is_touched_ && (before.x != view_.screen.size().x || before.y != view_.screen.size().y);
  if (std::exchange(wants_all_, false)) fit_view();
  ImGui::InvisibleButton("##canvas", size,
                         ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                             ImGuiButtonFlags_MouseButtonMiddle);
  if (has_lost_hold()) cancel();
  const bool hovered = ImGui::IsItemHovered();
  const bool has_popup = ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopupId | ImGuiPopupFlags_AnyPopupLevel);
  const bool is_idle = gesture_ == Gesture::none && !has_popup;
  if (is_idle) held_.reset();
  has_keyboard_ = is_idle && (hovered || ImGui::IsWindowFocused()) && keys_are_free();
  if (has_keyboard_) take_keys();
  if (is_idle) take_drops(desc_, view_, document_, selection_);
  if (std::exchange(wants_frame_, false)) add_frame(view_.visible().centre());
  if (std::exchange(wants_search_, false)) open_search(view_.visible().centre(), {});
  if (hovered && io.MouseWheel != 0) zoom(io.MouseWheel);
  for (const ImGuiMouseButton button :
       {ImGuiMouseButton_Left, ImGuiMouseButton_Right, ImGuiMouseButton_Middle}) {
    if (gesture_ != Gesture::none || !hovered || has_popup || !ImGui::IsMouseClicked(button)) continue;
    button_ = button;
    begin_gesture(hit_test());
  }
  if (gesture_ != Gesture::none) continue_gesture();
  if (gesture_ != Gesture::none && !ImGui::IsMouseDown(button_)) end_gesture(hit_test());
  draw_search();
  draw_value_popup();
  draw_title_popup();

  thumbnails_.update(document_, view_, !ImGui::IsAnyMouseDown());
  paint(hovered || gesture_ == Gesture::link ? hit_test() : Hit{});
}

}  // namespace kiln::editor
