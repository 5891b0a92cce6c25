// Which fragment the probe shows in a host's own pipeline, whose attachments Kiln cannot see.
#include <gtest/gtest.h>

#include "engine/app/frames.hpp"
#include "engine/gpu/commands.hpp"
#include "engine/gpu/objects.hpp"
#include "tests/engine/debug/layers.hpp"
#include "tests/support/device.hpp"
#include "tests/support/results.hpp"

namespace kiln::test {
namespace {

/// Draws 20 layers at shuffled depths, from 0.1 to 0.8, to one pixel.
class LayersHost : public testing::Test {
 protected:
  static constexpr VkFormat depth_format = VK_FORMAT_D32_SFLOAT;
  enum class State : std::uint8_t { known, unknown };

  ~LayersHost() override { EXPECT_TRUE(frames_->finish()); }

  void load(VkCompareOp compare, State state, const std::string& statements = "") {
    const auto create = [&vk = vk_, compare, state](GraphicsRequest request) {
      VkPipelineDepthStencilStateCreateInfo depth = *request.info.pDepthStencilState;
      depth.depthCompareOp = compare;
      request.info.pDepthStencilState = &depth;
      return state == State::known ? request.build(request.info) : gpu::create_pipeline(vk, request.info);
    };
    pipeline_ = runtime_.graphics(
        {.stages = {ShaderSource::from_text("a.vert", layer_vertices("0.1 + (layer * 7 + 5) % 23 / 32.0")),
                    ShaderSource::from_text("a.frag", layer_fragments(statements))},
         .colour_formats = {colour_.desc.format},
         .depth_format = depth_format,
         .create = create});
    runtime_.wait();
  }

  /// The layer that the pixel has, or -1.
  int draw() {
    const gpu::Frame frame = must(frames_->begin());
    runtime_.begin_frame(frame.cmd, frame.number, frame.completed);
    constexpr gpu::Access testing{
        VK_PIPELINE_STAGE_2_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_2_LATE_FRAGMENT_TESTS_BIT,
        VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_READ_BIT | VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT,
        VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
    gpu::image_barrier(vk_, frame.cmd, *colour_.handle, {}, gpu::colour_attachment);
    gpu::image_barrier(vk_, frame.cmd, *depth_.handle, {}, testing, VK_IMAGE_ASPECT_DEPTH_BIT);
    const VkRenderingAttachmentInfo colour = gpu::attachment(*colour_.view, VK_ATTACHMENT_LOAD_OP_CLEAR);
    VkRenderingAttachmentInfo depth = gpu::attachment(*depth_.view, VK_ATTACHMENT_LOAD_OP_CLEAR);
    depth.imageLayout = testing.layout;
    depth.clearValue.depthStencil.depth = cleared_depth;
    gpu::begin_rendering(vk_, frame.cmd, {1, 1}, {&colour, 1}, &depth);
    if (runtime_.bind(frame.cmd, pipeline_)) vk_.CmdDraw(frame.cmd, 3, 20, 0, 0);
    vk_.CmdEndRendering(frame.cmd);
    gpu::image_barrier(vk_, frame.cmd, *colour_.handle, gpu::colour_attachment, gpu::transfer_read);
    gpu::copy_to_buffer(vk_, frame.cmd, colour_, pixel_);
    gpu::memory_barrier(vk_, frame.cmd, gpu::transfer_write, gpu::host_read);
    must(frames_->submit());
    must(frames_->finish());
    return pixel_.bytes[2] == std::byte{0} ? -1 : static_cast<int>(pixel_.bytes[0]);
  }

  WatchReport answer_to(Watch watch) {
    const Debugger debugger(runtime_);
    watch.pipeline = pipeline_;
    debugger.watch(watch);
    for (int frame = 0; frame < 10 && !debugger.report().ready; ++frame) {
      draw();
      runtime_.wait();
    }
    EXPECT_TRUE(debugger.report().ready);
    return debugger.report();
  }
  ProbeTrace probe() { return answer_to({}).trace; }

  float cleared_depth = 0.5F;

 private:
  const gpu::Vulkan& vk_ = device().vk();
  Runtime runtime_{[] {
    // Mesa 22 tests depth first if a shader stores only by address, so that hidden fragments would not run.
    RuntimeDesc desc = device().runtime_desc();
    desc.use_spare_set = true;
    return desc;
  }()};
  Pipeline pipeline_;
  gpu::Image colour_ = must(gpu::create_image(
      vk_, {.usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT}));
  gpu::Image depth_ = must(gpu::create_image(vk_, {.format = depth_format,
                                                   .usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT,
                                                   .aspect = VK_IMAGE_ASPECT_DEPTH_BIT}));
  gpu::Buffer pixel_ =
      must(gpu::create_buffer(vk_, 4, VK_BUFFER_USAGE_TRANSFER_DST_BIT, gpu::Memory::readback));
  std::unique_ptr<app::Frames> frames_ = must(app::Frames::create(device(), 1));
};

TEST_F(LayersHost, HasTheSeenFragmentFoundUnderAnyCompareOpThatKilnIsNotToldOf) {
  for (const VkCompareOp compare :
       {VK_COMPARE_OP_LESS, VK_COMPARE_OP_GREATER_OR_EQUAL, VK_COMPARE_OP_NOT_EQUAL}) {
    load(compare, State::unknown);
    const int drawn = draw();
    const ProbeTrace trace = probe();
    EXPECT_EQ(probed_layer(trace), drawn) << compare;
    EXPECT_EQ(chosen_fate(trace), Fate::seen);
    EXPECT_EQ(draw(), drawn);
  }
}

TEST_F(LayersHost, HasNoFragmentWhereItsDepthBufferLetsNoneThrough) {
  cleared_depth = 0;
  load(VK_COMPARE_OP_LESS, State::unknown);
  ASSERT_EQ(draw(), -1);
  const ProbeTrace trace = probe();
  EXPECT_EQ(trace.chosen, 0);
  EXPECT_TRUE(contains(trace.caveat, "fail the depth"));
}

TEST_F(LayersHost, HasTheFrontOfAReversedTestShownButNotCalledSeenIfItMayDiscard) {
  load(VK_COMPARE_OP_GREATER, State::known, "if (layer == 9) discard;");
  const int drawn = draw();
  const ProbeTrace trace = probe();
  EXPECT_EQ(probed_layer(trace), drawn);
  EXPECT_EQ(chosen_fate(trace), Fate::unknown);
  EXPECT_EQ(std::ranges::count(trace.all, Fate::hidden, &ProbedInvocation::fate), 18);
  EXPECT_TRUE(contains(trace.caveat, "cannot see the depth"));
}

TEST_F(LayersHost, IsLedToANanWhoseFragmentFailsTheDepthTest) {
  load(VK_COMPARE_OP_LESS, State::known, "colour.a = sqrt(layer == 15 ? -1.0 * layer : 1.0);");
  const NanSource source = answer_to({.kind = Watch::Kind::nans}).nans.at(0);
  const ProbeTrace trace = answer_to({.place = source.example}).trace;
  EXPECT_EQ(probed_layer(trace), 15);
  EXPECT_EQ(chosen_fate(trace), Fate::hidden);
}

TEST_F(LayersHost, IsToldThatItsTestIsNotKnownIfItWritesItsOwnDepth) {
  load(VK_COMPARE_OP_GREATER, State::unknown, "gl_FragDepth = layer / 20.0;");
  const ProbeTrace trace = probe();
  EXPECT_EQ(fate_initials(trace), std::string(20, 'u'));
  EXPECT_TRUE(contains(trace.caveat, "does not know"));
}

}  // namespace
}  // namespace kiln::test
