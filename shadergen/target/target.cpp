#include <fmt/core.h>

#include <kiln/target.hpp>

#include "shadergen/base/error.hpp"
#include "shadergen/target/registry.hpp"

namespace kiln {
namespace {

std::optional<Version> parse_version(std::string_view text, std::string_view prefix, char highest_minor) {
  if (!text.starts_with(prefix) || text.size() != prefix.size() + 1) return std::nullopt;
  if (text.back() < '0' || text.back() > highest_minor) return std::nullopt;
  return Version{1, static_cast<std::uint8_t>(text.back() - '0')};
}

}  // namespace

Version Target::highest_spirv() const {
  if (vulkan >= Version{1, 3}) return {1, 6};
  if (vulkan == Version{1, 2}) return {1, 5};
  if (vulkan < Version{1, 1}) return {1, 0};
  // Offline, asking for 1.4 is what opts in to the extension.
  const bool extended = device ? device_has(*this, "VK_KHR_spirv_1_4") : spirv == Version{1, 4};
  return extended ? Version{1, 4} : Version{1, 3};
}

Result<Target> parse_target(std::string_view environment, std::string_view spirv) {
  if (environment == "vulkan") environment = "vulkan1.0";
  // SPIRV-Tools' name for Vulkan 1.1 with VK_KHR_spirv_1_4.
  if (environment == "vulkan1.1spv1.4") return parse_target("vulkan1.1", spirv.empty() ? "spv1.4" : spirv);

  const std::optional<Version> vulkan = parse_version(environment, "vulkan1.", '4');
  if (!vulkan) {
    return fail(codes::target_unknown,
                fmt::format("unknown target '{}': use vulkan1.0 to vulkan1.4", environment));
  }
  Target target{.vulkan = *vulkan, .spirv = parse_version(spirv, "spv1.", '6')};
  if (!spirv.empty() && !target.spirv) {
    return fail(codes::target_unknown,
                fmt::format("unknown SPIR-V version '{}': use spv1.0 to spv1.6", spirv));
  }
  if (target.spirv > target.highest_spirv()) {
    return fail(codes::target_version,
                fmt::format("{} takes SPIR-V up to {}, not {}", environment,
                            to_string(target.highest_spirv()), to_string(*target.spirv)));
  }
  return target;
}

}  // namespace kiln
