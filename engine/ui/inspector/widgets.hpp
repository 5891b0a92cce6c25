// Small things that several panels draw.
#pragma once

#include <functional>
#include <initializer_list>
#include <span>
#include <string>

#include <imgui.h>

#include <kiln/detail/imgui_versions.hpp>
#include <kiln/shader.hpp>

namespace kiln::inspector {

inline constexpr ImU32 error_colour = IM_COL32(255, 115, 102, 255);
inline constexpr ImU32 warning_colour = IM_COL32(255, 204, 102, 255);
inline constexpr ImU32 good_colour = IM_COL32(125, 205, 135, 255);
inline constexpr ImU32 neutral_colour = IM_COL32(140, 143, 160, 255);
inline constexpr ImU32 probe_colour = IM_COL32(105, 215, 235, 255);

[[nodiscard]] ImU32 colour_of(Severity severity);
[[nodiscard]] inline float ems(float count) { return count * ImGui::GetFontSize(); }

/// Draws in the font for a scope. Null keeps the current one.
class CodeFont {
 public:
  explicit CodeFont(ImFont* font) { detail::push_font(font != nullptr ? font : ImGui::GetFont()); }
  ~CodeFont() { ImGui::PopFont(); }
  CodeFont(const CodeFont&) = delete;
  CodeFont& operator=(const CodeFont&) = delete;
};

enum class Keep : std::uint8_t { start, end };
/// With "..." for what does not fit the width, so that a cut number is not taken for a whole one.
[[nodiscard]] std::string shortened(std::string text, float width, Keep keep = Keep::start);

/// For the item before it.
void tip(const std::string& text);
/// Dim, and wrapped.
void remark(const std::string& text);
void coloured(ImU32 colour, const std::string& text);
/// Returns whether it was clicked.
bool link(ImU32 colour, const std::string& text);

/// A selectable row that shows the text as it is, where a label would end at "##".
bool choice(int id, const std::string& text, bool selected);
/// A drop-down list that fills `width`. Returns whether `chosen` changed.
bool choose(const char* id, std::span<const std::string> names, std::size_t& chosen, float width = -FLT_MIN);

/// A label with a tooltip, what `edit` draws, and a reset button while `is_set`. Returns whether that was
/// clicked. The widget goes under the label if it would have less than `least_ems` beside it.
bool setting(const std::string& label, const std::string& about, bool is_set,
             const std::function<void()>& edit, float least_ems = 4);
/// As wide as an icon's button.
bool reset_button();
/// A button that is lit while `is_on`. Returns whether it was clicked.
bool switch_button(const char* label, bool is_on);

/// What a display must show for three or four components. Linear light is encoded, and alpha never is.
[[nodiscard]] ImVec4 shown_colour(std::span<const double> colour, bool linear_light);
/// Changes ASCII letters only.
[[nodiscard]] std::string in_lower_case(std::string text);

bool begin_table(const char* id, std::initializer_list<const char*> headings);
/// A last cell that does not fit is shortened, and has the rest as its tooltip.
void row(std::initializer_list<std::string> cells);

/// Calls `draw(row)` for those of the equally high rows that can be seen.
template <class Draw>
void for_visible_rows(std::size_t count, const Draw& draw) {
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(count));
  while (clipper.Step()) {
    for (int at = clipper.DisplayStart; at < clipper.DisplayEnd; ++at) draw(static_cast<std::size_t>(at));
  }
}

/// "1.5", or "1.5, 2" for several.
[[nodiscard]] std::string format_numbers(std::span<const double> numbers, bool whole = false,
                                         int precision = 6);
/// The most characters that it can make of a value of the type, at the usual precision.
[[nodiscard]] std::size_t longest_numbers(const DataType& type);

}  // namespace kiln::inspector
