// The panels in an ImGui with no window: what must fit, and what must stay selected.
#include "engine/ui/inspector/panels.hpp"

#include <gtest/gtest.h>

#include "engine/scene/pass.hpp"
#include "engine/ui/inspector/widgets.hpp"
#include "tests/engine/scene/viewer.hpp"
#include "tests/support/headless_imgui.hpp"

namespace kiln::test {
namespace {

using namespace inspector;

class Panels : public testing::Test {
 protected:
  static void in_window(const std::function<void()>& draw) {
    ImGui::NewFrame();
    ImGui::SetNextWindowSize({ems(main_window_ems), 300});
    ImGui::Begin("test");
    draw();
    ImGui::End();
    ImGui::Render();
  }

 private:
  HeadlessImGui imgui_{{1280, 720}};
};

TEST_F(Panels, ShortenTextBetweenCharacters) {
  in_window([] {
    const float six = ImGui::CalcTextSize("123456").x;
    EXPECT_EQ(shortened("123456", six), "123456");
    EXPECT_EQ(shortened("1234567", six), "123...");
    EXPECT_EQ(shortened("ééééééé", six), "ééé...");
    EXPECT_EQ(shortened("abcdéfé", six, Keep::end), "...éfé");
    EXPECT_EQ(shortened("1234567", -1), "...");
  });
}

TEST_F(Panels, GiveAWidgetTheSameRoomWhateverItsLabel) {
  in_window([] {
    std::vector<std::pair<float, float>> rooms;
    for (const std::size_t length : {1, 30, 200}) {
      setting(std::string(length, 'x'), "", false,
              [&] { rooms.emplace_back(ImGui::GetCursorScreenPos().x, ImGui::CalcItemWidth()); });
    }
    EXPECT_EQ(rooms, std::vector(3, rooms[0]));
    EXPECT_GT(rooms[0].second, ems(15));
  });
}

TEST_F(Panels, OfferWidgetsOnlyForABlockThatTheHostApplies) {
  Runtime runtime({.watch_files = false});
  const Pipeline pipeline = runtime.shaders(
      {ShaderSource::from_text(
          "a.comp", "#version 450\nlayout(push_constant) uniform P { float gain; };\nvoid main() {}")},
      [](auto) {});
  runtime.wait();
  memory_of(runtime).selected = pipeline;
  const auto text_of_panel = [&] {
    in_window([&] {
      ImGui::LogToClipboard();
      draw_parameters({runtime, Debugger(runtime), {}, memory_of(runtime)});
      ImGui::LogFinish();
    });
    return std::string(ImGui::GetClipboardText());
  };
  EXPECT_TRUE(contains(text_of_panel(), "does not call Parameters::apply"));

  float gain = 0.75F;
  const PushConstants& block = *runtime.status(pipeline).shaders[0].reflection.push_constants;
  runtime.parameters(pipeline).apply(block.name, block.members, std::as_writable_bytes(std::span(&gain, 1)));
  EXPECT_TRUE(contains(text_of_panel(), "0.75"));
}

TEST(BufferColumns, HoldTheLongestNumbers) {
  const auto fits = [](BaseType base, std::uint32_t bits, double number) {
    DataType type;
    type.base = base;
    type.bits = bits;
    type.rows = 3;
    type.columns = 1;
    return format_numbers(std::vector(3, number), base != BaseType::floating).size() == longest_numbers(type);
  };
  EXPECT_TRUE(fits(BaseType::floating, 32, -1.23456e-30));
  EXPECT_TRUE(fits(BaseType::floating, 32, -0.000123456));
  EXPECT_TRUE(fits(BaseType::floating, 64, -1.23456e-300));
  EXPECT_TRUE(fits(BaseType::signed_integer, 32, INT32_MIN));
  EXPECT_TRUE(fits(BaseType::signed_integer, 64, -0x1p63));
}

TEST_F(Panels, KeepTheSelectionAndTheProbeOnAPassWhosePipelineIsReplaced) {
  Viewer viewer;
  viewer.for_probing = true;
  viewer.dir.write("a.frag", fragment("", "vec4(0, 1, 0, 1)"));
  const auto scene_with = [](const std::string& blend) {
    return "passes = [{ name = 'first', fragment = 'a.frag' }, { name = 'middle', fragment = 'a.frag'" +
           blend + " }, { name = 'last', fragment = 'a.frag' }]\n";
  };
  viewer.open_scene(scene_with(""));
  const auto middle = [&] { return viewer.scene().passes()[1].pipeline->handle(); };
  const auto inspect = [&] { in_window([&] { draw_inspector(*viewer.runtime); }); };
  const Debugger debugger(*viewer.runtime);
  const Pipeline before = memory_of(*viewer.runtime).selected = middle();
  debugger.watch(Watch{before});
  inspect();

  viewer.write_scene(scene_with(", blend = 'add'"));
  ASSERT_TRUE(viewer.until([&] { return middle() != before; }));
  inspect();
  EXPECT_EQ(memory_of(*viewer.runtime).selected, middle());
  EXPECT_TRUE(viewer.until([&] { return debugger.report().trace.invocations == 1; }));
}

}  // namespace
}  // namespace kiln::test
