// The editor in a host of its own, which has no window and no device, and feeds ImGui its input.
#pragma once

#include <gtest/gtest.h>

#include <kiln/graph.hpp>
#include <kiln/graph_editor.hpp>

#include "engine/ui/editor/frames.hpp"
#include "shadergen/base/files.hpp"
#include "tests/support/headless_imgui.hpp"
#include "tests/support/results.hpp"
#include "tests/support/temp_dir.hpp"

namespace kiln::test {

using editor::Vec;

inline constexpr const char* edited_graph = R"({"version": 1, "kind": "fragment", "nodes": [
  {"id": "gain", "type": "parameter", "range": [0, 2], "inputs": {"value": 1}, "at": [0, 0]},
  {"id": "noise", "type": "fractal2d", "inputs": {"amplitude": "gain"}, "at": [220, 0]},
  {"id": "power", "type": "power", "inputs": {"in1": "noise", "in2": [2, 2, 1]}, "at": [440, 0]},
  {"id": "output", "type": "output", "inputs": {"color": "power"}, "at": [660, 0]}]})";

inline constexpr std::array editor_keys{ImGuiKey_Space,    ImGuiKey_Enter, ImGuiKey_Escape, ImGuiKey_Delete,
                                        ImGuiKey_Home,     ImGuiKey_A,     ImGuiKey_C,      ImGuiKey_V,
                                        ImGuiKey_X,        ImGuiKey_Y,     ImGuiKey_Z,      ImGuiKey_Tab,
                                        ImGuiKey_DownArrow};

class Editing : public testing::Test {
 protected:
#if IMGUI_VERSION_NUM < 18700
  Editing() {
    for (const ImGuiKey key : editor_keys) ImGui::GetIO().KeyMap[key] = key;
  }
#endif

  void open(std::string_view text) {
    file = folder.write("a.graph.json", text);
    const editor::Document document = stored();
    first_centre_ = editor::bounds_of(document, editor::everything_in(document))->centre();
    pipeline = runtime.shaders({file}, {});
    desc.file = file;
    desc.thumbnails = [&](const ThumbnailSheet& thumbnails) {
      sheet = thumbnails.graph;
      return ImTextureID{};
    };
    graph_editor = must(GraphEditor::open(runtime, desc));
    frame();
    frame();
    runtime.wait();
  }

  void frame() {
    ImGui::NewFrame();
    for (const bool canvas : {true, false}) {
      ImGui::SetNextWindowPos({canvas ? 0.0F : 1000.0F, 0});
      ImGui::SetNextWindowSize({canvas ? canvas_width : 300.0F, 500});
      ImGui::Begin(canvas ? "canvas" : "properties", nullptr, ImGuiWindowFlags_NoDecoration);
      canvas ? graph_editor->draw_canvas() : graph_editor->draw_properties();
      ImGui::End();
    }
    ImGui::Render();
    dropped.files.clear();
  }

  void mouse(Vec at, bool down, int button = 0) {
    ImGui::GetIO().MousePos = at;
    ImGui::GetIO().MouseDown[button] = down;
    frame();
  }

  void drag(Vec from, Vec to, int button = 0) {
    mouse(from, false, button);
    mouse(from, true, button);
    mouse(to, true, button);
    mouse(to, false, button);
    frame();
  }

  void press(ImGuiKey key, bool control = false) {
    for (const bool down : {true, false}) {
#if IMGUI_VERSION_NUM < 18700
      ImGui::GetIO().KeyCtrl = control && down;
      ImGui::GetIO().KeysDown[key] = down;
#else
      ImGui::GetIO().AddKeyEvent(ImGuiMod_Ctrl, control && down);
      ImGui::GetIO().AddKeyEvent(key, down);
#endif
      frame();
    }
  }

  void click(Vec at) { drag(at, at); }

  /// Into a field that has just been opened.
  void type(const char* text) {
    for (int wait = 0; wait < 3; ++wait) frame();
    ImGui::GetIO().AddInputCharactersUTF8(text);
    frame();
    press(ImGuiKey_Enter);
    frame();
  }

  /// Where the editor first shows a point of the graph.
  [[nodiscard]] Vec on_screen(Vec point) const {
    const Vec centre(500, 250 + ImGui::GetFrameHeightWithSpacing() / 2);
    return centre + (point - first_centre_) * (13.0F / 15);
  }

  [[nodiscard]] editor::Document stored() const {
    editor::Document document(file, {});
    document.replace(must(graph::read(file)));
    return document;
  }

  graph::Graph saved() {
    must(graph_editor->save());
    return must(graph::read(file));
  }

  /// The middle of each of a node's value fields, or of its pins, on the screen as the editor first shows it.
  std::vector<Vec> places(bool of_values) {
    const editor::Document document = stored();
    std::vector<Vec> found;
    for (std::size_t i = 0; i < document.cards().size(); ++i) {
      const editor::CardLayout layout(document, i);
      const std::vector<graph::Port>& inputs = document.cards()[i].inputs;
      if (!of_values) found.push_back(layout.pin(0, true));
      for (std::size_t port = 0; port < inputs.size(); ++port) {
        const std::size_t count = of_values ? editor::field_count(inputs[port]) : 0;
        if (!of_values) found.push_back(layout.pin(port, false));
        for (std::size_t part = 0; part < count; ++part)
          found.push_back(layout.field(port, part, count).centre());
      }
    }
    for (Vec& place : found) place = on_screen(place);
    return found;
  }

  const Shader& shader() const { return runtime.status(pipeline).shaders[0]; }
  graph::Code sheet_code() { return must(graph::Program(must(graph::parse(sheet)), file).emit()); }

  HeadlessImGui imgui{{1300, 500}};
  float canvas_width = 1000;
  TempDir folder;
  std::filesystem::path file;
  Pipeline pipeline;
  std::string sheet;
  Runtime runtime{{.watch_files = false}};
  FileDrop dropped;
  GraphEditorDesc desc{.drop = &dropped};
  std::optional<GraphEditor> graph_editor;

 private:
  Vec first_centre_;
};

}  // namespace kiln::test
