#include "widgets.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace kiln::inspector {

ImU32 colour_of(Severity severity) {
  if (severity == Severity::error) return error_colour;
  return severity == Severity::warning ? warning_colour : ImGui::GetColorU32(ImGuiCol_TextDisabled);
}

void tip(const std::string& text) {
  if (text.empty() || !ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) || ImGui::IsItemActive())
    return;
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(ems(28));
  ImGui::TextUnformatted(text.c_str());
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

void remark(const std::string& text) { coloured(ImGui::GetColorU32(ImGuiCol_TextDisabled), text); }

void coloured(ImU32 colour, const std::string& text) {
  ImGui::PushStyleColor(ImGuiCol_Text, colour);
  ImGui::TextWrapped("%s", text.c_str());
  ImGui::PopStyleColor();
}

bool link(ImU32 colour, const std::string& text) {
  coloured(colour, text);
  if (ImGui::IsItemHovered()) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  return ImGui::IsItemClicked();
}

bool choice(int id, const std::string& text, bool selected) {
  const float start = ImGui::GetCursorPosX();
  ImGui::PushID(id);
  const bool clicked = ImGui::Selectable("##choice", selected);
  ImGui::PopID();
  ImGui::SameLine();
  ImGui::SetCursorPosX(start);
  ImGui::TextUnformatted(text.c_str());
  return clicked;
}

bool choose(const char* id, std::span<const std::string> names, std::size_t& chosen, float width) {
  ImGui::SetNextItemWidth(width);
  if (!ImGui::BeginCombo(id, chosen < names.size() ? names[chosen].c_str() : "", ImGuiComboFlags_HeightLarge))
    return false;
  const std::size_t before = chosen;
  for (std::size_t at = 0; at < names.size(); ++at) {
    if (choice(static_cast<int>(at), names[at], at == before)) chosen = at;
  }
  ImGui::EndCombo();
  return chosen != before;
}

bool setting(const std::string& label, const std::string& about, bool is_set,
             const std::function<void()>& edit) {
  const float end = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x;
  ImGui::AlignTextToFramePadding();
  ImGui::TextUnformatted(label.c_str());
  tip(about);
  ImGui::SameLine();
  ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), ems(10)));
  const float button = ImGui::GetFrameHeight();
  ImGui::PushItemWidth(end - ImGui::GetCursorPosX() - button - ImGui::GetStyle().ItemSpacing.x);
  ImGui::BeginGroup();
  edit();
  ImGui::EndGroup();
  ImGui::PopItemWidth();
  if (!is_set) return false;
  ImGui::SameLine();
  ImGui::SetCursorPosX(end - button);
  const bool reset = ImGui::Button("x", {button, button});
  tip("Reset it");
  return reset;
}

bool edit_toggle(std::span<double> value) {
  bool on = value[0] != 0;
  if (!ImGui::Checkbox("##toggle", &on)) return false;
  value[0] = on ? 1 : 0;
  return true;
}

bool edit_numbers(const DataType& type, const std::optional<ParameterHint::Range>& range,
                  std::span<double> value) {
  const bool is_float = type.base == BaseType::floating;
  const char* const format = is_float ? "%.4g" : "%.0f";
  const ImGuiSliderFlags flags = is_float ? ImGuiSliderFlags_NoRoundToFormat : 0;
  const auto rows = static_cast<int>(type.rows);
  bool edited = false;
  for (std::uint32_t column = 0; column < type.columns; ++column) {
    double* first = &value[column * type.rows];
    const auto speed = static_cast<float>(std::max(is_float ? 0.005 : 0.1, std::abs(*first) * 0.002));
    ImGui::PushID(static_cast<int>(column));
    edited |= range ? ImGui::SliderScalarN("##value", ImGuiDataType_Double, first, rows, &range->least,
                                           &range->most, format, flags)
                    : ImGui::DragScalarN("##value", ImGuiDataType_Double, first, rows, speed, nullptr,
                                         nullptr, format, flags);
    ImGui::PopID();
  }
  return edited;
}

bool begin_table(const char* id, std::initializer_list<const char*> headings) {
  constexpr ImGuiTableFlags flags = ImGuiTableFlags_RowBg | ImGuiTableFlags_PadOuterX |
                                    ImGuiTableFlags_SizingFixedFit | ImGuiTableFlags_NoSavedSettings;
  if (!ImGui::BeginTable(id, static_cast<int>(headings.size()), flags)) return false;
  for (const char* const& heading : headings)
    ImGui::TableSetupColumn(heading, &heading + 1 == headings.end() ? ImGuiTableColumnFlags_WidthStretch : 0);
  ImGui::TableHeadersRow();
  return true;
}

void row(std::initializer_list<std::string> cells) {
  for (const std::string& cell : cells) {
    ImGui::TableNextColumn();
    ImGui::TextUnformatted(cell.c_str());
  }
}

std::string format_numbers(std::span<const double> numbers, bool whole) {
  std::string text;
  for (const double number : numbers) {
    std::array<char, 32> digits{};
    if (!text.empty()) text += ", ";
    text.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number,
                                             std::chars_format::general, whole ? 20 : 6)
                                   .ptr);
  }
  return text;
}

}  // namespace kiln::inspector
