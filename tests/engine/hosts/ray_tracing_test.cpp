// Ray-tracing pipelines. A binding table holds handles of one pipeline, so the host rebuilds it on `changed`.
#include "tests/engine/hosts/host.hpp"
#include "tests/engine/hosts/triangle_scene.hpp"

namespace kiln::hosts {
namespace {

constexpr StageText calling_stage{"rgen", R"(
#extension GL_EXT_ray_tracing : require
#include "term.glsl"
layout(binding = 0) buffer Result { float sum; };
layout(location = 0) callableDataEXT float answer;
void main() {
  executeCallableEXT(0, 0);
  sum = term() + answer;
})"};

constexpr StageText callable_stage{"rcall", R"(
#extension GL_EXT_ray_tracing : require
#include "term.glsl"
layout(location = 0) callableDataInEXT float answer;
void main() { answer = term(); })"};

/// One of its rays hits, and one misses.
constexpr StageText tracing_stage{"rgen", R"(
#extension GL_EXT_ray_tracing : require
#include "term.glsl"
layout(binding = 0) buffer Result { float sum; };
layout(push_constant) uniform Scene { uvec2 scene; };
layout(location = 0) rayPayloadEXT float payload;
float trace(float z) {
  traceRayEXT(accelerationStructureEXT(scene), gl_RayFlagsOpaqueEXT, 0xff, 0, 0, 0, vec3(0), 0.0, vec3(0, 0, z), 9.0, 0);
  return payload;
}
void main() { sum = term() + trace(1.0) + trace(-1.0); })"};

constexpr const char* returns_its_term = R"(
#extension GL_EXT_ray_tracing : require
#include "term.glsl"
layout(location = 0) rayPayloadInEXT float payload;
void main() { payload = term(); })";

/// Each stage is a group of its own.
class RayTracing : public Pass {
 public:
  using Pass::Pass;

  /// The frames in which Kiln asked for a new table, and those in which the pipeline's handle was another.
  std::vector<std::int64_t> told, swapped;

 private:
  static std::vector<VkRayTracingShaderGroupCreateInfoKHR> groups_of(const PipelineRequest& request) {
    std::vector<VkRayTracingShaderGroupCreateInfoKHR> groups;
    for (std::uint32_t at = 0; at < request.stages.size(); ++at) {
      const bool is_hit = request.stages[at].stage == VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR;
      groups.push_back({.sType = VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
                        .type = is_hit ? VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR
                                       : VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR,
                        .generalShader = is_hit ? VK_SHADER_UNUSED_KHR : at,
                        .closestHitShader = is_hit ? at : VK_SHADER_UNUSED_KHR,
                        .anyHitShader = VK_SHADER_UNUSED_KHR,
                        .intersectionShader = VK_SHADER_UNUSED_KHR});
    }
    return groups;
  }

  Pipeline add(std::vector<ShaderSource> stages) override {
    const auto create = [this](const PipelineRequest& request) {
      const auto groups = groups_of(request);
      const VkRayTracingPipelineCreateInfoKHR info{
          .sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
          .stageCount = count(request.stages),
          .pStages = request.stages.data(),
          .groupCount = count(groups),
          .pGroups = groups.data(),
          .maxPipelineRayRecursionDepth = 1,
          .layout = request.layout};
      PipelineObject object;
      EXPECT_EQ(
          vkCreateRayTracingPipelinesKHR(gpu.device, {}, request.cache, 1, &info, nullptr, &object.pipeline),
          VK_SUCCESS);
      return object;
    };
    const HostLayout layout{.sets = {{gpu.result_layout, {Gpu::result_binding}}},
                            .push_constants = {{VK_SHADER_STAGE_RAYGEN_BIT_KHR, 0, sizeof top_level_}}};
    return runtime.custom({.stages = std::move(stages), .create = create, .options = {.layout = layout}});
  }

  void record(Frame& frame, Pipeline pipeline) override {
    const CurrentPipeline current = runtime.current(pipeline);
    if (!current) return;
    const std::span<const Shader> shaders = runtime.status(pipeline).shaders;
    if (top_level_ == 0 && shaders[0].reflection.push_constants) top_level_ = scene_.build(gpu, frame.cmd);
    if (std::exchange(last_handle_, current->pipeline) != current->pipeline) swapped.push_back(frame.number);
    if (current.changed) {
      told.push_back(frame.number);
      table_ = make_table(current->pipeline, count(shaders));
    }
    in_flight_[frame.number % frames_in_flight] = table_;

    VkPipelineLayout layout = runtime.status(pipeline).layout;
    runtime.bind(frame.cmd, pipeline);
    vkCmdBindDescriptorSets(frame.cmd, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, layout, 0, 1, &gpu.result_set,
                            0, nullptr);
    vkCmdPushConstants(frame.cmd, layout, VK_SHADER_STAGE_RAYGEN_BIT_KHR, 0, sizeof top_level_, &top_level_);
    const auto region = [&](Stage stage) -> VkStridedDeviceAddressRegionKHR {
      for (std::size_t at = 0; at < shaders.size(); ++at) {
        if (shaders[at].reflection.stage == stage) return {table_.address + at * stride_, stride_, stride_};
      }
      return {};
    };
    const auto [generation, miss, hit, callable] =
        std::array{region(Stage::ray_generation), region(Stage::miss), region(Stage::closest_hit),
                   region(Stage::callable)};
    vkCmdTraceRaysKHR(frame.cmd, &generation, &miss, &hit, &callable, 1, 1, 1);
  }

