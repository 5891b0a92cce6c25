// The driver's figures, from RADV as it compiles for a GPU that is not there. That device can draw nothing.
#include <atomic>
#include <cstdlib>
#include <future>
#include <thread>

#include <gtest/gtest.h>
#include <volk.h>

#include "engine/gpu/objects.hpp"
#include "engine/ui/inspector/panels.hpp"
#include "tests/support/device.hpp"
#include "tests/support/headless_imgui.hpp"
#include "tests/support/results.hpp"
#include "tests/support/temp_dir.hpp"

namespace kiln::test {
namespace {

using Figures = std::map<std::string, double>;

struct AbsentGpu : testing::Environment {
  void SetUp() override {
    setenv("VK_ICD_FILENAMES", KILN_RADV, 1);
    setenv("RADV_FORCE_FAMILY", "navi21", 1);
  }
};
const auto* const absent_gpu = testing::AddGlobalTestEnvironment(new AbsentGpu);

std::atomic<int> compute_pipelines_made = 0;

/// The device has no memory, which number edits and loop budgets need. So the runtime gets the process's.
PFN_vkVoidFunction with_host_memory(std::string_view name) {
#define STAND_IN(function, ...) \
  if (name == #function) return reinterpret_cast<PFN_vkVoidFunction>(static_cast<PFN_##function>(__VA_ARGS__))
  STAND_IN(vkGetPhysicalDeviceMemoryProperties, [](auto, auto* memory) {
    *memory = {1,
               {{VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT, 0}},
               1,
               {{1 << 30, 0}}};
  });
  STAND_IN(vkGetBufferMemoryRequirements, [](auto handle, auto buffer, auto* needs) {
    vkGetBufferMemoryRequirements(handle, buffer, needs);
    needs->memoryTypeBits = 1;
  });
  STAND_IN(vkAllocateMemory, [](auto, auto* info, auto, auto* memory) {
    *memory = static_cast<VkDeviceMemory>(std::calloc(1, info->allocationSize));
    return VK_SUCCESS;
  });
  STAND_IN(vkMapMemory, [](auto, auto memory, auto, auto, auto, void** bytes) {
    *bytes = memory;
    return VK_SUCCESS;
  });
  STAND_IN(vkFreeMemory, [](auto, auto memory, auto) { std::free(memory); });
  STAND_IN(vkBindBufferMemory, [](auto...) { return VK_SUCCESS; });
  STAND_IN(vkUpdateDescriptorSets, [](auto...) {});
  STAND_IN(vkGetBufferDeviceAddress, [](auto...) { return VkDeviceAddress{1} << 32; });
  STAND_IN(vkCreateComputePipelines, [](auto... arguments) {
    ++compute_pipelines_made;
    return vkCreateComputePipelines(arguments...);
  });
  STAND_IN(vkGetDeviceProcAddr, [](auto handle, const char* wanted) {
    const PFN_vkVoidFunction own = with_host_memory(wanted);
    return own != nullptr ? own : vkGetDeviceProcAddr(handle, wanted);
  });
#undef STAND_IN
  return nullptr;
}

/// As `kiln live` has it: with twins and a loop budget.
RuntimeDesc live_desc() {
  RuntimeDesc desc = device().runtime_desc();
  desc.get_instance_proc_addr = [](VkInstance instance, const char* name) {
    const PFN_vkVoidFunction own = with_host_memory(name);
    return own != nullptr ? own : vkGetInstanceProcAddr(instance, name);
  };
  desc.watch_files = false;
  desc.loop_budget = 50'000;
  return desc;
}

/// It keeps so many vectors alive through a loop that only its data ends.
std::string shader_holding(int vectors) {
  return "#version 450\n#define N " + std::to_string(vectors) + R"(
layout(local_size_x = 64) in;
layout(binding = 0) buffer B { vec4 data[]; };
void main() {
  uint at = gl_GlobalInvocationID.x * N;
  vec4 v[N];
  for (int i = 0; i < N; ++i) v[i] = data[at + i];
  while (v[0].x < data[0].x) for (int i = 0; i < N; ++i) v[i] = sin(v[i]) + v[(i + 1) % N];
  for (int i = 0; i < N; ++i) data[at + i] = v[i];
}
)";
}

/// AMD's instructions hold 4.0 within them, and need another word for 1.5.
std::string shader_scaling(const std::string& gain) {
  return "#version 450\nlayout(binding = 0) buffer B { float data[]; };\n"
         "void main() { data[gl_GlobalInvocationID.x] *= " +
         gain + "; }\n";
}

Figures by_name(const std::vector<PipelineStatistic>& statistics) {
  Figures figures;
  for (const PipelineStatistic& one : statistics) figures[one.name] = one.value;
  return figures;
}

Result<PipelineObject> compute_with(const PipelineRequest& request, VkPipelineCreateFlags flags) {
  const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                         .flags = flags,
                                         .stage = request.stages[0],
                                         .layout = request.layout};
  return PipelineObject{must(gpu::create_pipeline(device().vk(), info))};
}

class Cost : public testing::Test {
 protected:
  void load(const std::string& text) {
    pipeline = runtime.compute(dir.write("a.comp", text));
    runtime.wait();
  }

