// Tessellation, geometry, task and mesh stages. Kiln's own graphics state serves them, with little to adjust.
#include "tests/engine/hosts/host.hpp"

namespace kiln::hosts {
namespace {

constexpr StageText control_stage{"tesc", R"(
#include "term.glsl"
layout(vertices = 3) out;
layout(location = 0) in float before[];
layout(location = 0) out float sum[];
void main() {
  gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
  sum[gl_InvocationID] = before[gl_InvocationID] + term();
  gl_TessLevelInner[0] = gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = gl_TessLevelOuter[2] = 1.0;
})"};

constexpr StageText evaluation_stage{"tese", R"(
#include "term.glsl"
layout(triangles) in;
layout(location = 0) in float before[];
layout(location = 0) out float sum;
void main() {
  gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord;
  sum = before[0] + term();
})"};

constexpr StageText geometry_stage{"geom", R"(
#include "term.glsl"
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
layout(location = 0) in float before[];
layout(location = 0) out float sum;
void main() {
  for (int i = 0; i < 3; ++i) {
    gl_Position = gl_in[i].gl_Position;
    sum = before[i] + term();
    EmitVertex();
  }
})"};

constexpr StageText task_stage{"task", R"(
#extension GL_EXT_mesh_shader : require
#include "term.glsl"
taskPayloadSharedEXT float payload;
void main() {
  payload = term();
  EmitMeshTasksEXT(1, 1, 1);
})"};

constexpr StageText mesh_stage{"mesh", R"(
#extension GL_EXT_mesh_shader : require
#include "term.glsl"
layout(triangles, max_vertices = 3, max_primitives = 1) out;
taskPayloadSharedEXT float payload;
layout(location = 0) out float sum[];
void main() {
  SetMeshOutputsEXT(3, 1);
  for (int i = 0; i < 3; ++i) {
    gl_MeshVerticesEXT[i].gl_Position = vec4(i % 2 * 4 - 1, i / 2 * 4 - 1, 0, 1);
    sum[i] = payload + term();
  }
  gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);
})"};

class Geometry : public Pass {
 public:
  using Pass::Pass;

 protected:
  virtual void draw(VkCommandBuffer cmd) { vkCmdDraw(cmd, 3, 1, 0, 0); }

 private:
  Pipeline add(std::vector<ShaderSource> stages) override {
    return runtime.graphics({.stages = std::move(stages), .colour_formats = {Gpu::format}});
  }

  void record(Frame& frame, Pipeline pipeline) override {
    gpu.render(frame.cmd, [&] {
      vkCmdSetViewport(frame.cmd, 0, 1, &viewport);
      vkCmdSetScissor(frame.cmd, 0, 1, &scissor);
      if (runtime.bind(frame.cmd, pipeline)) draw(frame.cmd);
    });
  }
};

class Tessellation : public Geometry {
  using Geometry::Geometry;

  Pipeline add(std::vector<ShaderSource> stages) override {
    const auto create = [this](GraphicsRequest request) {
      const VkPipelineInputAssemblyStateCreateInfo patches{
          .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
          .topology = VK_PRIMITIVE_TOPOLOGY_PATCH_LIST};
      const VkPipelineTessellationStateCreateInfo of_three{
          .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO, .patchControlPoints = 3};
      request.info.pInputAssemblyState = &patches;
      request.info.pTessellationState = &of_three;
      return gpu.make_pipeline(request.info, request.cache);
    };
    return runtime.graphics({.stages = std::move(stages), .colour_formats = {Gpu::format}, .create = create});
  }
};

class Meshes : public Geometry {
  using Geometry::Geometry;

  void draw(VkCommandBuffer cmd) override { vkCmdDrawMeshTasksEXT(cmd, 1, 1, 1); }
};

VkPhysicalDeviceMeshShaderFeaturesEXT mesh_features{
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT,
    .taskShader = VK_TRUE,
    .meshShader = VK_TRUE};

INSTANTIATE_TEST_SUITE_P(
    Stages, EveryKind,
    testing::Values(Kind{"geometry", {vertex_stage, geometry_stage, fragment_stage}, make_pass<Geometry>},
                    Kind{"tessellation",
                         {vertex_stage, control_stage, evaluation_stage, fragment_stage},
                         make_pass<Tessellation>},
                    Kind{.name = "mesh",
                         .stages = {task_stage, mesh_stage, fragment_stage},
                         .make = make_pass<Meshes>,
                         .extensions = {VK_EXT_MESH_SHADER_EXTENSION_NAME},
                         .features = &mesh_features,
                         .missing = "VK_EXT_mesh_shader"}),
    testing::PrintToStringParamName());

}  // namespace
}  // namespace kiln::hosts
