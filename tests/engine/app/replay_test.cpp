// Pausing and probing draw a frame many times, and must leave a scene as one drawing would.
#include "engine/app/playback.hpp"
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
