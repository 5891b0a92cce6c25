#include "value_widgets.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include <kiln/detail/srgb.hpp>

#include "widgets.hpp"

namespace kiln::inspector {
namespace {

/// With as many digits as fit a field of that width, but never fewer than the whole part has.
std::string float_format(double number, float width) {
  // Four digits would make 44100 into 4.41e+04.
  const int whole_digits =
      std::abs(number) < 1e6 ? static_cast<int>(std::log10(std::abs(number) + 1.5)) + 1 : 0;
  int digits = std::abs(number) >= 9999 ? 6 : 4;
  for (; digits > std::max(whole_digits, 2); --digits) {
    if (ImGui::CalcTextSize(format_numbers({&number, 1}, false, digits).c_str()).x + ems(0.3F) <= width)
      break;
  }
  return "%." + std::to_string(digits) + 'g';
}

bool edit_number(const DataType& type, const std::optional<ParameterHint::Range>& range, double& value,
                 float width) {
  const bool is_float = type.base == BaseType::floating;
  const std::string format = is_float ? float_format(value, width) : "%.0f";
  const ImGuiSliderFlags flags = is_float ? ImGuiSliderFlags_NoRoundToFormat : 0;
  ImGui::SetNextItemWidth(width);
  if (range) return slider("##value", value, *range, format.c_str(), flags);
  const auto speed = static_cast<float>(std::max(is_float ? 0.005 : 0.1, std::abs(value) * 0.002));
  return ImGui::DragScalar("##value", ImGuiDataType_Double, &value, speed, nullptr, nullptr, format.c_str(),
                           flags);
}

double length_of(std::span<const double> direction) {
  return std::hypot(direction[0], direction[1], direction.size() > 2 ? direction[2] : 0);
}

/// Over the last item. An arrow that points away from the viewer is dim, and ends in a ring.
void paint_ball(std::span<const double> direction, ImVec2 centre, float radius) {
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  const bool is_hot = ImGui::IsItemHovered() || ImGui::IsItemActive();
  canvas.AddCircleFilled(centre, radius,
                         ImGui::GetColorU32(is_hot ? ImGuiCol_FrameBgHovered : ImGuiCol_FrameBg));
  const ImU32 faint = ImGui::GetColorU32(ImGuiCol_TextDisabled, 0.3F);
  canvas.AddCircle(centre, radius, faint);
  canvas.AddLine({centre.x - radius, centre.y}, {centre.x + radius, centre.y}, faint);
  canvas.AddLine({centre.x, centre.y - radius}, {centre.x, centre.y + radius}, faint);
  const double length = length_of(direction);
  if (!std::isnormal(length)) return;
  const ImVec2 head{centre.x + radius * static_cast<float>(direction[0] / length),
                    centre.y - radius * static_cast<float>(direction[1] / length)};
  const bool is_behind = direction.size() > 2 && direction[2] < 0;
  const ImU32 colour = ImGui::GetColorU32(ImGuiCol_SliderGrabActive, is_behind ? 0.6F : 1);
  canvas.AddLine(centre, head, colour, ems(0.12F));
  if (is_behind) return canvas.AddCircle(head, ems(0.25F), colour, 0, ems(0.1F));
  canvas.AddCircleFilled(head, ems(0.25F), colour);
}

/// Sets the colour from what a display is to show. Alpha is never encoded.
void set_shown(std::span<double> colour, std::span<const double> shown, bool linear_light) {
  for (std::size_t at = 0; at < std::min(colour.size(), shown.size()); ++at)
    colour[at] = linear_light && at < 3 ? detail::decode_srgb(shown[at]) : shown[at];
}

bool pick_colour(const DataType& type, std::span<double> value, bool linear_light) {
  const ImVec4 shown = shown_colour(value, linear_light);
  std::array picked{shown.x, shown.y, shown.z, shown.w};
  ImGui::PushItemWidth(ems(15));
  bool edited = ImGui::ColorPicker4(
      "##picker", picked.data(),
      ImGuiColorEditFlags_Float | ImGuiColorEditFlags_HDR | ImGuiColorEditFlags_NoInputs |
          ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_NoOptions |
          (value.size() == 3 ? ImGuiColorEditFlags_NoAlpha : ImGuiColorEditFlags_AlphaBar));
  if (edited) set_shown(value, std::vector<double>(picked.begin(), picked.end()), linear_light);
  edited |= edit_numbers(type, {}, value);
  tip("What the shader reads");
  ImGui::PopItemWidth();
  return edited;
}

}  // namespace

bool slider(const char* id, double& value, ParameterHint::Range range, const char* format,
            ImGuiSliderFlags flags) {
  ImGui::PushStyleColor(ImGuiCol_SliderGrab, IM_COL32_BLACK_TRANS);
  ImGui::PushStyleColor(ImGuiCol_SliderGrabActive, IM_COL32_BLACK_TRANS);
  ImGui::PushStyleVar(ImGuiStyleVar_GrabMinSize, 1);
  const bool edited =
      ImGui::SliderScalar(id, ImGuiDataType_Double, &value, &range.least, &range.most, format, flags);
  ImGui::PopStyleVar();
  ImGui::PopStyleColor(2);

  // The bar starts from zero where the range has it, and lies in the padding under the text.
  const float half_handle = ems(0.2F);
  const float left = ImGui::GetItemRectMin().x + half_handle;
  const float right = ImGui::GetItemRectMax().x - half_handle;
  const auto place_of = [&](double number) {
    const double share = (number - range.least) / (range.most - range.least);
    return std::lerp(left, right, share > 0 ? static_cast<float>(std::min(share, 1.0)) : 0.0F);
  };
  const float handle = place_of(value);
  const float bottom = ImGui::GetItemRectMax().y;
  const float top = bottom - std::max(ImGui::GetStyle().FramePadding.y, 2.0F);
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.AddRectFilled({std::min(place_of(0), handle), top + 1}, {std::max(place_of(0), handle), bottom},
                       ImGui::GetColorU32(ImGuiCol_SliderGrab));
  canvas.AddRectFilled({handle - half_handle, top}, {handle + half_handle, bottom + 1},
                       ImGui::GetColorU32(ImGuiCol_SliderGrabActive), 1);
  return edited;
}

bool edit_toggle(std::span<double> value) {
  bool on = value[0] != 0;
  if (!ImGui::Checkbox("##toggle", &on)) return false;
  value[0] = on ? 1 : 0;
  return true;
}

bool edit_numbers(const DataType& type, const std::optional<ParameterHint::Range>& range,
                  std::span<double> value) {
  const float gap = ImGui::GetStyle().ItemInnerSpacing.x;
  const float width =
      std::max(std::floor((ImGui::CalcItemWidth() + gap) / static_cast<float>(type.rows) - gap), 1.0F);
  bool edited = false;
  ImGui::BeginGroup();
  for (std::size_t at = 0; at < value.size(); ++at) {
    if (at % type.rows != 0) ImGui::SameLine(0, gap);
    ImGui::PushID(static_cast<int>(at));
    edited |= edit_number(type, range, value[at], width);
    ImGui::PopID();
  }
  ImGui::EndGroup();
  return edited;
}

bool edit_enumeration(std::span<const ParameterHint::Enumerator> enumerators, double& value) {
  std::vector<std::string> names;
  std::ranges::transform(enumerators, std::back_inserter(names), &ParameterHint::Enumerator::name);
  const auto has_value = [&](const ParameterHint::Enumerator& one) {
    return static_cast<double>(one.value) == value;
  };
  auto chosen = static_cast<std::size_t>(std::ranges::find_if(enumerators, has_value) - enumerators.begin());
  if (chosen == names.size()) names.push_back(format_numbers({&value, 1}) + " (no name)");
  if (!choose("##enumerator", names, chosen, ImGui::CalcItemWidth())) return false;
  value = static_cast<double>(enumerators[chosen].value);
  return true;
}

void aim(std::span<double> direction, double x, double y) {
  const double away = std::hypot(x, y);
  const bool is_dial = direction.size() == 2;
  if (is_dial && away == 0) return;
  const double length = std::isnormal(length_of(direction)) ? length_of(direction) : 1;
  const double across = is_dial ? 1 : std::max(1 - std::abs(1 - away), 0.0);
  direction[0] = away == 0 ? 0 : length * across * x / away;
  direction[1] = away == 0 ? 0 : length * across * y / away;
  if (!is_dial) direction[2] = std::copysign(length * std::sqrt(1 - across * across), 1 - away);
}

bool edit_direction(const DataType& type, std::span<double> value) {
  const ImGuiStyle& style = ImGui::GetStyle();
  const float gap = style.ItemInnerSpacing.x;
  const float side =
      static_cast<float>(std::min(value.size(), std::size_t{3})) * (ImGui::GetFrameHeight() + 1) - 1;
  const float width = std::max(ImGui::CalcItemWidth() - side - gap, 1.0F);
  const ImVec2 centre{ImGui::GetCursorScreenPos().x + side / 2, ImGui::GetCursorScreenPos().y + side / 2};
  const float radius = side / 2 - ems(0.25F);
  ImGui::InvisibleButton("ball", {side, side});
  bool edited = ImGui::IsItemActive() && ImGui::IsMousePosValid();
  if (edited)
    aim(value, (ImGui::GetMousePos().x - centre.x) / radius, (centre.y - ImGui::GetMousePos().y) / radius);
  paint_ball(value, centre, radius);
  tip(value.size() == 2
          ? "Drag to turn it. x runs right and y up."
          : "Drag to turn it, and past the rim to reach the back. x runs right, y up and z toward you.");
  ImGui::SameLine(0, gap);
  ImGui::BeginGroup();
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {style.ItemSpacing.x, 1});
  for (std::size_t at = 0; at < value.size(); ++at) {
    ImGui::PushID(static_cast<int>(at));
    edited |= edit_number(type, {}, value[at], width);
    ImGui::PopID();
  }
  ImGui::PopStyleVar();
  ImGui::EndGroup();
  return edited;
}

