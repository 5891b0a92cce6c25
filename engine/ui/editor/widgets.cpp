#include "widgets.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <kiln/detail/srgb.hpp>

#include "geometry.hpp"

namespace kiln::editor {
namespace {

bool drag_numbers(std::vector<double>& value, bool whole) {
  return ImGui::DragScalarN("##value", ImGuiDataType_Double, value.data(), static_cast<int>(value.size()),
                            whole ? 0.1F : 0.01F, nullptr, nullptr, whole ? "%.0f" : "%.6g");
}

/// The square and the hex digits are of the colour as it is seen.
bool pick_colour(std::vector<double>& value, bool is_linear_light) {
  const ImVec4 shown = seen_colour(value, is_linear_light);
  std::array colour{shown.x, shown.y, shown.z, shown.w};
  const ImGuiColorEditFlags flags =
      ImGuiColorEditFlags_HDR | ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_DisplayHex |
      (value.size() == 3 ? ImGuiColorEditFlags_NoAlpha : ImGuiColorEditFlags_AlphaBar);
  if (!ImGui::ColorPicker4("##picker", colour.data(), flags)) return false;
  for (std::size_t i = 0; i < value.size(); ++i)
    value[i] = tidy(is_linear_light && i < 3 ? detail::decode_srgb(colour[i]) : colour[i]);
  return true;
}

/// The numbers are always those that the shader gets.
bool edit_colour(std::vector<double>& value, bool is_linear_light, bool picker) {
  const float width = ImGui::CalcItemWidth();
  if (picker) {
    const bool picked = pick_colour(value, is_linear_light);
    ImGui::SetNextItemWidth(width);
    return drag_numbers(value, false) || picked;
  }
  const float gap = ImGui::GetStyle().ItemInnerSpacing.x;
  ImGui::SetNextItemWidth(width - ImGui::GetFrameHeight() - gap);
  bool changed = drag_numbers(value, false);
  ImGui::SameLine(0, gap);
  if (ImGui::ColorButton("##swatch", seen_colour(value, is_linear_light), ImGuiColorEditFlags_NoTooltip))
    ImGui::OpenPopup("##pick");
  if (!ImGui::BeginPopup("##pick")) return changed;
  ImGui::SetNextItemWidth(14 * ImGui::GetFontSize());
  changed |= pick_colour(value, is_linear_light);
  ImGui::EndPopup();
  return changed;
}

}  // namespace

ImU32 colour_of(graph::Type type) {
  constexpr std::array<ImU32, 7> colours{IM_COL32(130, 130, 138, 255), IM_COL32(232, 120, 140, 255),
                                         IM_COL32(86, 200, 200, 255),  IM_COL32(186, 200, 216, 255),
                                         IM_COL32(128, 212, 120, 255), IM_COL32(240, 204, 92, 255),
                                         IM_COL32(196, 142, 244, 255)};
  return colours[static_cast<std::size_t>(type)];
}

const char* name_of(graph::Type type) {
  constexpr std::array names{"any", "bool", "int", "float", "vec2", "vec3", "vec4"};
  return names[static_cast<std::size_t>(type)];
}

ImU32 colour_of(const graph::NodeDefinition* definition) {
  constexpr std::pair<std::string_view, ImU32> colours[]{
      {"Inputs", IM_COL32(138, 62, 70, 255)},  {"Geometry", IM_COL32(130, 66, 104, 255)},
      {"Maths", IM_COL32(48, 92, 138, 255)},   {"Vectors", IM_COL32(76, 78, 148, 255)},
      {"Logic", IM_COL32(104, 72, 140, 255)},  {"Colour", IM_COL32(132, 112, 40, 255)},
      {"UV", IM_COL32(54, 116, 72, 255)},      {"Textures", IM_COL32(146, 88, 42, 255)},
      {"Noise", IM_COL32(40, 112, 116, 255)},  {"Ramps", IM_COL32(98, 118, 48, 255)},
      {"Shapes", IM_COL32(44, 120, 100, 255)}, {"Shading", IM_COL32(156, 78, 48, 255)},
      {"Memory", IM_COL32(112, 84, 68, 255)},  {"Structure", IM_COL32(82, 86, 102, 255)}};
  if (definition == nullptr) return IM_COL32(88, 44, 44, 255);
  for (const auto& [category, colour] : colours) {
    if (category == definition->category) return colour;
  }
  return IM_COL32(66, 100, 118, 255);
}

graph::Type type_at(const Document& document, Pin pin) {
  const graph::Port& port = document.port(pin);
  if (pin.is_output || port.type != graph::Type::any) return port.type;
  if (const std::optional<Pin>& source = document.cards()[pin.node].sources[pin.port])
    return type_at(document, *source);
  return port.value.empty()
             ? port.type
             : static_cast<graph::Type>(static_cast<std::size_t>(graph::Type::integer) + port.value.size());
}

ImVec4 seen_colour(std::span<const double> value, bool is_linear_light) {
  const auto channel = [&](std::size_t i) {
    return static_cast<float>(is_linear_light ? detail::encode_srgb(value[i]) : value[i]);
  };
  return {channel(0), channel(1), channel(2), value.size() > 3 ? static_cast<float>(value[3]) : 1};
}

double tidy(double number) {
  std::array<char, 32> text{};
  const char* end =
      std::to_chars(text.data(), text.data() + text.size(), number, std::chars_format::general, 6).ptr;
  std::from_chars(text.data(), end, number);
  return number;
}

bool edit_text(std::string& text, const char* hint, ImGuiInputTextFlags flags) {
  constexpr std::size_t room = 4096;
  text.resize(text.size() + room);
  const bool changed = ImGui::InputTextWithHint("##text", hint, text.data(), text.size(), flags);
  text.resize(text.find('\0'));
  return changed;
}

void edit_value(Document& document, Pin input, bool picker) {
  const graph::Port& port = document.port(input);
  std::vector<double> value = port.value;
  bool changed = false;
  if (port.type == graph::Type::boolean) {
    bool on = value[0] != 0;
    changed = ImGui::Checkbox("##value", &on);
    value = {on ? 1.0 : 0.0};
  } else if (shows_as_colour(port)) {
    changed = edit_colour(value, document.is_linear_light, picker);
  } else {
    const bool whole = port.type == graph::Type::integer;
    changed = drag_numbers(value, whole);
    if (whole) value[0] = std::round(value[0]);
  }
  if (changed) document.set_value(input, std::move(value));
}

}  // namespace kiln::editor
