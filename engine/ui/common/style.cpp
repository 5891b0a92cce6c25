#include "engine/ui/common/style.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <span>

#include <imgui.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/files.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/platform/folders.hpp"
#include "shadergen/platform/system.hpp"
#include "shadergen/platform/this_program.hpp"

namespace kiln::ui {
namespace {

/// Empty when there is no home.
std::filesystem::path layout_file() {
  const std::filesystem::path folder = platform::user_state_folder();
  return folder.empty() ? folder : folder / "kiln/layout.ini";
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
  set(grey(0.10F, 0.98F), {ImGuiCol_PopupBg, ImGuiCol_TitleBg, ImGuiCol_TitleBgCollapsed});
  set(grey(0.16F), {ImGuiCol_FrameBg, ImGuiCol_TitleBgActive, ImGuiCol_Tab, ImGuiCol_TableHeaderBg});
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
  style.ScrollbarSize = 12;
  style.ScaleAllSizes(content_scale / framebuffer_scale);

  ImGuiIO& io = ImGui::GetIO();
  io.ConfigWindowsMoveFromTitleBarOnly = true;
  io.FontGlobalScale = 1 / framebuffer_scale;
  ImFontConfig font;
  font.SizePixels = std::round(15 * content_scale);
  // Latin, Greek and Cyrillic letters, punctuation, arrows and mathematics.
  static constexpr ImWchar glyphs[] = {0x20, 0x17F, 0x370, 0x45F, 0x2010, 0x203A, 0x2190, 0x2265, 0};
  const std::filesystem::path file =
      platform::is_plain_file(platform::system_font()) ? platform::system_font() : utf8_path(KILN_FONT);
  if (platform::is_plain_file(file)) {
    io.Fonts->AddFontFromFileTTF(to_utf8(file).c_str(), font.SizePixels, &font, glyphs);
  } else {
    io.Fonts->AddFontDefault(&font);
  }
}

void load_layout() {
  if (const Result<std::string> text = read_file(layout_file()); text && !text->empty())
    ImGui::LoadIniSettingsFromMemory(text->data(), text->size());
}

Result<void> save_layout() {
  ImGui::GetIO().WantSaveIniSettings = false;
  const std::filesystem::path file = layout_file();
  if (file.empty()) return {};
  KILN_CHECK(make_folder_for(file));
  return write_file(file, ImGui::SaveIniSettingsToMemory());
}

}  // namespace kiln::ui