std::string hex_of(std::span<const double> colour, bool linear_light) {
  const ImVec4 shown = shown_colour(colour, linear_light);
  const std::array channels{shown.x, shown.y, shown.z, shown.w};
  constexpr std::string_view digits = "0123456789ABCDEF";
  std::string text = "#";
  for (const float channel : std::span(channels).first(colour.size())) {
    const float level = std::round(channel * 255);
    if (std::isnan(level) || level < 0 || level > 255) return {};
    text += {digits[static_cast<std::size_t>(level) / 16], digits[static_cast<std::size_t>(level) % 16]};
  }
  return text;
}

bool read_hex(std::string_view text, std::span<double> colour, bool linear_light) {
  text.remove_prefix(std::min(text.find_first_not_of(" #"), text.size()));
  if (text.starts_with("0x")) text.remove_prefix(2);
  text = text.substr(0, text.find_last_not_of(' ') + 1);
  if (text.size() != 3 && text.size() != 6 && text.size() != 8) return false;
  const std::size_t digits = text.size() == 3 ? 1 : 2;
  std::vector<double> shown;
  for (; !text.empty(); text.remove_prefix(digits)) {
    unsigned level = 0;
    const std::span channel(text.begin(), digits);
    if (std::from_chars(channel.data(), channel.data() + digits, level, 16).ptr != channel.data() + digits)
      return false;
    shown.push_back(level / (digits == 1 ? 15.0 : 255.0));
  }
  set_shown(colour, shown, linear_light);
  return true;
}

