// How instrumented shaders reach their numbers and reports, and what that asks of the host's device.
#include <algorithm>

#include <fmt/core.h>
#include <volk.h>

#include <kiln/debug.hpp>

#include "engine/gpu/device_target.hpp"
#include "tests/engine/runtime/host.hpp"
#include "tests/support/device.hpp"

namespace kiln::test {
namespace {

/// A Vulkan 1.0 instance has none of the functions whose names end in 2.
void keep_to_vulkan_10(RuntimeDesc& desc) {
  static const PFN_vkGetInstanceProcAddr all = desc.get_instance_proc_addr;
  desc.get_instance_proc_addr = [](VkInstance instance, const char* name) {
    return std::string_view(name).ends_with('2') ? nullptr : all(instance, name);
  };
  desc.api_version = VK_API_VERSION_1_0;
  desc.target.reset();
  desc.enabled_features = {"dynamicRendering", "fragmentStoresAndAtomics"};
}

struct Route {
  const char* name;
  void (*adjust)(RuntimeDesc&);
  std::optional<HostLayout> layout;
  bool binds_a_set = false;
};

std::ostream& operator<<(std::ostream& out, const Route& route) { return out << route.name; }

const Route routes[] = {
    {"ByAddress", [](RuntimeDesc&) {}},
    {"ByAddressOnACpu", on_cpu_device},
    {"ByAddressThoughASetIsSpare", [](RuntimeDesc&) {}, HostLayout{.spare_set = 1}},
    {"ByAddressFromSpirv10", [](RuntimeDesc& desc) { desc.target->vulkan = {1, 0}; }},
    {"ThroughTheHostsSpareSet", without_device_addresses, HostLayout{.spare_set = 1}, true},
    {"ThroughTheSetAfterTheLast", [](RuntimeDesc& desc) { desc.use_spare_set = true; }, std::nullopt, true},
    {"ThroughASetOnACpu",
     [](RuntimeDesc& desc) {
       on_cpu_device(desc);
       desc.use_spare_set = true;
     },
     std::nullopt, true},
    {"ThroughASetWithLibraries",
     [](RuntimeDesc& desc) {
       with_pipeline_libraries(desc);
       desc.use_spare_set = true;
     },
     std::nullopt, true},
    {"OnVulkan10WithListsOfFeatures", keep_to_vulkan_10, HostLayout{.spare_set = 0}, true},
};

class Memory : public testing::TestWithParam<Route> {
 protected:
  Pipeline load(const std::string& text) { return host_.load("a.frag", text, {.layout = GetParam().layout}); }

