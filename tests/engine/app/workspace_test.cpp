// The parts of the workspace that need no window. tests/tools/workspace_test.py drives the rest.
#include <gtest/gtest.h>

#include "engine/app/picture_placement.hpp"
#include "engine/app/playback.hpp"
#include "engine/app/screenshot.hpp"
#include "engine/ui/inspector/problems.hpp"
#include "tests/engine/scene/viewer.hpp"
#include "tests/support/headless_imgui.hpp"

namespace kiln::test {
namespace {

using app::PicturePlacement;

/// For each column of the viewport, the picture's that a blit of the strips would show there, or -1.
std::vector<int> blitted_columns(const PicturePlacement& placement, int start, int width, int pixels) {
  std::vector<int> columns(width, -1);
  for (const PicturePlacement::Strip& strip : placement.strips(0, pixels)) {
    const double step =
        static_cast<double>(strip.from_end - strip.from_start) / (strip.to_end - strip.to_start);
    for (int x = strip.to_start; x < strip.to_end; ++x)
      columns.at(x - start) = strip.from_start + static_cast<int>((x + 0.5 - strip.to_start) * step);
  }
  return columns;
}

TEST(Placement, ShowsAtEachPointThePixelThatAClickThereMeans) {
  PicturePlacement placement;
  placement.arrange({7, 3}, {101, 50}, {101, 50});
  for (const double zoom : {1.0, 3.0, 16.0, 128.0}) {
    placement.set_zoom(zoom);
    for (int pans = 0; pans < 40; ++pans) {
      placement.pan({-13, 0});
      const std::vector<int> columns = blitted_columns(placement, 7, 101, 101);
      for (int x = 0; x < 101; ++x)
        ASSERT_EQ(columns[x], static_cast<int>(placement.to_picture({7 + x + 0.5, 3})[0]))
            << zoom << ' ' << x;
    }
  }
}

TEST(Placement, KeepsThePixelUnderThePointerWhileZooming) {
  PicturePlacement placement;
  placement.arrange({0, 30}, {400, 200}, {400, 200});
  for (int step = 0; step < 20; ++step) {
    placement.zoom_at({123.5, 80.5}, 1);
    const auto [x, y] = placement.to_picture({123.5, 80.5});
    EXPECT_EQ(std::pair(static_cast<int>(x), static_cast<int>(y)), std::pair(123, 50)) << step;
  }
  EXPECT_EQ(placement.scale(), 128);
  placement.zoom_at({0, 0}, -30);
  EXPECT_TRUE(placement.is_fitted());
  EXPECT_EQ(placement.start(), (PicturePlacement::Pixels{0, 30}));
}

TEST(Placement, CentresAPictureOfAnotherShape) {
  PicturePlacement placement;
  placement.arrange({0, 0}, {400, 100}, {1000, 1000});
  placement.pan({50, 50});
  EXPECT_EQ(placement.start(), (PicturePlacement::Pixels{150, 0}));
  EXPECT_EQ(placement.end(), (PicturePlacement::Pixels{250, 100}));
}

TEST(Placement, StretchesASmallerImageOverThePicture) {
  PicturePlacement placement;
  placement.arrange({0, 0}, {8, 8}, {8, 8});
  EXPECT_EQ(blitted_columns(placement, 0, 8, 2), (std::vector{0, 0, 0, 0, 1, 1, 1, 1}));
}

TEST(CaptureNames, AreNeverHidden) {
  EXPECT_EQ(app::free_capture_name("/game/my.scene/./kiln.toml", ".png"), "my.scene-1.png");
  EXPECT_EQ(app::free_capture_name("/game/.hidden/sub/../kiln.toml", ".mp4"), "hidden-1.mp4");
  EXPECT_EQ(app::free_capture_name("/kiln.toml", ".png"), "kiln-1.png");
  EXPECT_EQ(app::free_capture_name("/game/.waves.frag", ".png"), "waves-1.png");
}

TEST(Problems, ThatManyPipelinesShareAreListedOnce) {
  Runtime runtime({.watch_files = false});
  const TempDir dir;
  const std::filesystem::path file = dir.write("a.comp", "#version 450\nvoid main() { oops; }");
  Pipeline last;
  for (const char* variant : {"A", "B", "C"})
    last = runtime.shaders({file}, [](auto) {}, {.defines = {{variant, ""}}});
  runtime.wait();
  const Diagnostics repeated = runtime.status(last).diagnostics;
  const std::vector<inspector::Problem> problems = inspector::gather_problems(runtime, last, repeated);
  ASSERT_EQ(problems.size(), 1);
  EXPECT_EQ(inspector::short_place(*problems[0].diagnostic), "a.comp:2:15");
  EXPECT_EQ(problems[0].pipeline, last);
}

TEST(Problems, PutErrorsFirstAndKeepTheirNotes) {
  Runtime runtime({.watch_files = false});
  const Diagnostics hosts{{Severity::warning, "w", "odd"},
                          {Severity::error, "e", "first"},
                          {Severity::note, "e", "candidate"},
                          {Severity::error, "e", "second"},
                          {Severity::note, "e", "candidate"}};
  std::string listed;
  for (const inspector::Problem& problem : inspector::gather_problems(runtime, {}, hosts)) {
    listed += problem.diagnostic->message;
    for (const Diagnostic& note : problem.notes) listed += '+' + note.message;
    listed += ' ';
  }
  EXPECT_EQ(listed, "first+candidate second+candidate odd ");
}

class HostWindows : public testing::Test {
 protected:
  HostWindows() {
    runtime_.shaders({dir_.write("a.comp", "#version 450\nvoid main() { oops; }")}, [](auto) {});
    runtime_.wait();
  }