bool edit_colour(const DataType& type, std::span<double> value, bool linear_light) {
  // Kiln can only guess how a shader means a colour, so the user may say otherwise.
  ImGuiStorage& storage = *ImGui::GetStateStorage();
  const ImGuiID space = ImGui::GetID("linear");
  linear_light = storage.GetBool(space, linear_light);

  const float gap = ImGui::GetStyle().ItemInnerSpacing.x;
  const float width = ImGui::CalcItemWidth();
  const float swatch = std::max(std::floor(width - gap - ems(6.5F)), ImGui::GetFrameHeight());
  if (ImGui::ColorButton("##swatch", shown_colour(value, linear_light),
                         ImGuiColorEditFlags_NoTooltip | ImGuiColorEditFlags_NoDragDrop |
                             ImGuiColorEditFlags_AlphaPreviewHalf,
                         {swatch, 0}))
    ImGui::OpenPopup("picker");
  tip(format_numbers(value, false, 4));
  ImGui::SameLine(0, gap);
  std::array<char, 16> text{};
  hex_of(value, linear_light).copy(text.data(), text.size() - 1);
  ImGui::SetNextItemWidth(std::max(width - swatch - gap, 1.0F));
  // A colour that hex digits cannot hold shows its numbers.
  bool edited = ImGui::InputTextWithHint("##hex", format_numbers(value, false, 2).c_str(), text.data(),
                                         text.size(), ImGuiInputTextFlags_AutoSelectAll) &&
                read_hex(text.data(), value, linear_light);
  if (!ImGui::BeginPopup("picker")) return edited;
  edited |= pick_colour(type, value, linear_light);
  if (ImGui::Checkbox("Linear light", &linear_light)) storage.SetBool(space, linear_light);
  tip("The numbers are encoded as sRGB for the swatch and the hex digits. This does not change them.");
  ImGui::EndPopup();
  return edited;
}

}  // namespace kiln::inspector
