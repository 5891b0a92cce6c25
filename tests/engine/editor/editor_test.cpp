// The editor in a host of its own, which has no window and no device, and feeds ImGui its input.
#include <random>

#include <gtest/gtest.h>

#include <kiln/graph.hpp>
#include <kiln/graph_editor.hpp>

#include "engine/ui/editor/geometry.hpp"
#include "shadergen/base/files.hpp"
#include "tests/support/results.hpp"
#include "tests/support/temp_dir.hpp"

namespace kiln::test {
namespace {

using editor::Vec;

constexpr const char* edited_graph = R"({"version": 1, "kind": "fragment", "nodes": [
  {"id": "gain", "type": "parameter", "range": [0, 2], "inputs": {"value": 1}, "at": [0, 0]},
  {"id": "noise", "type": "fractal2d", "inputs": {"amplitude": "gain"}, "at": [220, 0]},
  {"id": "power", "type": "power", "inputs": {"in1": "noise", "in2": [2, 2, 1]}, "at": [440, 0]},
  {"id": "output", "type": "output", "inputs": {"color": "power"}, "at": [660, 0]}]})";

constexpr std::array editor_keys{ImGuiKey_Space,    ImGuiKey_Enter, ImGuiKey_Escape, ImGuiKey_Delete,
                                 ImGuiKey_Home,     ImGuiKey_A,     ImGuiKey_C,      ImGuiKey_V,
                                 ImGuiKey_X,        ImGuiKey_Y,     ImGuiKey_Z,      ImGuiKey_Tab,
                                 ImGuiKey_DownArrow};

class Editing : public testing::Test {
 protected:
  Editing() {
    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.DisplaySize = {1300, 500};
    unsigned char* pixels = nullptr;
    int side = 0;
    io.Fonts->GetTexDataAsAlpha8(&pixels, &side, &side);
#if IMGUI_VERSION_NUM < 18700
    for (const ImGuiKey key : editor_keys) io.KeyMap[key] = key;
#endif
  }
  ~Editing() override { ImGui::DestroyContext(); }

  void open(std::string_view text) {
    file = folder.write("a.graph.json", text);
    pipeline = runtime.shaders({file}, {});
    const auto keep_sheet = [&](const ThumbnailSheet& thumbnails) {
      sheet = thumbnails.graph;
      return ImTextureID{};
    };
    graph_editor = must(GraphEditor::open(runtime, {.file = file, .thumbnails = keep_sheet}));
    frame();
    frame();
    runtime.wait();
  }

