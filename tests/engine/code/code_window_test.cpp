// The Code window, driven by keys and mouse in an ImGui with no window.
#include <imgui_internal.h>

#include <kiln/utf8_path.hpp>

#include "engine/ui/inspector/panels.hpp"
#include "engine/ui/inspector/widgets.hpp"
#include "shadergen/base/files.hpp"
#include "tests/engine/code/queued_imgui.hpp"
#include "tests/support/results.hpp"
#include "tests/support/temp_dir.hpp"

namespace kiln::test {
namespace {

using namespace inspector;

class CodeWindow : public QueuedImGui {
 protected:
  CodeWindow() {
    host.next_keystroke = [this] { return queue.take_keystroke(); };
  }

  void draw() override { draw_code(view()); }
  View view() { return {runtime, Debugger(runtime), host, memory_of(runtime)}; }

  void show(std::string_view text, const char* name = "a.glsl") {
    file = dir.write(name, text);
    host.files = {file};
    settle();
  }
  /// The cursor is then at the end of a short text.
  void edit(std::string_view text, const char* name = "a.glsl") {
    show(text, name);
    click(below_the_text);
    settle();
  }
  TextFile& document() { return memory_of(runtime).documents.open(runtime.files(), file); }
  std::string text() {
    settle();
    return document().editor.text();
  }
  [[nodiscard]] std::string on_disk() const { return must(read_file(file)); }

  /// The corners of all that was drawn in a colour.
  static std::vector<std::pair<float, float>> points_in(ImU32 colour) {
    std::vector<std::pair<float, float>> points;
    const ImDrawData& data = *ImGui::GetDrawData();
    for (int list = 0; list < data.CmdListsCount; ++list) {
      for (const ImDrawVert& vertex : data.CmdLists[list]->VtxBuffer) {
        if (vertex.col == colour) points.emplace_back(vertex.pos.x, vertex.pos.y);
      }
    }
    return points;
  }
  static ImRect bounds_of(ImU32 colour, float from_x = 0) {
    ImRect bounds(FLT_MAX, FLT_MAX, -FLT_MAX, -FLT_MAX);
    for (const auto& [x, y] : points_in(colour)) {
      if (x >= from_x) bounds.Add(ImVec2(x, y));
    }
    return bounds;
  }
  static bool shows_cursor() {
    return ImRect({}, ImGui::GetIO().DisplaySize).Contains(bounds_of(cursor_colour).GetCenter()) &&
           !points_in(cursor_colour).empty();
  }

