#pragma once

#include <imgui.h>

namespace kiln::test {

/// The current ImGui context while it lasts: one with no window, no renderer and no settings file.
class HeadlessImGui {
 public:
  explicit HeadlessImGui(ImVec2 display = {1280, 720}) {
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
