#include "engine/ui/common/style.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <span>

#include <imgui.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/platform/folders.hpp"
#include "shadergen/platform/system.hpp"
#include "shadergen/platform/this_program.hpp"

namespace kiln::ui {
namespace {

/// The first of the files that is there, or else ImGui's own font.
void add_font(std::initializer_list<std::filesystem::path> files, float size) {
  ImFontConfig font;
  font.SizePixels = size;
  // Glyphs that start on whole pixels stay sharp at small sizes.
  font.PixelSnapH = true;
  font.OversampleH = 2;
  // Latin, Greek and Cyrillic letters, punctuation, arrows and mathematics.
  static constexpr ImWchar glyphs[] = {0x20, 0x17F, 0x370, 0x45F, 0x2010, 0x203A, 0x2190, 0x2265, 0};
  const auto* file = std::ranges::find_if(files, platform::is_plain_file);
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  file != files.end() ? atlas.AddFontFromFileTTF(to_utf8(*file).c_str(), size, &font, glyphs)
                      : atlas.AddFontDefault(&font);
}

void set_colours(ImVec4* colours) {
  const auto grey = [](float level, float alpha = 1) {
    return ImVec4(level, level * 1.02F, level * 1.14F, alpha);
  };
  const auto ember = [](float level, float alpha = 1) {
    return ImVec4(level, level * 0.56F, level * 0.24F, alpha);
  };
  const auto set = [&](ImVec4 colour, std::initializer_list<ImGuiCol> uses) {
    for (const ImGuiCol use : uses) colours[use] = colour;
  };
  // Each release of ImGui adds colours, which start in its own blue.
  for (ImVec4& colour : std::span(colours, ImGuiCol_COUNT)) {
    if (colour.z > colour.x + 0.1F) colour = grey(0.21F, colour.w);
  }
  set({0.90F, 0.90F, 0.92F, 1}, {ImGuiCol_Text});
  set(grey(0.55F), {ImGuiCol_TextDisabled});
  set(grey(0.07F, 0.94F), {ImGuiCol_WindowBg});
  set(grey(0.125F), {ImGuiCol_PopupBg, ImGuiCol_TitleBg, ImGuiCol_TitleBgCollapsed});
  set(grey(0.16F), {ImGuiCol_FrameBg, ImGuiCol_TitleBgActive, ImGuiCol_TableHeaderBg});
  set(grey(0.145F), {ImGuiCol_Tab});
  set(grey(0, 0), {ImGuiCol_ScrollbarBg});
  set(grey(0.21F), {ImGuiCol_Button, ImGuiCol_Header, ImGuiCol_FrameBgHovered, ImGuiCol_Border,
                    ImGuiCol_Separator, ImGuiCol_ResizeGrip});
  set(grey(0.29F), {ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_FrameBgActive});
  set(ember(0.55F), {ImGuiCol_TabActive, ImGuiCol_ButtonActive, ImGuiCol_HeaderActive});
  set(ember(0.70F),
      {ImGuiCol_TabHovered, ImGuiCol_SliderGrab, ImGuiCol_ResizeGripHovered, ImGuiCol_SeparatorHovered});
  set(ember(0.95F), {ImGuiCol_CheckMark, ImGuiCol_SliderGrabActive, ImGuiCol_PlotLines,
                     ImGuiCol_PlotHistogram, ImGuiCol_ResizeGripActive, ImGuiCol_SeparatorActive});
  set(ember(0.95F, 0.3F), {ImGuiCol_TextSelectedBg});
  set({0, 0, 0, 0.5F}, {ImGuiCol_ModalWindowDimBg});
}

}  // namespace

void apply_style(float content_scale, float framebuffer_scale) {
  if (const std::optional<std::string> wanted = platform::environment_variable("KILN_UI_SCALE"))
    content_scale = std::strtof(wanted->c_str(), nullptr);
  content_scale = std::isfinite(content_scale) ? std::clamp(content_scale, 0.5F, 4.0F) : 1;

  ImGuiStyle& style = ImGui::GetStyle();
  set_colours(style.Colors);
  style.WindowRounding = style.PopupRounding = 6;
  style.FrameRounding = style.GrabRounding = style.ChildRounding = style.TabRounding = 3;
  style.FramePadding = {6, 3};
  style.ItemSpacing = {6, 5};
  style.CellPadding = {6, 2};
  style.ScrollbarSize = 11;
  style.WindowPadding = {8, 7};
  style.ScaleAllSizes(content_scale / framebuffer_scale);

  ImGuiIO& io = ImGui::GetIO();
  io.ConfigWindowsMoveFromTitleBarOnly = true;
  io.FontGlobalScale = 1 / framebuffer_scale;
  const float size = std::round(15 * content_scale);
  add_font(
      {platform::system_ui_font(), utf8_path(KILN_UI_FONT), platform::system_font(), utf8_path(KILN_FONT)},
      size);
  add_font({platform::system_font(), utf8_path(KILN_FONT)}, size);
}

ImFont* code_font() { return ImGui::GetIO().Fonts->Fonts.back(); }

}  // namespace kiln::ui