  static constexpr ImU32 number_colour = IM_COL32(245, 170, 100, 255);
  static constexpr ImU32 cursor_colour = IM_COL32(242, 242, 246, 255);
  const ImVec2 below_the_text{300, 300};
  TempDir dir;
  Runtime runtime{{.watch_files = false}};
  InspectorHost host;
  std::filesystem::path file;
};

TEST_F(CodeWindow, TakesAllKeystrokesInOneFrameAndSavesInTheirOrder) {
  edit("");
  type("// abcdefghijklXY");
  for (const Key key : {Key::backspace, Key::backspace, Key::enter}) tap(key);
  queue.push({.kind = Kind::type, .text = "🔥"});
  control('S');
  type("later");
  frame();
  EXPECT_EQ(on_disk(), "// abcdefghijkl\n🔥");
  EXPECT_EQ(document().editor.text(), on_disk() + "later");
}

TEST_F(CodeWindow, TypesAtEachOfTwoPlacesThatWereClickedInOneFrame) {
  show("1.5\n");
  click(below_the_text);
  type("b");
  click({300, bounds_of(number_colour).GetCenter().y});
  type("a");
  EXPECT_EQ(text(), "1.5a\nb");
}

TEST_F(CodeWindow, ReadsImGuisKeysForAHostThatGivesNone) {
  host.next_keystroke = nullptr;
  edit("{");
  tap(Key::enter);
  type("abc");
  tap(Key::backspace);
  queue.push({.kind = Kind::type, .text = "é"});
  control('/');
  control('S');
  settle();
  EXPECT_EQ(on_disk(), "{\n  // abé");
}

TEST_F(CodeWindow, ClaimsTheKeyboardFromAClickUntilEscape) {
  edit("");
  EXPECT_TRUE(ImGui::GetIO().WantTextInput && ImGui::GetIO().WantCaptureKeyboard);
  type("a");
  tap(Key::escape);
  type("b");
  EXPECT_EQ(text(), "a");
  EXPECT_FALSE(ImGui::GetIO().WantTextInput);
}

TEST_F(CodeWindow, FindsAsTheQueryIsTypedAndGivesTheKeyboardBack) {
  edit("uv + uv + uv");
  control('F');
  type("UV");
  tap(Key::enter);
  tap(Key::escape);
  type("p");
  EXPECT_EQ(text(), "uv + p + uv");
}

TEST_F(CodeWindow, ReplacesOneMatchAndThenAllWhichIsOneUndo) {
  edit("a a a");
  control('H');
  type("a");
  tap(Key::tab);
  type("bb");
  tap(Key::enter);
  EXPECT_EQ(text(), "bb a a");
  tap(Key::enter, {.control = true});
  EXPECT_EQ(text(), "bb bb bb");
  control('Z');
  EXPECT_EQ(text(), "bb a a");
}

TEST_F(CodeWindow, SelectsWhatTheMouseDragsOver) {
  show("a 12.5 b");
  const ImRect number = bounds_of(number_colour);
  drag({number.Max.x, number.GetCenter().y}, {number.Min.x, number.GetCenter().y});
  type("x");
  EXPECT_EQ(text(), "a x b");
}

TEST_F(CodeWindow, SelectsAWordOnADoubleClick) {
  show("a 125 b");
  ImGui::GetIO().DeltaTime = 0.02F;
  for (int clicks = 0; clicks < 2; ++clicks) click(bounds_of(number_colour).GetCenter());
  type("x");
  EXPECT_EQ(text(), "a x b");
}

TEST_F(CodeWindow, DragsALiteralAsOneStepOfTheHistory) {
  show("🔥\tx = 1.5;");
  const ImVec2 start = bounds_of(number_colour).GetCenter();
  point_at(start);
  queue.push({.kind = Kind::press, .modifiers = {.control = true}});
  point_at({start.x + 5, start.y});
  settle();
  // A step of 0.01 for each fifteenth of the font's 13 pixels.
  point_at({start.x + 26, start.y});
  queue.push({.kind = Kind::release});
  EXPECT_EQ(text(), "🔥\tx = 1.8;");
  control('Z');
  EXPECT_EQ(text(), "🔥\tx = 1.5;");
}

TEST_F(CodeWindow, UnderlinesTheBytesOfAnErrorAndMovesNothing) {
  show("/*é🔥*/\tx = 12345 + y;");
  const auto before = points_in(number_colour);
  const ImRect number = bounds_of(number_colour);
  host.diagnostics = {{.message = "no", .file = to_utf8(file), .line = 1, .column = 16, .end_column = 21}};
  settle();
  EXPECT_EQ(points_in(number_colour), before);
  constexpr float gutter = 30;
  EXPECT_LT(bounds_of(error_colour).Min.x, gutter);
  // An anti-aliased line is a little larger than its path.
  EXPECT_NEAR(bounds_of(error_colour, gutter).Min.x, number.Min.x, 3.5);
  EXPECT_NEAR(bounds_of(error_colour, gutter).Max.x, number.Max.x, 3.5);
}

TEST_F(CodeWindow, ShowsAnErrorsMessageOnlyWhileItIsPointedAt) {
  show("x = 12345 + y;");
  host.diagnostics = {
      {.message = "a message", .file = to_utf8(file), .line = 1, .column = 5, .end_column = 10}};
  const ImRect number = bounds_of(number_colour);
  const auto shows_message = [&](ImVec2 place) {
    point_at(place);
    settle();
    return bounds_of(error_colour).Max.y > number.Max.y + 10;
  };
  EXPECT_TRUE(shows_message(number.GetCenter()));
  EXPECT_FALSE(shows_message({number.Max.x + 20, number.GetCenter().y}));
}

TEST_F(CodeWindow, PreviewsAShaderAsItIsTyped) {
  file = dir.write("a.comp", "#version 450\nvoid main() {}\n");
  const Pipeline pipeline = memory_of(runtime).selected = runtime.shaders({file}, [](auto) {});
  runtime.wait();
  settle();
  click(below_the_text);
  type("int i = oops;");
  settle();
  runtime.wait();
  EXPECT_TRUE(contains(to_string(runtime.status(pipeline).diagnostics), "oops"));
}

TEST_F(CodeWindow, PrefersThePipelinesFileOnceItHasOne) {
  show("", "kiln.toml");
  const std::filesystem::path shader = dir.write("a.comp", "#version 450\nvoid main() {}\n");
  memory_of(runtime).selected = runtime.shaders({shader}, [](auto) {});
  runtime.wait();
  settle();
  EXPECT_EQ(memory_of(runtime).code.file, shader);
}

TEST_F(CodeWindow, GoesToAPlaceInAnyFileThatExists) {
  show("");
  view().go_to(to_utf8(dir / "missing.glsl"), 1);
  settle();
  EXPECT_EQ(memory_of(runtime).code.file, file);
  file = dir.write("other.glsl", "a\nbcd");
  view().go_to(to_utf8(file), 2, 3);
  memory_of(runtime).code.wants_keyboard = true;
  frame();
  type("-");
  EXPECT_EQ(text(), "a\nbc-d");
}

TEST_F(CodeWindow, CommentsTomlOutWithItsOwnSign) {
  edit("a = 1", "kiln.toml");
  control('/');
  EXPECT_EQ(text(), "# a = 1");
}

TEST_F(CodeWindow, FollowsAFileOfTheHostsOnDisk) {
  show("a = 1", "kiln.toml");
  dir.write("kiln.toml", "a = 2");
  EXPECT_EQ(text(), "a = 2");
}

TEST_F(CodeWindow, GoesToALineOfAHundredThousandAndDrawsOnlyThoseInView) {
  std::string lines;
  for (int line = 0; line < 100'000; ++line) lines += "x = 1.0; /* y */\n";
  edit(lines);
  control('G');
  type("90000:5");
  tap(Key::enter);
  type("-");
  frame();
  EXPECT_EQ(document().editor.buffer().line_text(89'999), "x = -1.0; /* y */");
  EXPECT_TRUE(shows_cursor());
  EXPECT_LT(ImGui::GetDrawData()->TotalVtxCount, 10'000);
}

TEST_F(CodeWindow, ShowsTheEndOfALineOfAMegabyteAndDrawsOnlyThat) {
  edit(std::string(1'000'000, 'x'));
  type("yyy");
  settle();
  EXPECT_TRUE(shows_cursor());
  EXPECT_GT(bounds_of(cursor_colour).Min.x, 500);
  EXPECT_LT(ImGui::GetDrawData()->TotalVtxCount, 2'000);
}

}  // namespace
}  // namespace kiln::test