  void load_fragment(std::function<Result<VkPipeline>(GraphicsRequest)> create = {}) {
    const char* text =
        "#version 450\nlayout(location = 0) out vec4 c;\nvoid main() { c = sin(gl_FragCoord); }";
    pipeline = runtime.graphics({.stages = {dir.write("a.frag", text)},
                                 .colour_formats = {VK_FORMAT_R8G8B8A8_UNORM},
                                 .create = std::move(create)});
    runtime.wait();
  }

  void load_custom() {
    pipeline =
        runtime.custom({.stages = {dir.write("a.comp", shader_holding(2))},
                        .create = [](const PipelineRequest& request) { return compute_with(request, 0); }});
    runtime.wait();
  }

  void save(const std::string& text) {
    runtime.file_changed(dir.write("a.comp", text));
    runtime.wait();
  }

  StatisticsState measure() {
    runtime.request_statistics(pipeline);
    runtime.wait();
    return runtime.request_statistics(pipeline);
  }

  /// What the driver says of the text, with no runtime between.
  [[nodiscard]] Figures direct(const std::string& text) const {
    const gpu::Vulkan& vk = device().vk();
    const Shader shader = must(compile(dir.write("direct.comp", text), {.target = device().target()}).shader);
    const auto module = must(gpu::create_shader_module(vk, shader.words));
    const VkPipelineShaderStageCreateInfo stage{.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                .module = *module,
                                                .pName = "main"};
    const VkPipelineExecutableInfoKHR info{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR,
        .pipeline = must(compute_with({.stages = {&stage, 1}, .layout = status().layout},
                                      VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR))
                        .pipeline};
    std::uint32_t count = 100;
    std::vector<VkPipelineExecutableStatisticKHR> all(count,
                                                      {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR});
    vk.GetPipelineExecutableStatisticsKHR(vk.device, &info, &count, all.data());
    vk.DestroyPipeline(vk.device, info.pipeline, nullptr);
    Figures figures;
    for (const auto& one : std::span(all).first(count)) {
      if (!contains(one.name, "hash") && !contains(one.name, "Hash"))
        figures[one.name] = static_cast<double>(one.value.u64);
    }
    return figures;
  }

  std::string panel_text() {
    const HeadlessImGui imgui;
    inspector::memory_of(runtime).selected = pipeline;
    // A table finds its columns' widths in its first frames.
    for (int frame = 0; frame < 3; ++frame) {
      ImGui::NewFrame();
      ImGui::SetNextWindowSize({600, 700});
      ImGui::Begin("test");
      ImGui::LogToClipboard();
      inspector::draw_cost({runtime, Debugger(runtime), {}, inspector::memory_of(runtime)});
      ImGui::LogFinish();
      ImGui::End();
      ImGui::Render();
    }
    return ImGui::GetClipboardText();
  }

  [[nodiscard]] const PipelineStatus& status() const { return runtime.status(pipeline); }

