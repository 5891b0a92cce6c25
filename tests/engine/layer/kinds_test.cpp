// Each kind of pipeline, made as programs make it. All that it was made from is destroyed at once.
#include <array>
#include <cstring>

#include "engine/layer/base/newer_vulkan.hpp"
#include "tests/engine/layer/program.hpp"

namespace kiln::attach_test {
namespace {

namespace newer = layer::newer;

struct Kind {
  const char* name;
  std::vector<StageText> stages;
  Commands (*make)(Gpu&, std::span<const StageCode>);
  std::uint32_t api_version = VK_API_VERSION_1_3;
  std::vector<const char*> extensions;
  const void* features = nullptr;
};

void PrintTo(const Kind& kind, std::ostream* out) { *out << kind.name; }

// Pipeline libraries, with inline modules

const VkPhysicalDeviceGraphicsPipelineLibraryFeaturesEXT library_features{
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT,
    .graphicsPipelineLibrary = VK_TRUE};

VkPipeline create_library(const Gpu& gpu, const StageCode* code, VkGraphicsPipelineLibraryFlagsEXT parts) {
  const Scaffold scaffold(gpu, {});
  const VkGraphicsPipelineLibraryCreateInfoEXT library{
      .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT, .flags = parts};
  VkGraphicsPipelineCreateInfo info = scaffold.graphics_info();
  info.pNext = &library;
  info.flags = VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
  if (code == nullptr) return create_pipeline(gpu, info);
  const VkShaderModuleCreateInfo module{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                        .codeSize = std::span(code->words).size_bytes(),
                                        .pCode = code->words.data()};
  const VkPipelineShaderStageCreateInfo stage{.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                              .pNext = &module,
                                              .stage = code->stage,
                                              .pName = "main"};
  info.stageCount = 1;
  info.pStages = &stage;
  return create_pipeline(gpu, info);
}

Commands make_linked(Gpu& gpu, std::span<const StageCode> code) {
  const std::array libraries{
      create_library(gpu, nullptr, VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT),
      create_library(gpu, &code[0], VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT),
      create_library(gpu, &code[1], VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT),
      create_library(gpu, nullptr, VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT)};
  const VkPipelineLibraryCreateInfoKHR linked{.sType = VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR,
                                              .libraryCount = count(libraries),
                                              .pLibraries = libraries.data()};
  VkPipeline pipeline = create_pipeline(
      gpu,
      VkGraphicsPipelineCreateInfo{
          .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO, .pNext = &linked, .layout = gpu.layout});
  for (VkPipeline library : libraries) vkDestroyPipeline(gpu.device, library, nullptr);
  return draw_with(gpu, gpu.own(vkDestroyPipeline, pipeline));
}

// Mesh shaders

const VkPhysicalDeviceVulkan13Features vulkan_13_features{
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
    .dynamicRendering = VK_TRUE,
    .maintenance4 = VK_TRUE};
const VkPhysicalDeviceMeshShaderFeaturesEXT mesh_features{
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT,
    .pNext = const_cast<VkPhysicalDeviceVulkan13Features*>(&vulkan_13_features),
    .meshShader = VK_TRUE};

const StageText mesh_stage{VK_SHADER_STAGE_MESH_BIT_EXT, "a.mesh", R"(
layout(local_size_x = 1) in;
layout(triangles, max_vertices = 3, max_primitives = 1) out;
layout(location = 0) flat out float sum[];
void main() {
  SetMeshOutputsEXT(3, 1);
  for (int at = 0; at < 3; ++at) {
    gl_MeshVerticesEXT[at].gl_Position = vec4(vec2(at & 1, at >> 1) * 4.0 - 1.0, 0.0, 1.0);
    sum[at] = term();
  }
  gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);
})",
                           "#extension GL_EXT_mesh_shader : require"};

Commands make_mesh(Gpu& gpu, std::span<const StageCode> code) {
  VkPipeline pipeline = gpu.own(vkDestroyPipeline, create_pipeline(gpu, Scaffold(gpu, code).graphics_info()));
  return [&gpu, pipeline](VkCommandBuffer cmd) {
    gpu.render(cmd, [&](VkCommandBuffer) {
      vkCmdBindPipeline(cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
      vkCmdDrawMeshTasksEXT(cmd, 1, 1, 1);
    });
  };
}

// Ray tracing

const VkPhysicalDeviceVulkan12Features address_features{
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .bufferDeviceAddress = VK_TRUE};
const VkPhysicalDeviceRayTracingPipelineFeaturesKHR ray_features{
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_FEATURES_KHR,
    .pNext = const_cast<VkPhysicalDeviceVulkan12Features*>(&address_features),
    .rayTracingPipeline = VK_TRUE};

const StageText calling_stage{VK_SHADER_STAGE_RAYGEN_BIT_KHR, "a.rgen", R"(
layout(binding = 0) buffer Result { float sum; };
layout(location = 0) callableDataEXT float answer;
void main() {
  executeCallableEXT(1, 0);
  sum = term() + answer;
})",
                              "#extension GL_EXT_ray_tracing : require"};
