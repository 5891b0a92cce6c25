// Which of a host's objects is current, and when an old one is destroyed.
#include <mutex>
#include <set>

#include "engine/gpu/objects.hpp"
#include "tests/engine/runtime/host.hpp"
#include "tests/support/device.hpp"

namespace kiln::test {
namespace {

/// Its objects are numbers, counted from 1, and a frame completes as the next begins.
class Lifetime : public testing::Test {
 protected:
  Pipeline add(const std::string& red, PipelineOptions options = {}) {
    const auto create = [this](const PipelineRequest&) -> Result<PipelineObject> {
      const std::lock_guard lock(mutex_);
      alive_.insert(++last_);
      return PipelineObject{.data = last_, .destroy = [this, number = last_] {
                              const std::lock_guard held(mutex_);
                              EXPECT_EQ(alive_.erase(number), 1);
                            }};
    };
    const Pipeline pipeline = host_.runtime.custom({.stages = {host_.dir.write("a.frag", red_shader(red))},
                                                    .create = create,
                                                    .options = std::move(options)});
    host_.runtime.wait();
    return pipeline;
  }

  void next_frames(int count) {
    for (int left = count; left > 0; --left, ++frame_) {
      host_.runtime.begin_frame(VK_NULL_HANDLE, frame_, frame_ - 1);
      host_.runtime.wait();
    }
  }

  /// In a new frame: the object, and whether it has changed.
  std::pair<int, bool> draw(Pipeline pipeline) {
    host_.runtime.begin_frame(VK_NULL_HANDLE, frame_, frame_ - 1);
    ++frame_;
    const CurrentPipeline current = host_.runtime.current(pipeline);
    return {std::any_cast<int>(current->data), current.changed};
  }

  std::mutex mutex_;
  std::set<int> alive_;
  int last_ = 0;
  std::int64_t frame_ = 0;
  Host host_{[](RuntimeDesc& desc) { desc.watch_files = false; }};
};

TEST_F(Lifetime, AChangeIsToldInOneFrameHoweverLateTheHostAsks) {
  const Pipeline pipeline = add("gl_FragCoord.x", {.prerecorded = true});
  EXPECT_EQ(draw(pipeline), std::pair(1, true));
  EXPECT_EQ(draw(pipeline), std::pair(1, false));
  host_.save("a.frag", red_shader("gl_FragCoord.y"));
  next_frames(3);
  EXPECT_EQ(draw(pipeline), std::pair(2, true));
  EXPECT_EQ(draw(pipeline), std::pair(2, false));
}

TEST_F(Lifetime, ANumberEditOrABrokenSaveChangesNothingThatIsPrerecorded) {
  const Pipeline pipeline = add("1.0", {.prerecorded = true});
  draw(pipeline);
  for (const char* red : {"2.0", "oops", "3.0"}) {
    host_.save("a.frag", red_shader(red));
    EXPECT_EQ(draw(pipeline), std::pair(1, false));
  }
  EXPECT_EQ(last_, 1);
}

TEST_F(Lifetime, AnObjectLastsUntilAFrameWithItsSuccessorHasCompleted) {
  const Pipeline pipeline = add("gl_FragCoord.x");
  draw(pipeline);
  for (const char* red : {"-gl_FragCoord.x", "sin(gl_FragCoord.x)"}) {
    host_.save("a.frag", red_shader(red));
    next_frames(3);
  }
  EXPECT_EQ(alive_, (std::set{1, 3})) << "the host never had the second";
  draw(pipeline);
  host_.runtime.wait();
  EXPECT_TRUE(alive_.contains(1));
  next_frames(1);
  EXPECT_FALSE(alive_.contains(1));
}

TEST_F(Lifetime, RemovingAPipelineDestroysAllItsObjects) {
  const Pipeline pipeline = add("1.0");
  draw(pipeline);
  next_frames(2);
  ASSERT_EQ(alive_.size(), 2) << "the plain one and the twin";
  host_.runtime.remove(pipeline);
  next_frames(2);
  EXPECT_TRUE(alive_.empty());
}

TEST_F(Lifetime, AHostsLayoutThatIsOnlyAHandleKeepsEditsToWhatWasDeclared) {
  const auto layout = must(gpu::create_pipeline_layout(device().vk(), {}, {}));
  const Pipeline pipeline = add("1.0", {.layout = HostLayout{.handle = *layout}});
  EXPECT_EQ(host_.status(pipeline).layout, *layout);
  host_.save("a.frag", red_shader("x", "layout(binding = 0) uniform U { float x; };"));
  EXPECT_EQ(host_.status(pipeline).diagnostics.at(0).code, "layout-mismatch");
}

TEST_F(Lifetime, AnUnsignedFrameNumberThatWrapsFreesNothingEarly) {
  const Pipeline pipeline = add("gl_FragCoord.x");
  for (std::uint32_t frame = 0; frame < 3; ++frame) {
    host_.runtime.begin_frame(VK_NULL_HANDLE, frame, frame - 3U);
    ASSERT_TRUE(host_.runtime.current(pipeline));
    host_.save("a.frag", red_shader("gl_FragCoord.y"));
  }
  EXPECT_TRUE(alive_.contains(1));
}

TEST_F(Lifetime, ANewLayoutTakesTheLastGoodSaveWhileTheNewestIsBroken) {
  const Pipeline pipeline = add("1.0", {.layout = HostLayout{}});
  host_.save("a.frag", red_shader("oops"));
  host_.runtime.set_layout({&pipeline, 1}, {.push_constants = {{VK_SHADER_STAGE_FRAGMENT_BIT, 0, 16}}});
  host_.runtime.wait();
  EXPECT_EQ(host_.status(pipeline).push_constants.size(), 1);
  EXPECT_EQ(host_.status(pipeline).diagnostics.at(0).line, 4);
}

TEST_F(Lifetime, ANewLayoutComesWithNewObjects) {
  const std::array pipelines{add("1.0", {.layout = HostLayout{}}), add("1.0", {.layout = HostLayout{}})};
  host_.runtime.set_layout(pipelines, {.push_constants = {{VK_SHADER_STAGE_FRAGMENT_BIT, 0, 16}}});
  host_.runtime.wait();
  for (const Pipeline pipeline : pipelines) {
    EXPECT_EQ(host_.status(pipeline).push_constants.size(), 1);
    EXPECT_GT(draw(pipeline).first, 2);
  }
}

}  // namespace
}  // namespace kiln::test
