// Pausing and probing draw a frame many times, and must leave a scene as one drawing would.
#include "engine/app/playback.hpp"
#include "engine/scene/resources.hpp"
#include "tests/engine/scene/viewer.hpp"

namespace kiln::test {
namespace {

/// Red counts frames in a buffer, green in an image that feeds back, and blue is the frame's number.
void open_counters(Viewer& viewer) {
  viewer.dir.write("count.comp",
                   compute("layout(binding = 0) buffer Counter { uint count; };", "if (i == 0) count += 1;"));
  viewer.dir.write("add.frag",
                   fragment("layout(binding = 0) uniform sampler2D sum;", "texture(sum, uv) + 1.0"));
  viewer.dir.write("show.frag", fragment("layout(binding = 0) readonly buffer Counter { uint count; "
                                         "};\nlayout(binding = 1) uniform sampler2D sum;\n"
                                         "layout(push_constant) uniform Frame { int frame; };",
                                         "vec4(count, texture(sum, uv).x, frame, 255) / 255.0"));
  viewer.open_scene(
      "[buffers.Counter]\n[images.sum]\nformat = 'r32f'\n[[passes]]\ncompute = 'count.comp'\n"
      "[[passes]]\nfragment = 'add.frag'\ntargets = 'sum'\n[[passes]]\nfragment = 'show.frag'\n");
}

TEST(Replay, APassThatRunsOnReloadFollowsATweakWhilePaused) {
  Viewer viewer;
  viewer.dir.write("a.frag",
                   fragment("layout(push_constant) uniform P { float g; };", "vec4(0, g, 1 - g, 1)"));
  viewer.open_scene("[[passes]]\nfragment = 'a.frag'\nrun = 'on-reload'\n");
  viewer.draw();
  viewer.input.replay = scene::Replay::prepare;
  EXPECT_EQ(viewer.next_pixel(), blue);
  viewer.input.replay = scene::Replay::exactly;
  viewer.tweaks().set("g", {1});
  for (int frame = 0; frame < 2; ++frame) EXPECT_EQ(viewer.next_pixel(), green);
}

WatchReport report_of(Viewer& viewer, Watch::Kind kind) {
  const Debugger debugger(*viewer.runtime);
  debugger.watch(Watch{viewer.scene().passes()[0].pipeline->handle(), kind});
  EXPECT_TRUE(viewer.until([&] { return debugger.report().ready; }));
  return debugger.report();
}

TEST(Replay, APassThatRanOnceIsProbedAsItRanAndChangesNothing) {
  Viewer viewer;
  viewer.for_probing = true;
  const std::string counter = "layout(binding = 0) buffer Counter { uint count; };";
  viewer.dir.write("seed.comp", compute(counter + "layout(push_constant) uniform F { uint frame; };",
                                        "if (i == 0) count += 100 + frame;"));
  viewer.dir.write("count.comp", compute(counter, "if (i == 0) count = (count + 1) % 256;"));
  viewer.dir.write("show.frag", fragment("layout(binding = 0) readonly buffer Counter { uint count; };",
                                         "vec4(count / 255.0)"));
  viewer.open_scene(
      "[buffers.Counter]\n[[passes]]\ncompute = 'seed.comp'\nrun = 'once'\n"
      "[[passes]]\ncompute = 'count.comp'\n[[passes]]\nfragment = 'show.frag'\n");
  viewer.draw(3);
  const ProbedValue count = report_of(viewer, Watch::Kind::values).trace.values.back();
  EXPECT_EQ(count.name + format_run(count, 0), "count100");
  EXPECT_EQ(viewer.pixel()[0], (100 + viewer.frames_drawn) % 256);
}

TEST(Replay, TheNansOfAPassThatRanOnceAreMarkedOnlyWhileWatched) {
  Viewer viewer;
  viewer.for_probing = true;
  viewer.dir.write("a.frag", fragment("", "vec4(0, 1, 0, sqrt(-uv.x))"));
  viewer.dir.write(
      "b.frag", fragment("layout(binding = 0) uniform sampler2D baked;", "vec4(texture(baked, uv).rgb, 1)"));
  viewer.open_scene(
      "[images.baked]\n[[passes]]\nfragment = 'a.frag'\ntargets = 'baked'\nrun = 'once'\n"
      "[[passes]]\nfragment = 'b.frag'\n");
  viewer.draw();
  viewer.input.replay = scene::Replay::prepare;
  viewer.draw();
  viewer.input.replay = scene::Replay::exactly;
  EXPECT_EQ(report_of(viewer, Watch::Kind::nans).nans.size(), 1);
  EXPECT_EQ(viewer.pixel(), (Rgba{255, 0, 255, 255}));
  Debugger(*viewer.runtime).watch(std::nullopt);
  EXPECT_EQ(viewer.next_pixel(), green);
}

TEST(Replay, APauseWithNoMemoryForItsCopiesStandsStillAndSaysWhy) {
  Viewer viewer;
  open_counters(viewer);
  EXPECT_EQ(viewer.next_pixel(), (Rgba{1, 1, 0, 255}));
  const auto allocate = std::exchange(viewer.vk.AllocateMemory,
                                      [](VkDevice, const VkMemoryAllocateInfo*, const VkAllocationCallbacks*,
                                         VkDeviceMemory*) { return VK_ERROR_OUT_OF_DEVICE_MEMORY; });
  for (const scene::Replay replay : {scene::Replay::prepare, scene::Replay::exactly}) {
    viewer.input.replay = replay;
    EXPECT_EQ(viewer.next_pixel(), (Rgba{1, 1, 0, 255}));
    EXPECT_TRUE(contains(viewer.errors(), "pausing and probing need a copy"));
  }
  EXPECT_EQ(viewer.log.size(), 1);

  viewer.vk.AllocateMemory = allocate;
  viewer.input.replay = scene::Replay::none;
  EXPECT_EQ(viewer.next_pixel(), (Rgba{2, 2, 1, 255}));
  EXPECT_EQ(viewer.errors(), "");
}

TEST(Replay, APausedSceneStandsStillShowsEditsAndStepsByOne) {
  Viewer viewer;
  open_counters(viewer);
  app::Playback playback;
  const auto next = [&](bool is_watched = false) {
    if (const std::optional<scene::FrameInput> redo = playback.take_redo()) {
      viewer.input = *redo;
      viewer.draw();
    }
    viewer.input = playback.next({.size = {8, 8}, .timed = true}, is_watched);
    return viewer.next_pixel();
  };
  EXPECT_EQ(next(), (Rgba{1, 1, 0, 255}));
  playback.clock.paused = true;
  for (const bool is_watched : {false, true, true}) EXPECT_EQ(next(is_watched), (Rgba{2, 2, 1, 255}));

  const double time = playback.clock.time;
  playback.clock.step = true;
  for (const bool is_watched : {true, false}) EXPECT_EQ(next(is_watched), (Rgba{3, 3, 2, 255}));
  EXPECT_DOUBLE_EQ(playback.clock.time, time + 1.0 / 60);

  viewer.dir.write("add.frag",
                   fragment("layout(binding = 0) uniform sampler2D sum;", "texture(sum, uv) + 10.0"));
  EXPECT_TRUE(viewer.until([&] { return next() == Rgba{3, 12, 2, 255}; }));
  playback.clock.paused = false;
  EXPECT_EQ(next(true), (Rgba{4, 22, 3, 255}));
  EXPECT_EQ(next(true), (Rgba{5, 32, 4, 255}));
  EXPECT_EQ(next(), (Rgba{6, 42, 5, 255}));
  EXPECT_EQ(viewer.scene().pass_times().size(), 3);
}

}  // namespace
}  // namespace kiln::test