const StageText callable_stage{VK_SHADER_STAGE_CALLABLE_BIT_KHR, "a.rcall", R"(
layout(shaderRecordEXT) buffer Record { float scale; };
layout(location = 0) callableDataInEXT float answer;
void main() { answer = term() * scale; })",
                               "#extension GL_EXT_ray_tracing : require"};

/// The callable shader is in its table's second record, with a 1 after its handle.
Commands make_ray_tracing(Gpu& gpu, std::span<const StageCode> code) {
  const Scaffold scaffold(gpu, code);
  std::vector<VkRayTracingShaderGroupCreateInfoKHR> groups;
  groups.reserve(code.size());
  for (std::uint32_t at = 0; at < code.size(); ++at) {
    groups.push_back({.sType = VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
                      .generalShader = at,
                      .closestHitShader = VK_SHADER_UNUSED_KHR,
                      .anyHitShader = VK_SHADER_UNUSED_KHR,
                      .intersectionShader = VK_SHADER_UNUSED_KHR});
  }
  const VkRayTracingPipelineCreateInfoKHR info{
      .sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
      .stageCount = count(code),
      .pStages = scaffold.stages.data(),
      .groupCount = count(groups),
      .pGroups = groups.data(),
      .maxPipelineRayRecursionDepth = 1,
      .layout = scaffold.layout};
  VkPipeline pipeline = VK_NULL_HANDLE;
  check(vkCreateRayTracingPipelinesKHR(gpu.device, {}, {}, 1, &info, nullptr, &pipeline));
  gpu.own(vkDestroyPipeline, pipeline);

  constexpr VkDeviceSize handle_size = 32;
  constexpr VkDeviceSize stride = 64;
  const Buffer table = gpu.make_buffer(
      3 * stride, VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT);
  std::memset(table.bytes, 0, 3 * stride);
  for (const std::uint32_t group : {0U, 1U})
    check(vkGetRayTracingShaderGroupHandlesKHR(gpu.device, pipeline, group, 1, handle_size,
                                               table.bytes + 2 * group * stride));
  const float scale = 1;
  std::memcpy(table.bytes + 2 * stride + handle_size, &scale, sizeof scale);

  return [&gpu, pipeline, table](VkCommandBuffer cmd) {
    const VkStridedDeviceAddressRegionKHR generation{table.address, stride, stride};
    const VkStridedDeviceAddressRegionKHR callable{table.address + stride, stride, 2 * stride};
    const VkStridedDeviceAddressRegionKHR none{};
    vkCmdBindPipeline(cmd, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, pipeline);
    gpu.bind_result(cmd, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR);
    vkCmdTraceRaysKHR(cmd, &generation, &none, &none, &callable, 1, 1, 1);
  };
}

// Shader objects, which Debian 12's headers lack

const struct {
  VkStructureType type = static_cast<VkStructureType>(1000482000);
  const void* next = &vulkan_13_features;
  VkBool32 shader_object = VK_TRUE;
} shader_object_features{};

