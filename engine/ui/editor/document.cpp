#include "document.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "geometry.hpp"

namespace kiln::editor {
namespace {

using Form = graph::Property::Form;

constexpr std::size_t max_history_bytes = std::size_t{64} << 20;
constexpr std::size_t max_id_length = 240;
/// Within what a file may hold.
constexpr float farthest_place = 9e6F;

void erase_property(std::vector<graph::Property>& properties, const std::string& name) {
  std::erase_if(properties, [&](const graph::Property& property) { return property.name == name; });
}

/// In its old place if it had one, which keeps diffs small.
void put_property(std::vector<graph::Property>& properties, graph::Property property) {
  const auto old = std::ranges::find(properties, property.name, &graph::Property::name);
  (old != properties.end() ? *old : properties.emplace_back()) = std::move(property);
}

/// Empty text or no numbers remove it.
void put_setting(std::vector<graph::Property>& settings, graph::Property setting) {
  if (setting.text.empty() && setting.numbers.empty()) return erase_property(settings, setting.name);
  put_property(settings, std::move(setting));
}

std::string source_id(const graph::Property& link) { return link.text.substr(0, link.text.find('.')); }

/// `new_id` gives each link's node the id that it has now, or none to drop the link.
void relink(graph::Node& node, const std::function<std::string(const std::string&)>& new_id) {
  std::vector<graph::Property> kept;
  for (graph::Property& input : node.inputs) {
    if (input.form == Form::text) {
      const std::string old = source_id(input);
      const std::string id = new_id(old);
      if (id.empty()) continue;
      input.text.replace(0, old.size(), id);
    }
    kept.push_back(std::move(input));
  }
  node.inputs = std::move(kept);
}

Point shifted(Point at, Point by) {
  return {std::clamp(std::round(at[0] + by[0]), -farthest_place, farthest_place),
          std::clamp(std::round(at[1] + by[1]), -farthest_place, farthest_place)};
}

void shift(graph::Node& node, Point by) { node.at = shifted(node.at.value_or(Point{}), by); }

/// Adds the port if there is none of that name.
std::size_t port_named(std::vector<graph::Port>& ports, const std::string& name) {
  const auto index =
      static_cast<std::size_t>(std::ranges::find(ports, name, &graph::Port::name) - ports.begin());
  if (index == ports.size()) ports.push_back({name});
  return index;
}

}  // namespace

std::optional<std::size_t> Document::find(const std::string& id) const {
  const auto found = indices_.find(id);
  return found != indices_.end() ? std::optional(found->second) : std::nullopt;
}

std::optional<std::string> Document::texture_of(std::size_t index) const {
  const Card& card = cards_[index];
  if (card.definition == nullptr || card.definition->category != "Textures" ||
      std::ranges::count(card.settings, "name") == 0)
    return std::nullopt;
  const graph::Property* name = graph::find(node(index).settings, "name");
  return name != nullptr ? name->text : node(index).id;
}

const std::string& Document::text() {
  if (text_.empty()) text_ = graph::format(graph_);
  return text_;
}

void Document::edited() {
  ++revision_;
  text_.clear();
  renew_cards();
}

void Document::renew_cards() {
  cards_.clear();
  indices_.clear();
  for (graph::NodeReport& report : graph::Program(graph_, file_, options_).describe()) {
    const graph::Node& node = graph_.nodes[cards_.size()];
    indices_[node.id] = cards_.size();
    Card& card = cards_.emplace_back(Card{std::move(report)});
    card.known_inputs = card.inputs.size();
    card.has_own_outputs = !card.outputs.empty();
    for (const char* name : {"name", "file", "formula"}) {
      if (const graph::Property* setting = graph::find(node.settings, name)) card.caption = setting->text;
    }
  }
  connect_cards();
}

void Document::connect_cards() {
  for (std::size_t i = 0; i < cards_.size(); ++i) {
    for (const graph::Property& input : graph_.nodes[i].inputs) {
      const std::size_t port = port_named(cards_[i].inputs, input.name);
      cards_[i].sources.resize(cards_[i].inputs.size());
      const std::optional<std::size_t> source =
          input.form == Form::text ? find(source_id(input)) : std::nullopt;
      if (!source) continue;
      std::vector<graph::Port>& outputs = cards_[*source].outputs;
      std::string name = input.text.substr(std::min(source_id(input).size() + 1, input.text.size()));
      if (name.empty()) name = outputs.empty() ? "out" : outputs[0].name;
      cards_[i].sources[port] = Pin{*source, port_named(outputs, name), true};
    }
    cards_[i].sources.resize(cards_[i].inputs.size());
  }
}

void Document::replace(graph::Graph graph) {
  graph_ = std::move(graph);
  edited();
  arrange(graph_.nodes, cards_);
}

std::string Document::free_id(const std::string& wanted) const {
  const std::string stem = wanted.substr(0, wanted.find_last_not_of("0123456789") + 1);
  std::string id = wanted;
  for (int copy = 2; indices_.contains(id); ++copy)
    id = (stem.size() > max_id_length ? "node" : stem) + std::to_string(copy);
  return id;
}

std::size_t Document::add(const std::string& type, Point at) {
  // A digit at the end of a type, as in combine3, must not be counted up as a copy's number.
  const bool ends_in_digit = type.back() >= '0' && type.back() <= '9' && indices_.contains(type);
  graph::Node node{.id = free_id(ends_in_digit ? type + "_2" : type), .type = type};
  if (type == "expression") node.settings.push_back({"formula", Form::text, {}, "a * b"});
  shift(node, at);
  graph_.nodes.push_back(std::move(node));
  edited();
  return graph_.nodes.size() - 1;
}

std::size_t Document::add_image(Point at) {
  // A texture may go by a name that no node has as its id.
  for (std::size_t i = 0; i < cards_.size(); ++i) {
    if (const std::optional<std::string> name = texture_of(i)) indices_.emplace(*name, i);
  }
  return add("image", at);
}

void Document::remove(const Selection& selection) {
  for (const std::size_t index : selection.frames | std::views::reverse) {
    if (index < graph_.frames.size())
      graph_.frames.erase(graph_.frames.begin() + static_cast<std::ptrdiff_t>(index));
  }
  std::erase_if(graph_.nodes, [&](const graph::Node& node) { return selection.nodes.contains(node.id); });
  for (graph::Node& node : graph_.nodes)
    relink(node, [&](const std::string& id) { return selection.nodes.contains(id) ? "" : id; });
  edited();
}

void Document::move(const Selection& selection, Point by) {
  for (const std::string& id : selection.nodes) {
    if (const std::optional<std::size_t> index = find(id)) shift(graph_.nodes[*index], by);
  }
  for (const std::size_t index : selection.frames) {
    if (index < graph_.frames.size()) graph_.frames[index].at = shifted(graph_.frames[index].at, by);
  }
  text_.clear();
}

bool Document::rename(std::size_t index, const std::string& id) {
  if (id.empty() || id.size() > max_id_length || id.find('.') != std::string::npos || find(id)) return false;
  const std::string old = std::exchange(graph_.nodes[index].id, id);
  for (graph::Node& node : graph_.nodes)
    relink(node, [&](const std::string& source) { return source == old ? id : source; });
  edited();
  return true;
}

void Document::link(Pin output, Pin input) {
  const std::string& name = cards_[output.node].outputs[output.port].name;
  const std::string& id = graph_.nodes[output.node].id;
  put_property(graph_.nodes[input.node].inputs, {cards_[input.node].inputs[input.port].name,
                                                 Form::text,
                                                 {},
                                                 output.port == 0 && name == "out" ? id : id + "." + name});
  edited();
}

void Document::clear(Pin input) {
  erase_property(graph_.nodes[input.node].inputs, cards_[input.node].inputs[input.port].name);
  edited();
}

void Document::set_value(Pin input, std::vector<double> value) {
  const graph::Port& port = cards_[input.node].inputs[input.port];
  // A value that the compiler refuses would change the code of the thumbnails.
  const bool counts = graph_.nodes[input.node].type == "repeat" && input.port == 0;
  const double most = counts ? 1024 : port.type == graph::Type::integer ? 1e9 : 1e30;
  for (double& number : value) number = std::isnan(number) ? 0 : std::clamp(number, counts ? 0 : -most, most);
  put_property(
      graph_.nodes[input.node].inputs,
      {port.name, port.type == graph::Type::boolean ? Form::boolean : Form::numbers, std::move(value)});
  edited();
}

void Document::set_setting(std::size_t index, graph::Property setting) {
  graph::Node& node = graph_.nodes[index];
  const std::string name = setting.name;
  put_setting(node.settings, std::move(setting));
  if (name == "as") {
    std::erase_if(node.inputs, [](const graph::Property& input) {
      return input.name == "value" && input.form != Form::text;
    });
  }
  edited();

  // A formula that parses has an input for each name in it, so the others go.
  const Card& card = cards_[index];
  if (name != "formula" || !card.has_own_outputs) return;
  for (std::size_t i = card.known_inputs; i < card.inputs.size(); ++i)
    erase_property(node.inputs, card.inputs[i].name);
  edited();
}

void Document::set_graph_setting(graph::Property setting) {
  put_setting(graph_.settings, std::move(setting));
  edited();
}

std::size_t Document::add_frame(graph::Frame frame) {
  const graph::Frame& added = graph_.frames.emplace_back(std::move(frame));
  place_frame(graph_.frames.size() - 1, added.at, added.size);
  return graph_.frames.size() - 1;
}

void Document::place_frame(std::size_t index, Point at, Point size) {
  graph_.frames[index].at = shifted(at, {});
  graph_.frames[index].size = shifted({std::max(size[0], 1.0F), std::max(size[1], 1.0F)}, {});
  text_.clear();
}

void Document::set_frame_title(std::size_t index, std::string title) {
  graph_.frames[index].title = std::move(title);
  text_.clear();
}

std::string Document::copy(const Selection& selection) const {
  graph::Graph part{.kind = graph_.kind};
  for (std::size_t i = 0; i < cards_.size(); ++i) {
    if (!selection.nodes.contains(graph_.nodes[i].id)) continue;
    graph::Node& node = part.nodes.emplace_back(graph_.nodes[i]);
    // The copy gets another id, and must still mean the same resource.
    if (std::ranges::count(cards_[i].settings, "name") != 0 && graph::find(node.settings, "name") == nullptr)
      node.settings.push_back({"name", Form::text, {}, node.id});
  }
  for (const std::size_t index : selection.frames) {
    if (index < graph_.frames.size()) part.frames.push_back(graph_.frames[index]);
  }
  return graph::format(part);
}

Selection Document::paste(std::string_view text, Point at) {
  Result<graph::Graph> part = graph::parse(text);
  if (!part || (part->nodes.empty() && part->frames.empty())) return {};
  Point corner{farthest_place, farthest_place};
  const auto reach = [&](Point place) {
    corner = {std::min(corner[0], place[0]), std::min(corner[1], place[1])};
  };
  for (const graph::Frame& frame : part->frames) reach(frame.at);
  std::unordered_map<std::string, std::string> new_ids;
  for (const graph::Node& node : part->nodes) {
    reach(node.at.value_or(Point{}));
    indices_[new_ids[node.id] = free_id(node.id)] = 0;
  }
  const Point offset{at[0] - corner[0], at[1] - corner[1]};
  Selection pasted;
  for (graph::Frame& frame : part->frames) {
    frame.at = shifted(frame.at, offset);
    pasted.frames.insert(add_frame(std::move(frame)));
  }
  for (graph::Node& node : part->nodes) {
    relink(node, [&](const std::string& id) {
      return new_ids.contains(id) ? new_ids[id] : find(id) ? id : "";
    });
    shift(node, offset);
    pasted.nodes.insert(node.id = new_ids[node.id]);
    graph_.nodes.push_back(std::move(node));
  }
  edited();
  return pasted;
}

void Document::end_step() {
  if (!history_.empty() && history_[step_] == text()) return;
  if (can_redo()) history_.resize(step_ + 1);
  history_.push_back(text());
  while (history_.size() > 2 && history_.size() * text_.size() > max_history_bytes) history_.pop_front();
  step_ = history_.size() - 1;
}

void Document::go_to_step(std::size_t step) {
  Result<graph::Graph> graph = graph::parse(history_[step]);
  if (!graph) return;
  step_ = step;
  replace(std::move(*graph));
}

void Document::undo() {
  end_step();
  if (can_undo()) go_to_step(step_ - 1);
}

void Document::redo() {
  end_step();
  if (can_redo()) go_to_step(step_ + 1);
}

}  // namespace kiln::editor
