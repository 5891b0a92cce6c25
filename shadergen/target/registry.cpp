#include "shadergen/target/registry.hpp"

#include <algorithm>
#include <vector>

namespace kiln {
namespace {

#include "shadergen/target/generated/registry.inc"

Enables rows_with_key(Enables table, std::uint32_t key) {
  const auto rows = std::ranges::equal_range(table, key, {}, &Enable::key);
  return {rows.begin(), rows.end()};
}

bool is_open(const Enable& enable, const Target& target) {
  const auto enabled = [&](std::string_view name) { return !target.device || device_has(target, name); };
  const bool provided = enable.is_core(target) || (!enable.extension.empty() && enabled(enable.extension));
  return provided && (enable.feature.empty() || enabled(enable.feature));
}

}  // namespace

Enables enables_of(spirv::Capability capability) {
  return rows_with_key(capability_enables, static_cast<std::uint32_t>(capability));
}

Enables enables_of(spirv::Extension extension) {
  return rows_with_key(extension_enables, static_cast<std::uint32_t>(extension));
}

const Enable* cheapest(Enables enables, const Target& target) {
  const auto cost = [&](const Enable& enable) {
    const bool portable = enable.extension.starts_with("VK_KHR_") || enable.extension.starts_with("VK_EXT_");
    return (enable.is_core(target) ? 0 : portable ? 2 : 4) + (enable.feature.empty() ? 0 : 1);
  };
  const Enable* best = nullptr;
  for (const Enable& enable : enables) {
    if (is_open(enable, target) && (best == nullptr || cost(enable) < cost(*best))) best = &enable;
  }
  return best;
}

bool device_has(const Target& target, std::string_view name) {
  return target.device && std::ranges::find(target.device->enabled, name) != target.device->enabled.end();
}

std::string describe(Enables enables, const Target& target) {
  std::vector<std::string> ways;
  std::string text;
  for (const Enable& enable : enables) {
    std::string way(enable.feature);
    if (!enable.is_core(target)) {
      if (!way.empty()) way += " from ";
      way += enable.extension.empty() ? "Vulkan " + to_string(Version{1, enable.minor_version})
                                      : std::string(enable.extension);
    }
    if (std::ranges::find(ways, way) != ways.end()) continue;
    if (!ways.empty()) text += " or ";
    text += ways.emplace_back(way);
  }
  return text;
}

bool has_maintenance4(const Target& target) {
  return target.device ? device_has(target, "maintenance4") : target.vulkan >= Version{1, 3};
}

}  // namespace kiln
