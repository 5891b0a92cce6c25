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

std::string shortened(std::string text, float width, Keep keep) {
  const auto width_of = [](std::string_view part) {
    return ImGui::CalcTextSize(part.data(), part.data() + part.size()).x;
  };
  if (width_of(text) <= width) return text;
  constexpr std::string_view dots = "...";
  const auto part = [&](std::size_t bytes) {
    return std::string_view(text).substr(keep == Keep::start ? 0 : text.size() - bytes, bytes);
  };
  const auto splits_character = [&](std::size_t bytes) {
    return (text[keep == Keep::start ? bytes : text.size() - bytes] & 0xC0) == 0x80;
  };
  const float room = width - width_of(dots);
  std::size_t kept = 0;
  for (std::size_t bytes = 1; bytes < text.size(); ++bytes) {
    if (splits_character(bytes)) continue;
    if (width_of(part(bytes)) > room) break;
    kept = bytes;
  }
  return keep == Keep::start ? std::string(part(kept)).append(dots) : std::string(dots).append(part(kept));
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
  const float column = std::max(ems(12), ImGui::GetCursorPosX());
  const float label_end = ImGui::GetCursorPosX() + ImGui::CalcTextSize(label.c_str()).x;
  ImGui::TextUnformatted(shortened(label, ImGui::GetContentRegionAvail().x).c_str());
  tip(about);
  // A long label gets a line to itself, so that the widgets stay usable and in one column.
  if (label_end + ImGui::GetStyle().ItemSpacing.x <= column) ImGui::SameLine();
  ImGui::SetCursorPosX(column);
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
  // Four digits would make 44100 into 4.41e+04.
  const bool is_large = std::ranges::any_of(value, [](double number) { return std::abs(number) >= 9999; });
  const char* const format = is_float ? (is_large ? "%.6g" : "%.4g") : "%.0f";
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
    // The other columns take their widths from their cells.
    const bool is_bounded = (ImGui::TableGetColumnFlags() & ImGuiTableColumnFlags_WidthStretch) != 0;
    const std::string shown = is_bounded ? shortened(cell, ImGui::GetContentRegionAvail().x) : cell;
    ImGui::TextUnformatted(shown.c_str());
    if (shown != cell) tip(cell);
  }
}

std::string format_numbers(std::span<const double> numbers, bool whole, int precision) {
  std::string text;
  for (const double number : numbers) {
    std::array<char, 32> digits{};
    if (!text.empty()) text += ", ";
    if (std::isnan(number)) {
      text += "NaN";
      continue;
    }
    text.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number,
                                             std::chars_format::general, whole ? 20 : precision)
                                   .ptr);
  }
  return text;
}

std::size_t longest_numbers(const DataType& type) {
  const bool is_wide = type.bits > 32;
  const std::string_view longest = type.base == BaseType::floating
                                       ? (is_wide ? "-1.23456e-308, " : "-1.23456e-38, ")
                                       : (is_wide ? "-9223372036854775808, " : "-2147483648, ");
  return longest.size() * type.rows * type.columns - 2;
}

}  // namespace kiln::inspector
