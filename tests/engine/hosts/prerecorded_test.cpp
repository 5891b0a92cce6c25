// Command buffers that are recorded once and submitted many times.
#include "tests/engine/hosts/host.hpp"

namespace kiln::hosts {
namespace {

/// It has a command buffer for each frame in flight, and records one again only when its turn comes.
class Prerecorded : public Pass {
 public:
  using Pass::Pass;

  int recordings = 0;
  /// Off, it goes on submitting what it has without a word to Kiln.
  bool asks = true;

 private:
  struct Recording {
    VkCommandBuffer cmd = VK_NULL_HANDLE;
    bool is_stale = true;
  };

  Pipeline add(std::vector<ShaderSource> stages) override {
    for (Recording& recording : all_) recording.cmd = gpu.make_command_buffer();
    return runtime.graphics(
        {.stages = std::move(stages), .colour_formats = {Gpu::format}, .options = {.prerecorded = true}});
  }

  void record(Frame& frame, Pipeline pipeline) override {
    if (asks && runtime.current(pipeline).changed) {
      for (Recording& recording : all_) recording.is_stale = true;
    }
    Recording& next = all_[frame.number % frames_in_flight];
    if (std::exchange(next.is_stale, false)) record_again(next.cmd, pipeline);
    frame.prerecorded = next.cmd;
  }

  void record_again(VkCommandBuffer cmd, Pipeline pipeline) {
    ++recordings;
    begin_commands(cmd);
    gpu.render(cmd, [&] {
      vkCmdSetViewport(cmd, 0, 1, &viewport);
      vkCmdSetScissor(cmd, 0, 1, &scissor);
      if (runtime.bind(cmd, pipeline)) vkCmdDraw(cmd, 3, 1, 0, 0);
    });
    check(vkEndCommandBuffer(cmd));
  }

  std::array<Recording, frames_in_flight> all_;
};

Kind prerecorded_kind() { return {"graphics", {vertex_stage, fragment_stage}, make_pass<Prerecorded>}; }

INSTANTIATE_TEST_SUITE_P(Prerecorded, EveryKind, testing::Values(prerecorded_kind()),
                         testing::PrintToStringParamName());

TEST(Prerecorded, ANumberEditNeedsNoRecording) {
  Host host(prerecorded_kind());
  host.save(1, "float x = 2.5; return x;");
  EXPECT_TRUE(host.shows(4));
  EXPECT_EQ(host.pass<Prerecorded>().recordings, frames_in_flight);
}

TEST(Prerecorded, ANumberEditNeedsNoCommandBufferForBeginFrame) {
  Host host(prerecorded_kind());
  host.gives_commands = false;
  host.save(1, "float x = 2.5; return x;");
  // Frames that are still running could see it early.
  check(vkQueueWaitIdle(host.gpu.queue));
  EXPECT_TRUE(host.shows(4));
}

TEST(Prerecorded, TheOldPipelineLivesUntilTheHostHasTakenAnother) {
  Host host(prerecorded_kind());
  host.pass<Prerecorded>().asks = false;
  for (const char* body : {"float x = 1.5; return x + x;", "float x = 1.5; return x * x;"}) {
    host.save(1, body);
    host.settle();
    EXPECT_TRUE(host.shows(3));
  }
  host.pass<Prerecorded>().asks = true;
  EXPECT_TRUE(host.shows(3.75));
  host.settle();
  EXPECT_EQ(Gpu::driver_objects().alive, 1);
}

}  // namespace
}  // namespace kiln::hosts
