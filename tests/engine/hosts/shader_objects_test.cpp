// Shader objects. There is no VkPipeline, so the host keeps its handles in PipelineObject::data.
#include "tests/engine/hosts/host.hpp"

namespace kiln::hosts {
namespace {

#ifdef VK_EXT_shader_object
class ShaderObjects : public Pass {
  using Pass::Pass;
  using Shaders = std::array<VkShaderEXT, 2>;

  Pipeline add(std::vector<ShaderSource> stages) override {
    const auto create = [device = gpu.device](const PipelineRequest& request) {
      const std::vector<VkShaderCreateInfoEXT> infos = shader_object_infos(request);
      Shaders shaders{};
      EXPECT_EQ(DEVICE_FUNCTION(device, vkCreateShadersEXT)(device, count(infos), infos.data(), nullptr,
                                                            shaders.data()),
                VK_SUCCESS);
      const auto destroy = [device, shaders] {
        for (VkShaderEXT shader : shaders)
          DEVICE_FUNCTION(device, vkDestroyShaderEXT)(device, shader, nullptr);
      };
      return PipelineObject{.data = shaders, .destroy = destroy};
    };
    return runtime.custom({.stages = std::move(stages), .create = create});
  }

  void record(Frame& frame, Pipeline pipeline) override {
    const CurrentPipeline current = runtime.current(pipeline);
    if (!current) return;
    const auto& [vertex, fragment] = std::any_cast<const Shaders&>(current->data);
    const VkShaderStageFlagBits stages[] = {
        VK_SHADER_STAGE_VERTEX_BIT, VK_SHADER_STAGE_FRAGMENT_BIT, VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT,
        VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT, VK_SHADER_STAGE_GEOMETRY_BIT};
    const VkShaderEXT shaders[std::size(stages)] = {vertex, fragment};
    gpu.render(frame.cmd, [&] {
      DEVICE_FUNCTION(gpu.device, vkCmdBindShadersEXT)(frame.cmd, count(stages), stages, shaders);
      set_all_state(frame.cmd);
      vkCmdDraw(frame.cmd, 3, 1, 0, 0);
    });
  }

  static void set_all_state(VkCommandBuffer cmd) {
    const VkSampleMask every_sample = ~0U;
    const VkBool32 blend = VK_FALSE;
    const VkColorComponentFlags red = VK_COLOR_COMPONENT_R_BIT;
    vkCmdSetVertexInputEXT(cmd, 0, nullptr, 0, nullptr);
    vkCmdSetPrimitiveTopology(cmd, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST);
    vkCmdSetPrimitiveRestartEnable(cmd, VK_FALSE);
    vkCmdSetViewportWithCount(cmd, 1, &viewport);
    vkCmdSetScissorWithCount(cmd, 1, &scissor);
    vkCmdSetRasterizerDiscardEnable(cmd, VK_FALSE);
    vkCmdSetPolygonModeEXT(cmd, VK_POLYGON_MODE_FILL);
    vkCmdSetCullMode(cmd, VK_CULL_MODE_NONE);
    vkCmdSetRasterizationSamplesEXT(cmd, VK_SAMPLE_COUNT_1_BIT);
    vkCmdSetSampleMaskEXT(cmd, VK_SAMPLE_COUNT_1_BIT, &every_sample);
    vkCmdSetAlphaToCoverageEnableEXT(cmd, VK_FALSE);
    vkCmdSetDepthBiasEnable(cmd, VK_FALSE);
    vkCmdSetDepthTestEnable(cmd, VK_FALSE);
    vkCmdSetDepthWriteEnable(cmd, VK_FALSE);
    vkCmdSetStencilTestEnable(cmd, VK_FALSE);
    vkCmdSetColorBlendEnableEXT(cmd, 0, 1, &blend);
    vkCmdSetColorWriteMaskEXT(cmd, 0, 1, &red);
  }
};

VkPhysicalDeviceShaderObjectFeaturesEXT shader_object_features{
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_OBJECT_FEATURES_EXT, .shaderObject = VK_TRUE};
#endif

Kind shader_object_kind() {
  Kind kind{
      .name = "graphics", .stages = {vertex_stage, fragment_stage}, .extensions = {"VK_EXT_shader_object"}};
#ifdef VK_EXT_shader_object
  kind.make = make_pass<ShaderObjects>;
  kind.features = &shader_object_features;
#endif
  return kind;
}

INSTANTIATE_TEST_SUITE_P(ShaderObjects, EveryKind, testing::Values(shader_object_kind()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace kiln::hosts
