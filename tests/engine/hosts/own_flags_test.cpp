// Compute and graphics pipelines with the host's own flags and pNext chains.
#include "tests/engine/hosts/host.hpp"

namespace kiln::hosts {
namespace {

/// Creates the pipeline with a request for feedback in front of its chain, which the driver must answer.
VkPipeline make_with_feedback(const Gpu& gpu, auto info, VkPipelineCache cache) {
  VkPipelineCreationFeedback feedback{};
  const VkPipelineCreationFeedbackCreateInfo request{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO,
      .pNext = info.pNext,
      .pPipelineCreationFeedback = &feedback};
  info.pNext = &request;
  VkPipeline pipeline = gpu.make_pipeline(info, cache);
  EXPECT_TRUE(feedback.flags & VK_PIPELINE_CREATION_FEEDBACK_VALID_BIT);
  return pipeline;
}

class OwnCompute : public Pass {
  using Pass::Pass;

  Pipeline add(std::vector<ShaderSource> stages) override {
    const auto create = [this](const PipelineRequest& request) {
      VkComputePipelineCreateInfo info = compute_info(request);
      info.flags = VK_PIPELINE_CREATE_DISPATCH_BASE_BIT;
      return PipelineObject{make_with_feedback(gpu, info, request.cache)};
    };
    return runtime.custom(
        {.stages = std::move(stages),
         .create = create,
         .options = {.layout = HostLayout{.sets = {{gpu.result_layout, {Gpu::result_binding}}}}}});
  }

  void record(Frame& frame, Pipeline pipeline) override {
    // The set comes first, since `bind` must leave it alone.
    vkCmdBindDescriptorSets(frame.cmd, VK_PIPELINE_BIND_POINT_COMPUTE, runtime.status(pipeline).layout, 0, 1,
                            &gpu.result_set, 0, nullptr);
    if (!runtime.bind(frame.cmd, pipeline)) return;
    // Only the flag allows a base other than 0.
    vkCmdDispatchBase(frame.cmd, 1, 0, 0, 1, 1, 1);
    barrier(frame.cmd);
    vkCmdDispatch(frame.cmd, 1, 1, 1);
  }
};

class OwnGraphics : public Pass {
  using Pass::Pass;

  Pipeline add(std::vector<ShaderSource> stages) override {
    const auto create = [this](const PipelineRequest& request) {
      VkGraphicsPipelineCreateInfo info = graphics_info(request);
      info.flags = VK_PIPELINE_CREATE_DISABLE_OPTIMIZATION_BIT;
      return PipelineObject{make_with_feedback(gpu, info, request.cache)};
    };
    return runtime.custom({.stages = std::move(stages), .create = create});
  }

  void record(Frame& frame, Pipeline pipeline) override {
    gpu.render(frame.cmd, [&] {
      if (runtime.bind(frame.cmd, pipeline)) vkCmdDraw(frame.cmd, 3, 1, 0, 0);
    });
  }
};

INSTANTIATE_TEST_SUITE_P(
    OwnFlags, EveryKind,
    testing::Values(Kind{"compute", {compute_stage}, make_pass<OwnCompute>},
                    Kind{"graphics", {vertex_stage, fragment_stage}, make_pass<OwnGraphics>}),
    testing::PrintToStringParamName());

}  // namespace
}  // namespace kiln::hosts