  Host host_{[](RuntimeDesc& desc) {
    desc.watch_files = false;
    desc.loop_budget = 100;
    GetParam().adjust(desc);
  }};
};

TEST_P(Memory, CarriesEachStagesNumbers) {
  const auto vertex = [](const std::string& number) {
    return "#version 450\nlayout(location = 0) flat out float v;\nvoid main() { v = " + number +
           "; gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1); }";
  };
  const auto fragment = [](const std::string& number) {
    return red_shader("v + " + number, "layout(location = 0) flat in float v;");
  };
  const Pipeline pipeline = host_.runtime.graphics(
      {.stages = {host_.dir.write("a.vert", vertex("10.0")), host_.dir.write("a.frag", fragment("1.0"))},
       .colour_formats = {Host::format},
       .options = {.layout = GetParam().layout}});
  host_.runtime.wait();
  host_.settle(pipeline);
  host_.save("a.vert", vertex("20.0"));
  EXPECT_EQ(host_.red(pipeline), 21);
  EXPECT_EQ(host_.status(pipeline).road, Road::numbers);
  host_.save("a.frag", fragment("2.0"));
  EXPECT_EQ(host_.red(pipeline), 22);
  EXPECT_EQ(host_.status(pipeline).road, Road::numbers);
}

// The host draws one pixel, so three of the quad's invocations are helpers.
TEST(MemoryOnACpu, CarriesNumbersToHelperInvocations) {
  for (const bool through_a_set : {false, true}) {
    Host host([&](RuntimeDesc& desc) {
      on_cpu_device(desc);
      desc.watch_files = false;
      desc.use_spare_set = through_a_set;
    });
    const auto slopes = [](const std::string& across, const std::string& down) {
      return red_shader(
          fmt::format("dFdx(gl_FragCoord.x * {}) + dFdy(float(int(gl_FragCoord.y) * {}))", across, down));
    };
    const Pipeline pipeline = host.load("a.frag", slopes("0.25", "3"));
    host.settle(pipeline);
    EXPECT_EQ(host.red(pipeline), 3.25F) << through_a_set;
    host.save("a.frag", slopes("0.75", "70001"));
    EXPECT_EQ(host.red(pipeline), 70001.75F) << through_a_set;
    EXPECT_EQ(host.status(pipeline).road, Road::numbers);
  }
}

TEST_P(Memory, CarriesLoopReports) {
  const Pipeline pipeline =
      load(red_shader("f()", "float f() { float n = 0.0;\nwhile (n >= 0.0) n += 1.0;\nreturn n; }"));
  EXPECT_EQ(host_.complaint(pipeline).code, "loop-budget");
  EXPECT_EQ(Debugger(host_.runtime).loop_report(pipeline)->line, 4);
}

TEST_P(Memory, CarriesAProbesTrace) {
  const Pipeline pipeline = load(red_shader("gl_FragCoord.x * 3.0"));
  const Debugger debugger(host_.runtime);
  debugger.watch(Watch{pipeline});
  ASSERT_TRUE(host_.until(pipeline, [&] { return debugger.report().ready; }));
  EXPECT_EQ(format_run(debugger.report().trace.values.at(0), 0), "(1.5, 0, 0, 1)");
}

TEST_P(Memory, TakesADescriptorSetOnlyWhereTheHostAllows) {
  const Pipeline pipeline = load(red_shader("1.0"));
  host_.settle(pipeline);
  host_.save("a.frag", red_shader("2.0"));
  const int before = driver_calls().sets_bound;
  EXPECT_EQ(host_.red(pipeline), 2);
  EXPECT_EQ(driver_calls().sets_bound - before, GetParam().binds_a_set ? 1 : 0);
}

INSTANTIATE_TEST_SUITE_P(Routes, Memory, testing::ValuesIn(routes), testing::PrintToStringParamName());

TEST(Numbers, OfAFrameInFlightStayAsTheyWere) {
  Host host([](RuntimeDesc& desc) { desc.watch_files = false; });
  const Pipeline pipeline = host.load("a.frag", red_shader("1.0"), {.prerecorded = true});
  // The frame is recorded, and not yet submitted.
  host.before_draw = [&](VkCommandBuffer) { host.save("a.frag", red_shader("2.0")); };
  EXPECT_EQ(host.red(pipeline), 1);
  host.before_draw = nullptr;
  EXPECT_EQ(host.red(pipeline), 2);
}

TEST(Numbers, AreOffWithAReasonWhereNothingSaysThatAddressesAreEnabled) {
  Host host([](RuntimeDesc& desc) { desc.target.reset(); });
  const Pipeline pipeline = host.load("a.frag", red_shader("1.0"));
  EXPECT_EQ(host.red(pipeline), 1);
  EXPECT_TRUE(contains(host.status(pipeline).numbers_off, "bufferDeviceAddress"));
}

/// Creates a device under the validation layer, and returns what it has enabled.
std::vector<std::string> enabled_with_wanted_features(VkDeviceCreateInfo info, std::uint32_t api_version) {
  const RuntimeDesc desc = device().runtime_desc();
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{
      .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
  info.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO;
  info.queueCreateInfoCount = 1;
  info.pQueueCreateInfos = &queue;
  WantedFeatures wanted(desc.get_instance_proc_addr, desc.instance, desc.physical_device, api_version);
  wanted.add_to(info);
  VkDevice made = VK_NULL_HANDLE;
  EXPECT_EQ(vkCreateDevice(desc.physical_device, &info, nullptr, &made), VK_SUCCESS);
  vkDestroyDevice(made, nullptr);
  return gpu::device_target(device().vk(), api_version, &info).device->enabled;
}

void expect_among(const std::vector<std::string>& enabled, std::initializer_list<const char*> names) {
  for (const char* name : names) EXPECT_EQ(std::ranges::count(enabled, name), 1) << name;
}

TEST(WantedFeatures, JoinAHostsPlainFeatures) {
  const VkPhysicalDeviceFeatures own{.wideLines = VK_TRUE};
  expect_among(
      enabled_with_wanted_features({.pEnabledFeatures = &own}, VK_API_VERSION_1_1),
      {"wideLines", "fragmentStoresAndAtomics", "bufferDeviceAddress", "VK_KHR_buffer_device_address"});
}

TEST(WantedFeatures, JoinAHostsChainOfFeatures) {
  VkPhysicalDeviceVulkan12Features newer{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                         .timelineSemaphore = VK_TRUE};
  VkPhysicalDeviceFeatures2 chain{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &newer};
  expect_among(enabled_with_wanted_features({.pNext = &chain}, VK_API_VERSION_1_3),
               {"timelineSemaphore", "fragmentStoresAndAtomics", "bufferDeviceAddress",
                "graphicsPipelineLibrary", "VK_KHR_pipeline_library"});
}

}  // namespace
}  // namespace kiln::test
