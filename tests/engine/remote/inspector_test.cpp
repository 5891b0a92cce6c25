// An attached program's inspector and a window's side of the channel, with no window and no Vulkan device.
#include "engine/layer/inspect/inspector.hpp"

#include <algorithm>
#include <list>
#include <random>
#include <thread>

#include <gtest/gtest.h>

#include "engine/ui/remote/inspectors.hpp"
#include "shadergen/base/files.hpp"
#include "tests/support/results.hpp"
#include "tests/support/temp_dir.hpp"

namespace kiln::test {
namespace {

using namespace layer;
using remote::Input;
using remote::Key;

const std::string source = "#version 450\nvoid main() {}\n";

/// Its pipelines all have one source, and the later ones take longer.
class StandInDevice final : public InspectedDevice {
 public:
  StandInDevice(const std::filesystem::path& file, std::uint64_t count) {
    const Pipeline pipeline = runtime_.shaders({file}, [](auto) {});
    runtime_.wait();
    for (std::uint64_t id = 1; id <= count; ++id) {
      all.push_back({.id = id,
                     .debug_name = "pass " + std::to_string(id) + ';',
                     .stages = {{Stage::compute, file}},
                     .pipeline = pipeline,
                     .is_used = true,
                     .gpu_milliseconds = static_cast<double>(id),
                     .can_tint = true,
                     .can_hide = true});
    }
  }

  Runtime& runtime() override { return runtime_; }
  Activity activity() override { return doing; }
  std::span<const InspectedPipeline> pipelines() override { return all; }
  void follow(std::uint64_t id) override { followed = id; }
  void highlight(std::uint64_t id, Highlight highlight) override { all[id - 1].highlight = highlight; }
  void time_pipelines(bool on) override { is_timing = on; }
  void request_picture(std::array<std::uint32_t, 2> /*most*/) override {}
  std::optional<Picture> take_picture() override { return std::nullopt; }

  std::vector<InspectedPipeline> all;
  Activity doing{1, {64, 64}};
  std::uint64_t followed = 0;
  bool is_timing = false;

 private:
  Runtime runtime_{{.watch_files = false}};
};

class RemoteInspector : public testing::Test {
 protected:
  struct Program {
    StandInDevice device;
    std::optional<Inspector> inspector;

    Program(const std::filesystem::path& file, std::uint64_t count) : device(file, count) {}
  };

  // Places in the layout of this display.
  static constexpr remote::Display display{1000, 600};
  const ImVec2 below_the_code{700, 300};
  const ImVec2 filter{300, 17};
  const ImVec2 first_row{80, 61};

  RemoteInspector() { window.set_display(display); }

  Program& start(const std::string& name, std::uint64_t pipelines = 1) {
    Program& program = programs.emplace_back(file, pipelines);
    program.inspector.emplace(program.device,
                              InspectorDesc{.channel = channel->name(), .program_name = name});
    return program;
  }

  Program& start_shown(std::uint64_t pipelines = 1) {
    Program& program = start("game", pipelines);
    until([&] { return !window.frame().drawing.batches.empty(); });
    return program;
  }