  /// Returns the text that was drawn.
  std::string draw_frame(const std::function<void(const InspectorPanels&)>& draw) {
    ImGui::NewFrame();
    const InspectorHost host;
    const InspectorPanels panels(runtime_, host);
    ImGui::SetNextWindowSize({700, 500});
    ImGui::Begin("The host's");
    ImGui::LogToClipboard();
    draw(panels);
    ImGui::LogFinish();
    ImGui::End();
    ImGui::Render();
    const char* text = ImGui::GetClipboardText();
    return text != nullptr ? text : "";
  }

 private:
  HeadlessImGui imgui_{{800, 600}};
  TempDir dir_;
  Runtime runtime_{{.watch_files = false}};
};

TEST_F(HostWindows, HoldSinglePanels) {
  EXPECT_TRUE(contains(draw_frame([](const InspectorPanels& panels) { panels.draw(Panel::problems); }),
                       "a.comp:2:15"));
  EXPECT_TRUE(
      contains(draw_frame([](const InspectorPanels& panels) { panels.draw(Panel::images); }), "no images"));
}

TEST_F(HostWindows, ChooseATab) {
  bool shows_time = false;
  const auto draw_tabs = [&](const InspectorPanels& panels) {
    // Logging would open every tab.
    ImGui::LogFinish();
    panels.draw(Panel::tabs);
    shows_time = panels.was_drawn(Panel::time);
  };
  draw_frame(draw_tabs);
  EXPECT_FALSE(shows_time);
  draw_frame([](const InspectorPanels& panels) { panels.show(Panel::time); });
  for (int frame = 0; frame < 3; ++frame) draw_frame(draw_tabs);
  EXPECT_TRUE(shows_time);
}

/// Red counts in a buffer that a pass seeds once, green in an image that feeds back, and blue is the frame.
struct Restarting : testing::Test {
  Restarting() {
    const std::string counter = "layout(binding = 0) buffer Counter { uint count; };";
    viewer.dir.write("seed.comp", compute(counter, "if (i == 0) count += 100;"));
    viewer.dir.write("count.comp", compute(counter, "if (i == 0) count += 1;"));
    viewer.dir.write("add.frag",
                     fragment("layout(binding = 0) uniform sampler2D sum;", "texture(sum, uv) + 2.0"));
    viewer.dir.write("show.frag", fragment("layout(binding = 0) readonly buffer Counter { uint count; };"
                                           "layout(binding = 1) uniform sampler2D sum;"
                                           "layout(push_constant) uniform Frame { int frame; };",
                                           "vec4(count, texture(sum, uv).x, frame, 255) / 255.0"));
    viewer.open_scene(
        "[buffers.Counter]\n[images.sum]\nformat = 'r32f'\n[[passes]]\ncompute = 'seed.comp'\nrun = 'once'\n"
        "[[passes]]\ncompute = 'count.comp'\n[[passes]]\nfragment = 'add.frag'\ntargets = 'sum'\n"
        "[[passes]]\nfragment = 'show.frag'\n");
  }

  Rgba next() {
    viewer.input = playback.next({.size = {8, 8}}, false);
    return viewer.next_pixel();
  }

  Viewer viewer;
  app::Playback playback;
};

TEST_F(Restarting, ClearsBuffersAndImagesAndRunsTheOncePassesAgain) {
  for (int frame = 0; frame < 5; ++frame) next();
  playback.clock.restart = true;
  EXPECT_EQ(next(), (Rgba{101, 2, 0, 255}));
  EXPECT_EQ(playback.clock.time, 0);
  EXPECT_EQ(next(), (Rgba{102, 4, 1, 255}));
}

TEST_F(Restarting, WhilePausedStaysOnTheFirstFrame) {
  for (int frame = 0; frame < 5; ++frame) next();
  playback.clock.paused = true;
  next();
  playback.clock.restart = true;
  for (int frame = 0; frame < 3; ++frame) EXPECT_EQ(next(), (Rgba{101, 2, 0, 255}));
  playback.clock.step = true;
  EXPECT_EQ(next(), (Rgba{102, 4, 1, 255}));
}

TEST(Restart, GivesAMeshsBufferItsVerticesBack) {
  Viewer viewer;
  const std::string corners =
      "struct V { vec4 position; };\nlayout(binding = 0) QUALIFIER buffer A { V corners[]; };";
  viewer.dir.write("a.obj", "v 7 2 3\nv 4 2 3\nv 1 5 3\nf 1 2 3\n");
  viewer.dir.write("move.comp",
                   compute("#define QUALIFIER\n" + corners, "if (i == 0) corners[0].position.x += 1;"));
  viewer.dir.write("a.frag",
                   fragment("#define QUALIFIER readonly\n" + corners, "corners[0].position / 255.0"));
  viewer.open_scene(
      "[meshes.thing]\nfile = 'a.obj'\n[[passes]]\ncompute = 'move.comp'\nbind.corners = 'thing.vertices'\n"
      "[[passes]]\nfragment = 'a.frag'\nbind.corners = 'thing.vertices'\n");
  viewer.draw(3);
  EXPECT_EQ(viewer.pixel()[0], 10) << viewer.errors();
  viewer.input.restarts = true;
  EXPECT_EQ(viewer.next_pixel()[0], 8);
}

}  // namespace
}  // namespace kiln::test