void set_all_state(VkCommandBuffer cmd) {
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

template <VkFlags flags>
Commands make_shader_objects(Gpu& gpu, std::span<const StageCode> code) {
  const Scaffold scaffold(gpu, {});
  std::vector<newer::ShaderCreateInfo> infos;
  for (const auto& [stage, words] : code) {
    infos.push_back(
        {.flags = flags,
         .stage = stage,
         .nextStage = stage == VK_SHADER_STAGE_VERTEX_BIT ? VkFlags{VK_SHADER_STAGE_FRAGMENT_BIT} : 0,
         .codeSize = std::span(words).size_bytes(),
         .pCode = words.data(),
         .pName = "main",
         .setLayoutCount = 1,
         .pSetLayouts = &scaffold.set_layout});
  }
  const auto function = [&](const char* name) { return vkGetDeviceProcAddr(gpu.device, name); };
  std::array<newer::ShaderObject, 2> shaders{};
  check(reinterpret_cast<newer::CreateShaders>(function("vkCreateShadersEXT"))(
      gpu.device, count(infos), infos.data(), nullptr, shaders.data()));
  for (const newer::ShaderObject shader : shaders)
    gpu.own(reinterpret_cast<newer::DestroyShader>(function("vkDestroyShaderEXT")), shader);

  using Bind =
      void (*)(VkCommandBuffer, std::uint32_t, const VkShaderStageFlagBits*, const newer::ShaderObject*);
  return
      [&gpu, shaders, bind = reinterpret_cast<Bind>(function("vkCmdBindShadersEXT"))](VkCommandBuffer cmd) {
        gpu.render_dynamically(cmd, [&](VkCommandBuffer) {
          const std::array stages{VK_SHADER_STAGE_VERTEX_BIT, VK_SHADER_STAGE_FRAGMENT_BIT};
          bind(cmd, count(stages), stages.data(), shaders.data());
          set_all_state(cmd);
          vkCmdDraw(cmd, 3, 1, 0, 0);
        });
      };
}

class EveryKind : public testing::TestWithParam<Kind> {
 protected:
  /// Where the driver lacks the kind, this checks that its refusal comes through the layer, and returns
  /// false.
  bool start() {
    for (const StageText& stage : kind_.stages) code_.push_back(program_.build(stage));
    if (program_.instance().offers(kind_.extensions)) {
      commands_ = kind_.make(gpu_.emplace(program_.instance(), kind_.extensions, kind_.features), code_);
      return true;
    }
    EXPECT_FALSE(KILN_CURRENT_STACK);
    try {
      gpu_.emplace(program_.instance(), kind_.extensions);
      ADD_FAILURE() << "the device was created";
    } catch (const std::runtime_error& error) {
      EXPECT_EQ(error.what(), "VkResult " + std::to_string(VK_ERROR_EXTENSION_NOT_PRESENT));
    }
    return false;
  }

  void edit_each_stage_and_undo(const std::function<float()>& frame) {
    const float first_sum = first_term * static_cast<float>(kind_.stages.size());
    float sum = first_sum;
    ASSERT_EQ(frame(), sum);
    for (const StageText& stage : kind_.stages) {
      program_.save(stage, "float x = 2.0; return x + x;");
      ASSERT_TRUE(program_.shows(frame, sum += 2.5F));
    }
    program_.save(kind_.stages.back(), "float x = 3.0; return x + x;");
    ASSERT_TRUE(program_.shows(frame, sum + 2));
    for (const StageText& stage : kind_.stages) program_.save(stage, first_body);
    ASSERT_TRUE(program_.shows(frame, first_sum));
  }

  const Kind& kind_ = GetParam();
  Program program_{{.api_version = kind_.api_version}};
  std::vector<StageCode> code_;
  std::optional<Gpu> gpu_;
  Commands commands_;
};

TEST_P(EveryKind, EditsShowInFramesThatAreRecordedAnew) {
  if (start()) edit_each_stage_and_undo(recorded_anew(*gpu_, commands_));
}

TEST_P(EveryKind, EditsShowInACommandBufferThatIsRecordedOnce) {
  if (start()) edit_each_stage_and_undo(recorded_once(*gpu_, commands_));
}

std::vector<Kind> all_kinds() {
  const std::vector graphics{vertex_stage, fragment_stage};
  constexpr std::uint32_t newest = VK_API_VERSION_1_3;
  return {{"compute", {compute_stage}, make_compute},
          {"graphics_on_vulkan_1_0", graphics, make_graphics, VK_API_VERSION_1_0},
          {"libraries",
           graphics,
           make_linked,
           newest,
           {VK_EXT_GRAPHICS_PIPELINE_LIBRARY_EXTENSION_NAME, VK_KHR_PIPELINE_LIBRARY_EXTENSION_NAME},
           &library_features},
          {"mesh",
           {mesh_stage, fragment_stage},
           make_mesh,
           newest,
           {VK_EXT_MESH_SHADER_EXTENSION_NAME},
           &mesh_features},
          {"ray_tracing",
           {calling_stage, callable_stage},
           make_ray_tracing,
           newest,
           {VK_KHR_RAY_TRACING_PIPELINE_EXTENSION_NAME, VK_KHR_ACCELERATION_STRUCTURE_EXTENSION_NAME,
            VK_KHR_DEFERRED_HOST_OPERATIONS_EXTENSION_NAME},
           &ray_features},
          {"shader_objects",
           graphics,
           make_shader_objects<0>,
           newest,
           {"VK_EXT_shader_object"},
           &shader_object_features},
          {"linked_shader_objects",
           graphics,
           make_shader_objects<newer::ShaderCreateInfo::link_stage>,
           newest,
           {"VK_EXT_shader_object"},
           &shader_object_features}};
}

INSTANTIATE_TEST_SUITE_P(Layer, EveryKind, testing::ValuesIn(all_kinds()), testing::PrintToStringParamName());

}  // namespace
}  // namespace kiln::attach_test
