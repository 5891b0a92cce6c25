// Values, the file, and the history of edits.
#include <random>

#include "tests/engine/editor/editing.hpp"

namespace kiln::test {
namespace {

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

/// With the output node selected: the middle of the field in that row of its properties.
Vec property_field(int row) { return {1200, 71 + 23 * static_cast<float>(row)}; }

TEST_F(Editing, ControlZUndoesADragInThePropertiesWithThePointerStillThere) {
  open(edited_graph);
  click(on_screen({750, 12}));
  drag(property_field(3), property_field(3) - Vec(30, 0));
  ASSERT_TRUE(graph_editor->has_unsaved_edits());
  press(ImGuiKey_Z, true);
  EXPECT_FALSE(graph_editor->has_unsaved_edits());
  press(ImGuiKey_Y, true);
  EXPECT_TRUE(graph_editor->has_unsaved_edits());
}

TEST_F(Editing, ControlZUndoesOneStepThoughBothPanelsHaveTheKeyboard) {
  open(edited_graph);
  click(on_screen({750, 12}));
  drag(property_field(3), property_field(3) - Vec(30, 0));
  const std::string after_one = graph::format(saved());
  drag(property_field(3) + Vec(20, 0), property_field(3) - Vec(10, 0));
  ASSERT_TRUE(graph_editor->has_unsaved_edits());
  mouse({500, 450}, false);
  press(ImGuiKey_Z, true);
  EXPECT_EQ(graph::format(saved()), after_one);
}

TEST_F(Editing, ARenamedNodeStaysSelectedWhenThatIsUndone) {
  open(edited_graph);
  click(on_screen({750, 12}));
  click(property_field(0));
  type("_a");
  ASSERT_EQ(saved().nodes[3].id, "output_a");
  press(ImGuiKey_Z, true);
  click(property_field(0) + Vec(40, 0));
  type("_b");
  EXPECT_EQ(saved().nodes[3].id, "output_b");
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