  void frame() {
    ImGui::NewFrame();
    for (const bool canvas : {true, false}) {
      ImGui::SetNextWindowPos({canvas ? 0.0F : 1000.0F, 0});
      ImGui::SetNextWindowSize({canvas ? 1000.0F : 300.0F, 500});
      ImGui::Begin(canvas ? "canvas" : "properties", nullptr, ImGuiWindowFlags_NoDecoration);
      canvas ? graph_editor->draw_canvas() : graph_editor->draw_properties();
      ImGui::End();
    }
    ImGui::Render();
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

  /// The middle of each of a node's value fields, or of its pins, on the screen as the editor first shows it.
  std::vector<Vec> places(bool of_values) {
    editor::Document document(file, {});
    document.replace(must(graph::read(file)));
    editor::Box all = editor::CardLayout(document, 0).box();
    std::vector<Vec> found;
    for (std::size_t i = 0; i < document.cards().size(); ++i) {
      const editor::CardLayout layout(document, i);
      all = all.joined(layout.box());
      const std::vector<graph::Port>& inputs = document.cards()[i].inputs;
      if (!of_values) found.push_back(layout.pin(0, true));
      for (std::size_t port = 0; port < inputs.size(); ++port) {
        const std::size_t count = of_values ? editor::field_count(inputs[port]) : 0;
        if (!of_values) found.push_back(layout.pin(port, false));
        for (std::size_t part = 0; part < count; ++part)
          found.push_back(layout.field(port, part, count).centre());
      }
    }
    const Vec centre(500, 250 + ImGui::GetFrameHeightWithSpacing() / 2);
    for (Vec& place : found) place = centre + (place - all.centre()) * (13.0F / 15);
    return found;
  }

  const Shader& shader() const { return runtime.status(pipeline).shaders[0]; }
  graph::Code sheet_code() { return must(graph::Program(must(graph::parse(sheet)), file).emit()); }

  TempDir folder;
  std::filesystem::path file;
  Pipeline pipeline;
  std::string sheet;
  Runtime runtime{{.watch_files = false}};
  std::optional<GraphEditor> graph_editor;
};

TEST_F(Editing, DraggingAnyValueChangesHintsAndNoCode) {
  open(edited_graph);
  const std::vector<Vec> fields = places(true);
  ASSERT_EQ(fields.size(), 9);
  for (const Vec field : fields) {
    const Shader before = shader();
    const graph::Code sheet_before = sheet_code();
    drag(field, field + Vec(20, 0));
    runtime.wait();
    EXPECT_FALSE(shader().hints == before.hints);
    EXPECT_EQ(runtime.status(pipeline).road, Road::unchanged);
    EXPECT_TRUE(shader().words == before.words);
    EXPECT_TRUE(sheet_code().words == sheet_before.words);
  }
  EXPECT_EQ(must(read_file(file)), edited_graph);
}

TEST_F(Editing, SavingKeepsUnknownNodesAndRefusesToOverwriteAChange) {
  std::string text = edited_graph;
  text.insert(
      text.rfind(']'),
      R"(, {"id": "fur", "type": "fur", "comb": {"a": [null]}, "inputs": {"x": "gain"}, "at": [0, 0]})");
  open(text);
  EXPECT_FALSE(graph_editor->has_unsaved_edits());
  const Vec field = places(true).back();
  drag(field, field - Vec(50, 0));
  must(graph_editor->save());
  EXPECT_TRUE(contains(must(read_file(file)), R"("comb": {"a": [null]}, "inputs": {"x": "gain"})"));
  EXPECT_TRUE(contains(must(read_file(file)), R"("alpha": 0.5)"));
  EXPECT_FALSE(contains(must(read_file(file)), "tweakable"));

  press(ImGuiKey_Z, true);
  EXPECT_TRUE(graph_editor->has_unsaved_edits());
  folder.write("a.graph.json", "{ half typed");
  EXPECT_EQ(error_of(graph_editor->save()).code, "graph-conflict");
  EXPECT_EQ(must(read_file(file)), "{ half typed");
}

TEST_F(Editing, AChangedSubgraphReloadsThroughIt) {
  const auto grey = [&](const char* level) {
    return folder.write("grey.graph.json", std::string(R"({"version": 1, "kind": "subgraph", "nodes": [
      {"id": "out", "type": "subgraph_output", "inputs": {"in": )") +
                                               level + "}}]}");
  };
  grey("0.25");
  open(
      R"({"version": 1, "kind": "fragment", "nodes": [{"id": "it", "type": "subgraph", "file": "grey.graph.json"},
           {"id": "output", "type": "output", "inputs": {"color": "it"}}]})");
  runtime.file_changed(grey("0.75"));
  runtime.wait();
  EXPECT_TRUE(contains(must(disassemble(shader().words)), "0.75"));
}

TEST_F(Editing, RandomInputIsSurvivedAndCanAllBeUndone) {
  open(edited_graph);
  const std::string first = graph::format(must(graph::read(file)));
  std::vector<Vec> targets = places(false);
  for (const Vec field : places(true)) targets.push_back(field);
  std::mt19937 random(3);
  const auto anywhere = [&] {
    if (random() % 3 != 0) return targets[random() % targets.size()];
    const auto across = static_cast<float>(random() % 1300);
    return Vec(across, static_cast<float>(40 + random() % 300));
  };
  constexpr int gestures = 400;
  int edited = 0;
  for (int i = 0; i < gestures; ++i) {
    const Vec from = anywhere();
    const unsigned choice = random() % 8;
    if (choice < 4) drag(from, choice == 0 ? from : anywhere());
    if (choice == 4)
      ImGui::GetIO().AddInputCharactersUTF8(std::array{"ex", "a", "1", "sep", "."}[random() % 5]);
    if (choice > 3) press(editor_keys[random() % editor_keys.size()], choice > 5);
    edited += graph_editor->has_unsaved_edits() ? 1 : 0;
    if (i % 50 == 0) must(graph_editor->save());
  }
  EXPECT_GT(edited, gestures / 4);

  for (int i = 0; i < 3; ++i) drag({990, 490}, {990, 490});
  for (int i = 0; i < gestures; ++i) press(ImGuiKey_Z, true);
  must(graph_editor->save());
  EXPECT_EQ(graph::format(must(graph::read(file))), first);
}

}  // namespace
}  // namespace kiln::test
