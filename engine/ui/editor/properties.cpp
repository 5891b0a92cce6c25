#include "properties.hpp"

#include <algorithm>
#include <cfloat>
#include <utility>

#include "frames.hpp"
#include "widgets.hpp"

namespace kiln::editor {
namespace {

/// Starts a row of the table, and leaves the cursor where its widget goes.
void begin_row(const std::string& label, float spare = 0) {
  ImGui::TableNextRow();
  ImGui::TableNextColumn();
  ImGui::AlignTextToFramePadding();
  ImGui::TextUnformatted(label.c_str());
  ImGui::TableNextColumn();
  ImGui::SetNextItemWidth(-FLT_MIN - spare);
}

/// An empty choice is shown as "automatic".
std::optional<std::string> choose(const std::string& current,
                                  std::initializer_list<std::string_view> choices) {
  std::optional<std::string> chosen;
  if (!ImGui::BeginCombo("##choice", current.empty() ? "automatic" : current.c_str())) return chosen;
  for (const std::string_view choice : choices) {
    if (ImGui::Selectable(choice.empty() ? "automatic" : std::string(choice).c_str(), choice == current) &&
        choice != current)
      chosen = choice;
  }
  ImGui::EndCombo();
  return chosen;
}

void draw_help() {
  constexpr std::pair<const char*, const char*> rows[]{{"Space, right click", "add a node"},
                                                       {"Drag a pin", "link, or pull a link off"},
                                                       {"Drag a value", "change it; Shift slows"},
                                                       {"Click a value", "type it"},
                                                       {"Drag the canvas", "select; Shift adds"},
                                                       {"C, Ctrl+G", "frame the selection"},
                                                       {"Right or middle drag", "pan"},
                                                       {"Wheel, Home", "zoom, show all"},
                                                       {"Ctrl+C, X, V, Delete", "copy, cut, paste, delete"},
                                                       {"Ctrl+Z, Y", "undo, redo"}};
  if (!ImGui::BeginTable("##help", 2, ImGuiTableFlags_SizingFixedFit)) return;
  for (const auto& [action, effect] : rows) {
    ImGui::TableNextColumn();
    ImGui::TextUnformatted(action);
    ImGui::TableNextColumn();
    ImGui::TextDisabled("%s", effect);
  }
  ImGui::EndTable();
  ImGui::Separator();
  for (const graph::Type type : {graph::Type::boolean, graph::Type::integer, graph::Type::real,
                                 graph::Type::vec2, graph::Type::vec3, graph::Type::vec4}) {
    if (type != graph::Type::boolean) ImGui::SameLine(0, ImGui::GetFontSize());
    ImGui::TextColored(ImGui::ColorConvertU32ToFloat4(colour_of(type)), "%s", name_of(type));
  }
}

}  // namespace

void Properties::draw_text(std::size_t index, const std::string& name, const std::string& text,
                           const char* hint) {
  const std::string& id = document_.node(index).id;
  const bool drafted = draft_ && draft_->node == id && draft_->name == name;
  std::string buffer = drafted ? draft_->text : text;
  const bool changed = edit_text(buffer, hint);
  if (changed && (drafted || !draft_)) draft_ = {id, name, buffer};
  typing_ |= ImGui::IsItemActive() && draft_ && draft_->name == name;
}

void Properties::apply(const Draft& draft) {
  const std::optional<std::size_t> index = document_.find(draft.node);
  if (!index) return;
  const std::optional<std::string> texture = document_.texture_of(*index);
  if (draft.name != "id") {
    document_.set_setting(*index, {draft.name, graph::Property::Form::text, {}, draft.text});
  } else if (document_.rename(*index, draft.text) && selection_.nodes.erase(draft.node) != 0) {
    selection_.nodes.insert(draft.text);
  }
  if (const std::optional<std::string> now = document_.texture_of(*index);
      now != texture && textures_.renamed)
    textures_.renamed(*texture, *now);
}

void Properties::draw_setting(std::size_t index, const std::string& name) {
  const graph::Property* found = graph::find(document_.node(index).settings, name);
  graph::Property setting = found != nullptr ? *found : graph::Property{name};
  bool changed = false;
  begin_row(name);
  if (name == "as" || name == "format") {
    const std::optional<std::string> chosen =
        name == "as"
            ? choose(setting.text, {"", "bool", "int", "float", "vec2", "vec3", "vec4", "color3", "color4"})
            : choose(setting.text, {"", "rgba8", "rgba16f", "rgba32f", "r32f"});
    changed = chosen.has_value();
    setting = {name, graph::Property::Form::text, {}, chosen.value_or("")};
  } else if (name == "default") {
    bool on = setting.numbers == std::vector{1.0};
    changed = ImGui::Checkbox("##on", &on);
    setting = {name, graph::Property::Form::boolean, {on ? 1.0 : 0.0}};
  } else if (name == "range" || name == "location") {
    setting = {name, graph::Property::Form::numbers, setting.numbers};
    setting.numbers.resize(name == "range" ? 2 : 1);
    changed = ImGui::InputScalarN("##numbers", ImGuiDataType_Double, setting.numbers.data(),
                                  static_cast<int>(setting.numbers.size()), nullptr, nullptr, "%g");
    if (std::ranges::all_of(setting.numbers, [](double number) { return number == 0; }))
      setting.numbers.clear();
  } else {
    draw_text(index, name, setting.text, name == "name" ? document_.node(index).id.c_str() : "");
  }
  if (changed) document_.set_setting(index, std::move(setting));
}

void Properties::draw_input(Pin input) {
  const graph::Port port = document_.port(input);
  const graph::Property* given = graph::find(document_.node(input.node).inputs, port.name);
  const bool is_given = given != nullptr;
  const float button = ImGui::GetFrameHeight();
  begin_row(port.name, button + ImGui::GetStyle().ItemSpacing.x);
  const float right = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x;
  if (!port.value.empty()) {
    edit_value(document_, input, false);
  } else {
    ImGui::TextDisabled("%s", is_given ? given->text.c_str() : port.implied.c_str());
  }
  ImGui::SameLine();
  ImGui::SetCursorPosX(right - button);
  if (ImGui::ArrowButton("##more", ImGuiDir_Down)) ImGui::OpenPopup("##more");
  if (!ImGui::BeginPopup("##more")) return;
  const bool is_known = input.port < document_.cards()[input.node].known_inputs;
  for (std::size_t size = 1; is_known && size <= 4; ++size) {
    const auto type = static_cast<graph::Type>(static_cast<std::size_t>(graph::Type::integer) + size);
    const bool fits = port.type == graph::Type::any ? !port.colour || size >= 3 : port.type == type;
    if (!fits || !ImGui::MenuItem(name_of(type), nullptr, port.value.size() == size)) continue;
    std::vector<double> value = port.value;
    value.resize(size, value.size() == 1 ? value[0] : size == 4 ? 1 : 0);
    document_.set_value(input, std::move(value));
  }
  if (ImGui::MenuItem(port.value.empty() ? "Unlink" : "Reset", nullptr, false, is_given))
    document_.clear(input);
  ImGui::EndPopup();
}

void Properties::draw_node(std::size_t index) {
  const graph::Node node = document_.node(index);
  const Card card = document_.cards()[index];
  ImGui::PushID(node.id.c_str());
  ImGui::TextUnformatted(node.type.c_str());
  ImGui::PushTextWrapPos();
  ImGui::TextDisabled("%s", card.definition != nullptr
                                ? card.definition->summary.c_str()
                                : "This build does not know it. Saving keeps it as it is.");
  if (!card.error.empty())
    ImGui::TextColored(ImGui::ColorConvertU32ToFloat4(error_colour), "%s", card.error.c_str());
  ImGui::PopTextWrapPos();
  ImGui::Separator();
  if (ImGui::BeginTable("##properties", 2)) {
    ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthFixed, 8.5F * ImGui::GetFontSize());
    begin_row("id");
    draw_text(index, "id", node.id, "");
    std::vector<std::string> settings = card.settings;
    if (node.type == "parameter") settings.emplace_back("description");
    for (const std::string& name : settings) {
      ImGui::PushID(name.c_str());
      draw_setting(index, name);
      ImGui::PopID();
    }
    if (const std::optional<std::string> texture = document_.texture_of(index);
        texture && textures_.draw_field) {
      begin_row("picture");
      textures_.draw_field(*texture);
    }
    for (std::size_t port = 0; port < document_.cards()[index].inputs.size(); ++port) {
      ImGui::PushID(static_cast<int>(port));
      draw_input({index, port});
      ImGui::PopID();
    }
    ImGui::EndTable();
  }
  ImGui::PopID();
}

void Properties::draw_frame(std::size_t index) {
  ImGui::TextUnformatted("comment frame");
  ImGui::PushTextWrapPos();
  ImGui::TextDisabled("Drag its title to move it with its nodes, and its edges to resize it.");
  ImGui::PopTextWrapPos();
  ImGui::Separator();
  // By index, so that a field that is being typed in does not pass its text on to the next frame selected.
  ImGui::PushID(static_cast<int>(index));
  std::string title = document_.graph().frames[index].title;
  ImGui::SetNextItemWidth(-FLT_MIN);
  if (edit_text(title, "Title")) document_.set_frame_title(index, std::move(title));
  ImGui::PopID();
}

void Properties::draw() {
  const std::optional<std::size_t> index =
      selection_.nodes.size() == 1 ? document_.find(*selection_.nodes.begin()) : std::nullopt;
  typing_ = false;
  if (index) {
    draw_node(*index);
  } else if (const std::optional<std::size_t> frame = lone_frame(document_, selection_)) {
    draw_frame(*frame);
  } else {
    draw_help();
  }
  if (!typing_) finish_typing();
}

void Properties::finish_typing() {
  if (draft_) apply(*std::exchange(draft_, std::nullopt));
}

}  // namespace kiln::editor
