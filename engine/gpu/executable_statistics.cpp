#include "engine/gpu/executable_statistics.hpp"

#include <map>

#include <fmt/core.h>

#include "shadergen/base/text.hpp"

namespace kiln::gpu {
namespace {

/// Asks for the count, and then for the items.
template <class Item, class Info>
Result<std::vector<Item>> query_all(VkResult(VKAPI_PTR* query)(VkDevice, const Info*, std::uint32_t*, Item*),
                                    VkDevice device, const Info& info, VkStructureType item_type) {
  constexpr std::string_view action = "read a pipeline's statistics";
  std::uint32_t count = 0;
  KILN_CHECK(check(query(device, &info, &count, nullptr), action));
  std::vector<Item> items(count, Item{.sType = item_type});
  if (count != 0) KILN_CHECK(check(query(device, &info, &count, items.data()), action));
  items.resize(count);
  return items;
}

double value_of(const VkPipelineExecutableStatisticKHR& statistic) {
  switch (statistic.format) {
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR:
      return statistic.value.b32 != VK_FALSE ? 1 : 0;
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_INT64_KHR:
      return static_cast<double>(statistic.value.i64);
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR:
      return static_cast<double>(statistic.value.u64);
    default:
      return statistic.value.f64;
  }
}

}  // namespace

Result<std::vector<Executable>> executables_of(const Vulkan& vk, VkPipeline pipeline) {
  const VkPipelineInfoKHR whole{.sType = VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, .pipeline = pipeline};
  KILN_TRY(const std::vector<VkPipelineExecutablePropertiesKHR> parts,
           query_all(vk.GetPipelineExecutablePropertiesKHR, vk.device, whole,
                     VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR));
  std::vector<Executable> executables;
  std::map<std::string, int> uses;
  for (const VkPipelineExecutablePropertiesKHR& part : parts) {
    const VkPipelineExecutableInfoKHR info{.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR,
                                           .pipeline = pipeline,
                                           .executableIndex = count(executables)};
    KILN_TRY(const std::vector<VkPipelineExecutableStatisticKHR> statistics,
             query_all(vk.GetPipelineExecutableStatisticsKHR, vk.device, info,
                       VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR));
    Executable& executable = executables.emplace_back(Executable{part.name});
    if (const int use = ++uses[executable.name]; use > 1) executable.name += fmt::format(" ({})", use);
    for (const VkPipelineExecutableStatisticKHR& one : statistics) {
      if (lower_case(one.name).find("hash") == std::string::npos)
        executable.statistics.push_back({one.name, one.description, value_of(one)});
    }
  }
  return executables;
}

}  // namespace kiln::gpu
