// An ImGui with no window, whose input comes through a queue, as that of Kiln's windows does.
#pragma once

#include <gtest/gtest.h>

#include "engine/ui/remote/input_queue.hpp"

namespace kiln::test {

class QueuedImGui : public testing::Test {
 protected:
  using Kind = remote::Input::Kind;
  using Key = Keystroke::Key;

  QueuedImGui() {
    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.DisplaySize = {600, 400};
    // As under a slow shader.
    io.DeltaTime = 1;
    unsigned char* pixels = nullptr;
    int side = 0;
    io.Fonts->GetTexDataAsAlpha8(&pixels, &side, &side);
  }
  ~QueuedImGui() override { ImGui::DestroyContext(); }

  /// In a window that fills the display.
  virtual void draw() = 0;

  void frame() {
    queue.feed_imgui();
    ImGui::NewFrame();
    ImGui::SetNextWindowPos({});
    ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
    ImGui::Begin("test", nullptr, ImGuiWindowFlags_NoDecoration);
    draw();
    ImGui::End();
    ImGui::Render();
  }
  /// Runs frames until all the input has had its effect.
  void settle() {
    while (!queue.is_empty()) frame();
    frame();
    frame();
  }

  void point_at(ImVec2 place, remote::Modifiers modifiers = {}) {
    queue.push({.kind = Kind::move, .modifiers = modifiers, .x = place.x, .y = place.y});
  }
  void drag(ImVec2 from, ImVec2 to, remote::Modifiers modifiers = {}) {
    point_at(from, modifiers);
    queue.push({.kind = Kind::press, .modifiers = modifiers});
    point_at(to, modifiers);
    queue.push({.kind = Kind::release, .modifiers = modifiers});
  }
  void click(ImVec2 place) { drag(place, place); }
  /// ASCII, a character at a time.
  void type(std::string_view text) {
    for (const char c : text) queue.push({.kind = Kind::type, .text = {c}});
  }
  void tap(Key key, remote::Modifiers modifiers = {}) {
    queue.push({.kind = Kind::tap, .modifiers = modifiers, .key = key});
  }
  void control(char key) { tap(static_cast<Key>(key), {.control = true}); }

  remote::InputQueue queue;
};

}  // namespace kiln::test