  TempDir dir;
  Runtime runtime{live_desc()};
  Pipeline pipeline;
};

TEST_F(Cost, IsWhatTheDriverSaysOfTheShaderWithoutItsLoopBudget) {
  load(shader_holding(2));
  ASSERT_TRUE(measure().is_current) << to_string(status().diagnostics);
  EXPECT_GT(by_name(status().statistics).at("VGPRs"), 0);
  EXPECT_EQ(by_name(status().statistics), direct(shader_holding(2)));
  EXPECT_TRUE(status().previous_statistics.empty());
}

TEST_F(Cost, LeavesOutALoopBudgetThatTheDrawnPipelineHas) {
  std::map<VkPipelineCreateFlags, std::size_t> words;
  const auto builder = [&](const PipelineRequest& request, VkPipelineCreateFlags flags) {
    words[flags] = request.code[0].size();
    return compute_with(request, flags);
  };
  pipeline = runtime.custom({.stages = {dir.write("a.comp", shader_holding(2))},
                             .create = [&](const PipelineRequest& request) { return builder(request, 0); }});
  runtime.set_statistics_builder(pipeline, builder);
  runtime.wait();
  ASSERT_TRUE(measure().is_current);
  EXPECT_LT(words.at(VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR), words.at(0));
}

TEST_F(Cost, OfAHeavierShaderIsMoreRegistersThoughNobodyAskedBeforeTheEdit) {
  load(shader_holding(2));
  save(shader_holding(16));
  ASSERT_TRUE(measure().is_current);
  EXPECT_GT(by_name(status().statistics).at("VGPRs"), by_name(status().previous_statistics).at("VGPRs"));
  EXPECT_EQ(by_name(status().previous_statistics), direct(shader_holding(2)));
}

TEST_F(Cost, AfterANumberEditIsOfTheNewNumberAndNotOfTheTwin) {
  load(shader_scaling("1.5"));
  // A twin is built once a frame has shown its save.
  for (int frame = 0; frame < 3; ++frame) {
    runtime.begin_frame(VK_NULL_HANDLE, frame, frame - 1);
    ASSERT_TRUE(runtime.current(pipeline));
    runtime.wait();
  }
  save(shader_scaling("4.0"));
  ASSERT_EQ(status().road, Road::numbers) << status().numbers_off;
  ASSERT_TRUE(measure().is_current);
  EXPECT_NE(by_name(status().statistics), by_name(status().previous_statistics));
  EXPECT_EQ(by_name(status().statistics), direct(shader_scaling("4.0")));
  EXPECT_EQ(by_name(status().previous_statistics), direct(shader_scaling("1.5")));
}

TEST_F(Cost, KeepsItsComparisonThroughACommentAndABrokenSave) {
  load(shader_holding(2));
  save(shader_holding(4));
  measure();
  save("// a comment\n" + shader_holding(4));
  save("broken");
  ASSERT_TRUE(runtime.request_statistics(pipeline).is_current);
  EXPECT_EQ(by_name(status().previous_statistics), direct(shader_holding(2)));
}

TEST_F(Cost, IsNotCurrentAfterAnEditUntilItIsMeasuredAgain) {
  load(shader_holding(2));
  measure();
  save(shader_holding(4));
  EXPECT_FALSE(runtime.request_statistics(pipeline).is_current);
}

TEST_F(Cost, BuildsOnePipelineAndOnlyWhenAsked) {
  const int before = compute_pipelines_made;
  load(shader_holding(2));
  EXPECT_EQ(compute_pipelines_made, before + 1);
  measure();
  measure();
  EXPECT_EQ(compute_pipelines_made, before + 2);
}

TEST_F(Cost, DoesNotHoldASaveBackWhileTheDriverIsBusyWithIt) {
  load_custom();
  std::promise<void> release;
  runtime.set_statistics_builder(pipeline,
                                 [released = release.get_future().share()](const auto& request, auto flags) {
                                   released.wait();
                                   return compute_with(request, flags);
                                 });
  runtime.request_statistics(pipeline);
  runtime.file_changed(dir.write("a.comp", shader_holding(4)));
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
  for (int frame = 0; status().revision < 2 && std::chrono::steady_clock::now() < deadline; ++frame) {
    runtime.begin_frame(VK_NULL_HANDLE, frame, frame - 1);
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  EXPECT_EQ(status().revision, 2);
  release.set_value();
}

TEST_F(Cost, OfAHostsOwnPipelineNeedsItsBuilder) {
  load_custom();
  EXPECT_TRUE(contains(measure().unavailable, "set_statistics_builder"));
  runtime.set_statistics_builder(pipeline, compute_with);
  ASSERT_TRUE(measure().is_current);
  EXPECT_EQ(by_name(status().statistics), direct(shader_holding(2)));
}

TEST_F(Cost, CoversEachStageThoughTheHostReplacesTheFlags) {
  load_fragment([](GraphicsRequest request) {
    request.info.flags = VK_PIPELINE_CREATE_ALLOW_DERIVATIVES_BIT;
    return request.build(request.info);
  });
  ASSERT_TRUE(measure().is_current);
  EXPECT_TRUE(contains(status().statistics.front().executable, "Vertex"));
  EXPECT_TRUE(contains(status().statistics.back().executable, "Fragment"));
}

TEST_F(Cost, IsNotAskedOfAPipelineThatTheHostMadeBehindKilnsBack) {
  load_fragment(
      [](const GraphicsRequest& request) { return gpu::create_pipeline(device().vk(), request.info); });
  EXPECT_TRUE(contains(measure().unavailable, "GraphicsRequest::build"));
}

TEST_F(Cost, ShowsInThePanelWithWhatTheLastEditChanged) {
  load(shader_holding(2));
  save(shader_holding(16));
  EXPECT_TRUE(contains(panel_text(), "Measuring"));
  runtime.wait();
  const auto before = static_cast<int>(direct(shader_holding(2)).at("VGPRs"));
  const auto after = static_cast<int>(direct(shader_holding(16)).at("VGPRs"));
  const std::string change = "+" + std::to_string(after - before) + " (was " + std::to_string(before) + ")";
  EXPECT_TRUE(contains(panel_text(), change)) << panel_text();
}

TEST_F(Cost, OfAGraphInTheEditorSaysThatItsValuesAreUniforms) {
  const char* text = R"({"tweakable": true, "version": 1, "kind": "compute", "nodes": [
    {"id": "data", "type": "bufferwrite", "inputs": {"value": 2}}]})";
  pipeline = runtime.compute(dir.write("a.graph.json", text));
  runtime.wait();
  EXPECT_TRUE(contains(panel_text(), "values uniforms"));
}

TEST_F(Cost, IsOneLineWithoutTheExtension) {
  RuntimeDesc desc = live_desc();
  std::erase(desc.target->device->enabled, "pipelineExecutableInfo");
  runtime = Runtime(desc);
  load(shader_holding(2));
  EXPECT_TRUE(contains(panel_text(), "No figures: the device lacks VK_KHR_pipeline_executable_properties"));
}

}  // namespace
}  // namespace kiln::test
