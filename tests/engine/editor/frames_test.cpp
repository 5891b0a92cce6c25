// Comment frames, under the mouse and the keys.
#include "tests/engine/editor/editing.hpp"

namespace kiln::test {
namespace {

using editor::Point;

/// "inner" holds a, and "outer" holds that frame and b.
constexpr const char* framed_graph = R"({"version": 2, "kind": "fragment", "nodes": [
  {"id": "a", "type": "time", "at": [0, 0]},
  {"id": "b", "type": "sin", "inputs": {"in": "a"}, "at": [260, 0]},
  {"id": "output", "type": "output", "inputs": {"color": "b"}, "at": [600, 0]}], "frames": [
  {"title": "inner", "at": [-20, -50], "size": [230, 200]},
  {"title": "outer", "at": [-50, -110], "size": [530, 300]}]})";

/// So many pixels are 30 and 60 of the graph's units.
const Vec frame_step(26, 52);

class Frames : public Editing {
 protected:
  Frames() { open(framed_graph); }

  [[nodiscard]] Vec inner_title() const { return on_screen({100, -36}); }
  [[nodiscard]] Vec outer_title() const { return on_screen({100, -96}); }
};

TEST_F(Editing, CFramesTheSelectionAndAsksForATitle) {
  open(edited_graph);
  drag(on_screen({210, -20}), on_screen({450, 20}));
  press(ImGuiKey_C);
  type("Grain é");
  const graph::Graph graph = saved();
  ASSERT_EQ(graph.frames.size(), 1);
  EXPECT_EQ(graph.frames[0].title, "Grain é");
  EXPECT_EQ(editor::with_contents(stored(), {.frames = {0}}).nodes,
            (std::set<std::string>{"noise", "power"}));
}

TEST_F(Editing, AGraphIsOfVersionOneAgainOnceItsFrameIsUndone) {
  open(edited_graph);
  const std::string before = graph::format(saved());
  mouse({500, 450}, false);
  press(ImGuiKey_C);
  type("");
  ASSERT_TRUE(contains(graph::format(saved()), R"("version": 2)"));
  press(ImGuiKey_Z, true);
  EXPECT_EQ(graph::format(saved()), before);
}

TEST_F(Editing, AnUntouchedViewFitsTheGraphToAWindowThatGrows) {
  canvas_width = 300;
  open(edited_graph);
  canvas_width = 1000;
  frame();
  click(on_screen({260, 8}));
  press(ImGuiKey_Delete);
  EXPECT_EQ(saved().nodes.size(), 3);
  EXPECT_FALSE(stored().find("noise"));
}

TEST_F(Frames, KeepTheirTitlesClearOfTheirNodesFromAfar) {
  const editor::Document document = stored();
  const editor::Viewport afar{.scale = 0.2F};
  ImGui::NewFrame();
  const editor::Box bar = editor::title_bar_of(document.graph().frames[0], afar);
  EXPECT_GE(bar.size().y * afar.scale, ImGui::GetFontSize());
  EXPECT_FALSE(bar.overlaps(editor::CardLayout(document, 0).box()));
  const editor::FrameHit hit = editor::frame_at(document, afar, bar.centre()).value();
  EXPECT_EQ(hit.index, 0);
  EXPECT_FALSE(hit.is_on_edge());
  ImGui::EndFrame();
}

TEST_F(Frames, MoveWithWhatTheyHoldAndNothingElse) {
  drag(outer_title(), outer_title() + frame_step);
  const graph::Graph graph = saved();
  EXPECT_EQ(graph.frames[0].at, (Point{10, 10}));
  EXPECT_EQ(graph.frames[1].at, (Point{-20, -50}));
  EXPECT_EQ(graph.nodes[0].at, (Point{30, 60}));
  EXPECT_EQ(graph.nodes[1].at, (Point{290, 60}));
  EXPECT_EQ(graph.nodes[2].at, (Point{600, 0}));
}

TEST_F(Frames, PickNothingUpOnTheirWay) {
  mouse(inner_title(), true);
  for (int step = 1; step <= 10; ++step) mouse(inner_title() + Vec(39, 0) * static_cast<float>(step), true);
  mouse(inner_title() + Vec(390, 0), false);
  EXPECT_EQ(saved().nodes[0].at, (Point{450, 0}));
  EXPECT_EQ(saved().nodes[1].at, (Point{260, 0}));
}

TEST_F(Frames, AreResizedByACornerWithoutMovingNodes) {
  drag(on_screen({-50, 190}), on_screen({-50, 190}) + frame_step);
  const graph::Graph graph = saved();
  EXPECT_EQ(graph.frames[1].at, (Point{-20, -110}));
  EXPECT_EQ(graph.frames[1].size, (Point{500, 360}));
  EXPECT_EQ(graph.nodes[0].at, (Point{0, 0}));
}

TEST_F(Frames, CannotBeTurnedInsideOut) {
  drag(on_screen({480, 190}), {5, 40});
  EXPECT_EQ(saved().frames[1].size, (Point{64, 64}));
}

TEST_F(Frames, UndoAMoveInOneStep) {
  drag(outer_title(), outer_title() + frame_step);
  ASSERT_TRUE(graph_editor->has_unsaved_edits());
  press(ImGuiKey_Z, true);
  EXPECT_FALSE(graph_editor->has_unsaved_edits());
}

TEST_F(Frames, AreRetitledByADoubleClick) {
  click(inner_title());
  click(inner_title());
  type("Clock");
  EXPECT_EQ(saved().frames[0].title, "Clock");
}

TEST_F(Frames, AreCopiedWithWhatTheyHold) {
  click(inner_title());
  press(ImGuiKey_C, true);
  mouse(on_screen({500, 200}), false);
  press(ImGuiKey_V, true);
  const graph::Graph graph = saved();
  ASSERT_EQ(graph.frames.size(), 3);
  ASSERT_EQ(graph.nodes.size(), 4);
  EXPECT_EQ(graph.frames[2].title, "inner");
  EXPECT_EQ(graph.nodes[3].at, (Vec(graph.frames[2].at) + Vec(20, 50)).point());
}

TEST_F(Frames, AreDeletedWithoutWhatTheyHold) {
  click(outer_title());
  press(ImGuiKey_Delete);
  const graph::Graph graph = saved();
  ASSERT_EQ(graph.frames.size(), 1);
  EXPECT_EQ(graph.frames[0].title, "inner");
  EXPECT_EQ(graph.nodes.size(), 3);
}

TEST_F(Frames, LetNodesWithinThemBeSelectedByABox) {
  drag(on_screen({240, 170}), on_screen({300, 100}));
  press(ImGuiKey_Delete);
  EXPECT_EQ(saved().frames.size(), 2);
  EXPECT_EQ(saved().nodes.size(), 2);
}

TEST_F(Frames, CompileNothingAsTheyMove) {
  const std::uint64_t revision = runtime.status(pipeline).revision;
  drag(outer_title(), outer_title() + frame_step);
  runtime.wait();
  EXPECT_EQ(runtime.status(pipeline).revision, revision);
}

}  // namespace
}  // namespace kiln::test
