// Command buffers that the program records once, or seems to.
#include <array>

#include "tests/engine/layer/program.hpp"

namespace kiln::attach_test {
namespace {

class Replay : public testing::Test {
 protected:
  /// It draws in `Gpu::render`.
  VkCommandBuffer record_secondary() {
    VkCommandBuffer cmd = gpu_.make_command_buffer(VK_COMMAND_BUFFER_LEVEL_SECONDARY);
    const VkCommandBufferInheritanceInfo pass{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO,
                                              .renderPass = gpu_.render_pass};
    const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                        .flags = VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT,
                                        .pInheritanceInfo = &pass};
    check(vkBeginCommandBuffer(cmd, &info));
    vkCmdBindPipeline(cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_);
    vkCmdDraw(cmd, 3, 1, 0, 0);
    check(vkEndCommandBuffer(cmd));
    return cmd;
  }

  Commands execute(VkCommandBuffer secondary) {
    return [this, secondary](VkCommandBuffer cmd) {
      gpu_.render(
          cmd, [&](VkCommandBuffer) { vkCmdExecuteCommands(cmd, 1, &secondary); },
          VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS);
    };
  }

  void expect_two_edits_and_their_undoing(const std::function<float()>& frame) {
    program_.save(fragment_stage, "float x = 2.0; return x + x;");
    ASSERT_TRUE(program_.shows(frame, 5.5));
    program_.save(fragment_stage, "float x = 2.0; return x * x * x;");
    ASSERT_TRUE(program_.shows(frame, 9.5));
    program_.save(fragment_stage, first_body);
    EXPECT_TRUE(program_.shows(frame, 3));
  }

  /// Records it for so many frames that Kiln stops keeping it.
  VkCommandBuffer record_in_every_frame() {
    VkCommandBuffer cmd = gpu_.make_command_buffer();
    for (int frame = 0; frame < 24; ++frame) {
      gpu_.record(cmd, 0, [&](VkCommandBuffer) {
        for (int at = 0; at < 1000; ++at) vkCmdSetLineWidth(cmd, 1);
        draw_with(gpu_, pipeline_)(cmd);
      });
      EXPECT_EQ(gpu_.run(cmd), 3);
    }
    return cmd;
  }

  Program program_;
  std::array<StageCode, 2> code_{program_.build(vertex_stage), program_.build(fragment_stage)};
  Gpu gpu_{program_.instance()};
  VkPipeline pipeline_ =
      gpu_.own(vkDestroyPipeline, create_pipeline(gpu_, Scaffold(gpu_, code_).graphics_info()));
};

TEST_F(Replay, ASecondaryInAPrimaryThatIsRecordedOnce) {
  expect_two_edits_and_their_undoing(recorded_once(gpu_, execute(record_secondary())));
}

TEST_F(Replay, ASecondaryInPrimariesThatAreRecordedAnew) {
  expect_two_edits_and_their_undoing(recorded_anew(gpu_, execute(record_secondary())));
}

TEST_F(Replay, ASecondaryThatWasRecordedDuringAnEditLosesItAgain) {
  program_.save(fragment_stage, "return 4.0;");
  ASSERT_TRUE(program_.says("reloaded"));
  const auto frame = recorded_anew(gpu_, execute(record_secondary()));
  ASSERT_EQ(frame(), 5.5);
  program_.save(fragment_stage, first_body);
  EXPECT_TRUE(program_.shows(frame, 3));
}

TEST_F(Replay, ALayoutThatWasDestroyedAfterRecordingStillServes) {
  std::optional<Scaffold> scaffold(std::in_place, gpu_, std::span<const StageCode>());
  const auto frame = recorded_once(gpu_, [&](VkCommandBuffer cmd) {
    vkCmdBindDescriptorSets(cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, scaffold->layout, 0, 1, &gpu_.result_set, 0,
                            nullptr);
    draw_with(gpu_, pipeline_)(cmd);
  });
  scaffold.reset();
  expect_two_edits_and_their_undoing(frame);
}

TEST_F(Replay, SubmissionsOfTheSecondKindShowEditsToo) {
  const VkPhysicalDeviceSynchronization2Features features{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SYNCHRONIZATION_2_FEATURES, .synchronization2 = VK_TRUE};
  Gpu gpu(program_.instance(), {}, &features);
  const VkCommandBufferSubmitInfo buffer{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
                                         .commandBuffer = gpu.make_command_buffer()};
  gpu.record(buffer.commandBuffer, 0, make_graphics(gpu, code_));
  expect_two_edits_and_their_undoing([&] {
    const VkSubmitInfo2 batches[] = {{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2},
                                     {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
                                      .commandBufferInfoCount = 1,
                                      .pCommandBufferInfos = &buffer}};
    check(vkQueueSubmit2(gpu.queue, count(batches), batches, VK_NULL_HANDLE));
    check(vkQueueWaitIdle(gpu.queue));
    return *reinterpret_cast<const float*>(gpu.result.bytes);
  });
}

TEST_F(Replay, ABufferThatStopsBeingRecordedAnewSaysSoAndIsKeptFromThenOn) {
  VkCommandBuffer cmd = record_in_every_frame();
  program_.save(fragment_stage, "return 4.0;");
  ASSERT_TRUE(program_.says("reloaded"));
  EXPECT_EQ(gpu_.run(cmd), 3);
  EXPECT_TRUE(program_.says("cannot show edits until it is recorded again"));
  gpu_.record(cmd, 0, draw_with(gpu_, pipeline_));
  program_.save(fragment_stage, "return 5.0 + gl_FragCoord.x;");
  EXPECT_TRUE(program_.shows([&] { return gpu_.run(cmd); }, 7));
}

// Debian 12's validation layer reads it, if a secondary once had that handle.
TEST(Recording, APrimarysInheritanceIsNotRead) {
  Program program({.validates = false});
  const std::array code{program.build(compute_stage)};
  Gpu gpu(program.instance());
  VkCommandBuffer cmd = gpu.make_command_buffer();
  const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .pInheritanceInfo = garbage<VkCommandBufferInheritanceInfo>()};
  check(vkBeginCommandBuffer(cmd, &info));
  make_compute(gpu, code)(cmd);
  barrier(cmd);
  check(vkEndCommandBuffer(cmd));
  program.save(compute_stage, "return 4.0;");
  EXPECT_TRUE(program.shows([&] { return gpu.run(cmd); }, 4));
}

}  // namespace
}  // namespace kiln::attach_test
