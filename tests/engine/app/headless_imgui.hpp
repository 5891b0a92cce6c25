#pragma once

#include <imgui.h>

namespace kiln::test {

/// The current ImGui context for as long as it lives, with a font and no window.
class HeadlessImGui {
 public:
  explicit HeadlessImGui(ImVec2 display) {
    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.DisplaySize = display;
    unsigned char* pixels = nullptr;
    int side = 0;
    io.Fonts->GetTexDataAsAlpha8(&pixels, &side, &side);
  }
  ~HeadlessImGui() { ImGui::DestroyContext(); }
  HeadlessImGui(const HeadlessImGui&) = delete;
  HeadlessImGui& operator=(const HeadlessImGui&) = delete;
};

}  // namespace kiln::test