  [[nodiscard]] Buffer make_table(VkPipeline pipeline, std::uint32_t groups) const {
    Buffer table = gpu.make_buffer(groups * stride_, VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR);
    for (std::uint32_t at = 0; at < groups; ++at) {
      check(vkGetRayTracingShaderGroupHandlesKHR(gpu.device, pipeline, at, 1, sizes_.shaderGroupHandleSize,
                                                 table.bytes + at * stride_));
    }
    return table;
  }

  VkPhysicalDeviceRayTracingPipelinePropertiesKHR sizes_ =
      gpu.properties<VkPhysicalDeviceRayTracingPipelinePropertiesKHR>(
          VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_PROPERTIES_KHR);
  VkDeviceSize stride_ = align_up(sizes_.shaderGroupHandleSize, sizes_.shaderGroupBaseAlignment);
  TriangleScene scene_;
  VkDeviceAddress top_level_ = 0;
  VkPipeline last_handle_ = VK_NULL_HANDLE;
  Buffer table_;
  std::array<Buffer, frames_in_flight> in_flight_;
};

VkPhysicalDeviceAccelerationStructureFeaturesKHR structure_features{
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_FEATURES_KHR,
    .accelerationStructure = VK_TRUE};
VkPhysicalDeviceRayTracingPipelineFeaturesKHR ray_features{
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_FEATURES_KHR,
    .pNext = &structure_features,
    .rayTracingPipeline = VK_TRUE};

Kind ray_tracing_kind(std::vector<StageText> stages = {calling_stage, callable_stage}) {
  return {
      .name = "callable",
      .stages = std::move(stages),
      .make = make_pass<RayTracing>,
      .extensions = {VK_KHR_RAY_TRACING_PIPELINE_EXTENSION_NAME, VK_KHR_ACCELERATION_STRUCTURE_EXTENSION_NAME,
                     VK_KHR_DEFERRED_HOST_OPERATIONS_EXTENSION_NAME},
      .features = &ray_features,
      .missing = "rayTracingPipeline"};
}

INSTANTIATE_TEST_SUITE_P(RayTracing, EveryKind, testing::Values(ray_tracing_kind()),
                         testing::PrintToStringParamName());

TEST(RayTracing, TheHostHearsOfEachSwapInItsFrameAndOfNothingElse) {
  Host host(ray_tracing_kind());
  if (host.is_refused()) return;
  // On a CPU device the twin draws from the start, so only the last of these swaps anything.
  const std::pair<const char*, float> saves[] = {{"float x = 2.5; return x;", 4},
                                                 {"float x = 3.5; return x;", 5},
                                                 {"return misspelt;", 5},
                                                 {"float x = 3.5; return x + x;", 8.5}};
  for (const auto& [body, sum] : saves) {
    host.save(1, body);
    ASSERT_TRUE(host.shows(sum));
  }
  const auto& pass = host.pass<RayTracing>();
  EXPECT_EQ(pass.told, pass.swapped);
  EXPECT_EQ(pass.told.size(), 2U);
}

// This is one test because lavapipe takes seconds over each device's first acceleration structure.
TEST(RayTracing, MissAndHitShadersTakeEveryKindOfSave) {
  Host host(ray_tracing_kind({tracing_stage, {"rmiss", returns_its_term}, {"rchit", returns_its_term}}));
  if (host.is_refused()) return;
  float sum = host.first_sum();
  for (const std::size_t stage : {1U, 2U}) {
    const int created = Gpu::driver_objects().created;
    host.save(stage, "float x = 2.5; return x;");
    ASSERT_TRUE(host.shows(sum += 1));
    host.save(stage, "return misspelt;");
    ASSERT_TRUE(host.shows(sum));
    EXPECT_EQ(Gpu::driver_objects().created, created);
    host.save(stage, "float x = 2.5; return x + x;");
    ASSERT_TRUE(host.shows(sum += 2.5F));
  }
}

}  // namespace
}  // namespace kiln::hosts