  void until(const std::function<bool()>& condition) {
    const auto deadline = Inspector::Clock::now() + std::chrono::minutes(1);
    while (!condition()) {
      if (Inspector::Clock::now() > deadline) throw std::runtime_error("the condition never came true");
      for (Program& program : programs) {
        if (program.inspector) program.inspector->update();
      }
      if (channel) window.receive();
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
  }

  const remote::Inspectors::Member& shown() { return window.members().at(window.shown()); }
  bool shows(const std::string& name) { return window.shown() != 0 && shown().introduction.program == name; }
  void until_handled() {
    until([&] { return !shown().silent_since; });
  }

  /// A second apart, so that no two clicks make a double one.
  void send(Input input) {
    input.time = clock += std::chrono::seconds(1);
    window.send(std::move(input));
  }
  void click(ImVec2 place) {
    send({.kind = Input::Kind::move, .x = place.x, .y = place.y});
    send({.kind = Input::Kind::press});
    send({.kind = Input::Kind::release});
  }
  void type(const std::string& text) {
    for (const char c : text) send({.kind = Input::Kind::type, .text = {c}});
  }
  void tap(Key key) { send({.kind = Input::Kind::tap, .key = key}); }
  void tap_with_control(char letter, const std::string& pasted = {}) {
    send({.kind = Input::Kind::tap,
          .modifiers = {.control = true},
          .key = static_cast<Key>(letter),
          .text = pasted});
  }

  std::string unsaved_text() {
    until_handled();
    return shown().unsaved.edits.empty() ? "" : shown().unsaved.edits[0].text;
  }

  TempDir dir;
  std::filesystem::path file = dir.write("a.comp", source);
  Inspector::Clock::time_point clock = Inspector::Clock::now();
  std::string clipboard;
  std::vector<UnsavedEdit> kept;
  std::unique_ptr<channel::Channel> channel = must(channel::Channel::listen({}));
  remote::Inspectors window{*channel,
                            {.copy = [this](const remote::Copy& copy) { clipboard = copy.text; },
                             .keep =
                                 [this](const remote::Unsaved& unsaved) {
                                   std::ranges::copy(unsaved.edits, back_inserter(kept));
                                 }}};
  std::list<Program> programs;
};

TEST_F(RemoteInspector, LosesNoKeyThatWasTypedWhileTheProgramStood) {
  start_shown();
  click(below_the_code);
  type("// abcd");
  for (const Key key : {Key::backspace, Key::backspace, Key::left}) tap(key);
  type("-");
  for (const Key key : {Key::end, Key::enter, Key::enter}) tap(key);
  type("//");
  EXPECT_EQ(unsaved_text(), source + "// a-b\n\n//");
}

TEST_F(RemoteInspector, TypesAndCommentsOutCharactersThatImGuiCannotHold) {
  start_shown();
  click(below_the_code);
  send({.kind = Input::Kind::type, .text = "🔥"});
  tap_with_control('/');
  EXPECT_EQ(unsaved_text(), source + "// 🔥");
}

TEST_F(RemoteInspector, EndsADragWhereItEndedThoughAClickIsWaitingBehindIt) {
  start_shown();
  const ImVec2 divider{400, 200};
  send({.kind = Input::Kind::move, .x = divider.x, .y = divider.y});
  send({.kind = Input::Kind::press});
  send({.kind = Input::Kind::move, .x = divider.x - 200, .y = divider.y});
  send({.kind = Input::Kind::release});
  click({divider.x - 30, divider.y});
  type("//");
  EXPECT_EQ(unsaved_text(), source + "//");
}

TEST_F(RemoteInspector, SavesOnControlS) {
  start_shown();
  click(below_the_code);
  type("//");
  tap_with_control('S');
  EXPECT_EQ(unsaved_text(), "");
  EXPECT_EQ(must(read_file(file)), source + "//");
}

TEST_F(RemoteInspector, PastesTheWindowsClipboard) {
  start_shown();
  click(below_the_code);
  tap_with_control('V', "// é");
  EXPECT_EQ(unsaved_text(), source + "// é");
}

TEST_F(RemoteInspector, PastesItsOwnCutBeforeTheWindowHasHeardOfIt) {
  start_shown();
  click(below_the_code);
  tap_with_control('A');
  tap_with_control('X');
  tap_with_control('V', "stale");
  tap_with_control('V', "stale");
  EXPECT_EQ(unsaved_text(), source + source);
  EXPECT_EQ(clipboard, source);
}

TEST_F(RemoteInspector, LeavesUnsavedTextWithTheWindowWhenItsProgramEnds) {
  Program& program = start_shown();
  click(below_the_code);
  type("//");
  until_handled();
  program.inspector.reset();
  until([&] { return !kept.empty(); });
  EXPECT_EQ(kept[0].file, file);
  EXPECT_EQ(kept[0].text, source + "//");
  EXPECT_EQ(kept[0].base, source);
}

TEST_F(RemoteInspector, AgreesToCloseWithNothingUnsaved) {
  start_shown();
  send({.kind = Input::Kind::close});
  until_handled();
  EXPECT_TRUE(window.is_closed());
}

TEST_F(RemoteInspector, AsksBeforeClosingOverTextThatWasJustTyped) {
  start_shown();
  click(below_the_code);
  type("//");
  send({.kind = Input::Kind::close});
  EXPECT_EQ(unsaved_text(), source + "//");
  EXPECT_FALSE(window.is_closed());
}

TEST_F(RemoteInspector, PutsTheProgramBackAsItWasWhenTheWindowGoes) {
  Program& program = start_shown();
  Runtime& runtime = program.device.runtime();
  program.device.all[0].highlight = Highlight::hidden;
  click(below_the_code);
  type("broken");
  until_handled();
  runtime.wait();
  ASSERT_TRUE(runtime.status(runtime.pipelines()[0]).is_refused);

  channel.reset();
  until([&] { return !program.device.is_timing; });
  runtime.wait();
  EXPECT_FALSE(runtime.status(runtime.pipelines()[0]).is_refused);
  EXPECT_EQ(program.device.all[0].highlight, Highlight::none);
  EXPECT_EQ(program.inspector->update(), Inspector::Clock::time_point::max());
}

TEST_F(RemoteInspector, RestsWhileTheWindowIsMinimized) {
  Program& program = start_shown();
  EXPECT_TRUE(program.device.is_timing);
  window.set_display({});
  until([&] { return !program.device.is_timing; });
  EXPECT_EQ(program.inspector->update(), Inspector::Clock::time_point::max());
}

TEST_F(RemoteInspector, ShowsTheDeviceThatPresentsOverNewerOnes) {
  start("game");
  until([&] { return shows("game"); });
  start("baker").device.doing = {.frames = 1};
  start("survey").device.doing = {};
  until([&] { return window.members().size() == 3; });
  EXPECT_TRUE(shows("game"));
  programs.front().inspector.reset();
  until([&] { return window.members().size() == 2; });
  EXPECT_TRUE(shows("baker"));
}

TEST_F(RemoteInspector, StaysWithTheDeviceThatTheUserChose) {
  Program& baker = start("baker");
  baker.device.doing = {.frames = 1};
  until([&] { return shows("baker"); });
  const channel::Peer first = window.shown();
  Program& game = start("game");
  until([&] { return shows("game") && game.device.is_timing; });
  window.choose(first);
  until([&] { return window.has_new_textures() && baker.device.is_timing && !game.device.is_timing; });
  EXPECT_TRUE(shows("baker"));
}

TEST_F(RemoteInspector, DrawsOnlyTheRowsInViewOfThousandsAndBeginsWithTheSlowest) {
  const Program& program = start_shown(5000);
  EXPECT_EQ(program.device.followed, 5000U);
  EXPECT_LT(window.frame().drawing.vertices.size(), 10'000U);
}

TEST_F(RemoteInspector, FindsAPipelineByItsName) {
  const Program& program = start_shown(5000);
  click(filter);
  type("pass 123;");
  click(first_row);
  until_handled();
  EXPECT_EQ(program.device.followed, 123U);
}

TEST_F(RemoteInspector, KeepsTheUsersPipelineSelectedWhenTheProgramMakesItAnew) {
  Program& program = start_shown(3);
  click(filter);
  type("pass 2;");
  click(first_row);
  click(filter);
  tap_with_control('A');
  tap(Key::erase);
  until_handled();
  ASSERT_EQ(program.device.followed, 2U);
  for (InspectedPipeline& pipeline : program.device.all) pipeline.id += 10;
  until([&] { return program.device.followed != 2; });
  EXPECT_EQ(program.device.followed, 12U);
}

// A failed assertion of ImGui's would end the program.
TEST_F(RemoteInspector, TakesAnyInputAtAnySize) {
  start_shown(30);
  std::minstd_rand random(1);
  const auto up_to = [&](float most) { return most * static_cast<float>(random() % 1000) / 1000; };
  for (const remote::Display size : {remote::Display{1, 1}, {30, 700}, {700, 30}, {200, 150}, {640, 400}}) {
    window.set_display(size);
    for (int step = 0; step < 30; ++step) {
      click({up_to(size.width), up_to(size.height)});
      send({.kind = Input::Kind::press});
      send({.kind = Input::Kind::move, .x = up_to(2 * size.width) - size.width / 2, .y = up_to(size.height)});
      send({.kind = Input::Kind::release});
      send({.kind = Input::Kind::scroll, .y = up_to(6) - 3});
      tap(static_cast<Key>(random() % (static_cast<unsigned>(Key::escape) + 1)));
    }
    until_handled();
  }
  EXPECT_FALSE(window.frame().drawing.batches.empty());
}

TEST_F(RemoteInspector, ListsPipelinesThatAreLoadingOrThatTheRuntimeDoesNotHave) {
  StandInDevice& device = start("game", 3).device;
  device.all[0].pipeline = device.runtime().shaders({file}, [](auto) {});
  device.all[1] = {.id = 2, .passed_through = "it is unknown", .is_used = true};
  device.all[2].pipeline = {};
  until([&] { return !window.frame().drawing.batches.empty(); });
  click(filter);
  type("unknown");
  click(first_row);
  until_handled();
  EXPECT_EQ(device.followed, 2U);
}

TEST_F(RemoteInspector, LeavesAnImGuiThatTheProgramUsesAlone) {
  ImGuiContext* const programs_own = ImGui::CreateContext();
  start("game");
  until([&] { return shows("game") && !shown().introduction.refusal.empty(); });
  EXPECT_EQ(ImGui::GetCurrentContext(), programs_own);
  EXPECT_EQ(ImGui::GetFrameCount(), 0);
  ImGui::DestroyContext();
}

}  // namespace
}  // namespace kiln::test
