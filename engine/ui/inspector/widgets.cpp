#include "widgets.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include <kiln/detail/srgb.hpp>

#include "icons.hpp"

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
             const std::function<void()>& edit, float least_ems) {
  const float start = ImGui::GetCursorPosX();
  const float end = start + ImGui::GetContentRegionAvail().x;
  const float spacing = ImGui::GetStyle().ItemSpacing.x;
  const float button = icon_button_width();
  const float column = std::max(std::floor(std::min(ems(12), 0.38F * end)), start);
  const bool takes_a_line = end - column - button < ems(least_ems);
  bool reset = false;
  const auto offer_reset = [&] {
    if (!is_set) return;
    ImGui::SameLine();
    ImGui::SetCursorPosX(end - button);
    reset = reset_button();
  };

  ImGui::AlignTextToFramePadding();
  ImGui::TextUnformatted(shortened(label, end - start - button - spacing).c_str());
  tip(about);
  if (takes_a_line) {
    offer_reset();
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() - ImGui::GetStyle().ItemSpacing.y + 1);
  } else {
    // A long label gets a line to itself, so that the widgets stay usable and in one column.
    if (start + ImGui::CalcTextSize(label.c_str()).x + spacing <= column) ImGui::SameLine();
    ImGui::SetCursorPosX(column);
  }
  ImGui::PushItemWidth(std::max(takes_a_line ? end - start : end - column - button, 1.0F));
  ImGui::BeginGroup();
  edit();
  ImGui::EndGroup();
  ImGui::PopItemWidth();
  if (!takes_a_line) offer_reset();
  return reset;
}

bool reset_button() {
  ImGui::PushStyleColor(ImGuiCol_Button, IM_COL32_BLACK_TRANS);
  ImGui::PushStyleColor(ImGuiCol_Text, ImGui::GetColorU32(ImGuiCol_CheckMark));
  const bool clicked = icon_button("reset", Icon::restart);
  ImGui::PopStyleColor(2);
  tip("Reset it");
  return clicked;
}

bool switch_button(const char* label, bool is_on) {
  ImGui::PushStyleColor(ImGuiCol_Button,
                        ImGui::GetColorU32(is_on ? ImGuiCol_ButtonActive : ImGuiCol_FrameBg));
  ImGui::PushStyleColor(ImGuiCol_ButtonHovered,
                        ImGui::GetColorU32(is_on ? ImGuiCol_TabHovered : ImGuiCol_ButtonHovered));
  ImGui::PushStyleColor(ImGuiCol_Text, ImGui::GetColorU32(is_on ? ImGuiCol_Text : ImGuiCol_TextDisabled));
  const bool clicked = ImGui::Button(label);
  ImGui::PopStyleColor(3);
  return clicked;
}

ImVec4 shown_colour(std::span<const double> colour, bool linear_light) {
  const auto channel = [&](std::size_t at) {
    return static_cast<float>(linear_light ? detail::encode_srgb(colour[at]) : colour[at]);
  };
  return {channel(0), channel(1), channel(2), colour.size() > 3 ? static_cast<float>(colour[3]) : 1};
}

std::string in_lower_case(std::string text) {
  for (char& letter : text) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return text;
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
