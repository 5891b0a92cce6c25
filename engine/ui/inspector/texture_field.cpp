#include "texture_field.hpp"

#include <algorithm>

#include <kiln/utf8_path.hpp>

#include "widgets.hpp"

namespace kiln::inspector {
namespace {

void draw_thumbnail(ImTextureID thumbnail) {
  const float side = ImGui::GetFrameHeight();
  ImGui::Image(thumbnail, {side, side});
  if (!ImGui::IsItemHovered()) return;
  ImGui::BeginTooltip();
  ImGui::Image(thumbnail, {ems(8), ems(8)});
  ImGui::EndTooltip();
}

bool source_button(const InspectorHost::Sampler& sampler, float width) {
  const bool clicked = ImGui::Button("##source", {width, 0});
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  const ImU32 usual = ImGui::GetColorU32(sampler.picture.empty() ? ImGuiCol_TextDisabled : ImGuiCol_Text);
  const std::string text = sampler.source.empty() ? "Pick a file" : sampler.source;
  ImGui::GetWindowDrawList()->AddText(
      {ImGui::GetItemRectMin().x + padding.x, ImGui::GetItemRectMin().y + padding.y},
      sampler.has_failed ? error_colour : usual, shortened(text, width - 2 * padding.x).c_str());
  tip((sampler.picture.empty() ? "" : to_utf8(sampler.picture) + '\n') +
      (sampler.has_failed ? "It cannot be used, and the list of problems says why.\n" : "") +
      (sampler.is_used ? "" : "The shader does not sample it.\n") +
      "Click to pick a picture, or drop one here.");
  return clicked;
}

}  // namespace

void TextureField::offer(const InspectorHost::Sampler& sampler, const std::filesystem::path& picture,
                         const Choose& choose) {
  // Colours replace colours. Otherwise the file has the say.
  const Result<void> chosen = choose(picture, sampler.is_srgb ? std::optional(true) : std::nullopt);
  refusal = chosen ? "" : chosen.error().front().message;
  refused_sampler = sampler.name;
}

void TextureField::draw(const InspectorHost::Sampler& sampler, ImTextureID thumbnail,
                        const std::filesystem::path& folder, const Choose& choose) {
  const ImGuiStyle& style = ImGui::GetStyle();
  const float gap = style.ItemInnerSpacing.x;
  const bool is_chosen = !sampler.picture.empty();
  float width = ImGui::CalcItemWidth();
  if (is_chosen) width -= ImGui::CalcTextSize("sRGB").x + 2 * style.FramePadding.x + gap;
  if (thumbnail != ImTextureID{}) {
    draw_thumbnail(thumbnail);
    ImGui::SameLine(0, gap);
    width -= ImGui::GetFrameHeight() + gap;
  }
  if (source_button(sampler, std::max(width, ems(1)))) {
    const std::filesystem::path last = picker.folder().empty() ? folder : picker.folder();
    picker.open(is_chosen ? sampler.picture.parent_path() : last, detail::is_picture_file, "pictures");
  }
  if (is_chosen) {
    ImGui::SameLine(0, gap);
    // The host has taken this path before.
    if (switch_button("sRGB", sampler.is_srgb)) (void)choose(sampler.picture, !sampler.is_srgb);
    tip(sampler.is_srgb ? "The shader reads it decoded, as linear light"
                        : "The shader reads the numbers as they are stored");
  }
  if (const std::optional<std::filesystem::path> picture = picker.draw()) offer(sampler, *picture, choose);
  if (!refusal.empty() && refused_sampler == sampler.name) coloured(error_colour, refusal);
}

}  // namespace kiln::inspector
