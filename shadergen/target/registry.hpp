// What the Vulkan registry asks of a device before a module may declare a capability or an extension.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include <kiln/target.hpp>

#include "shadergen/spirv/generated/enums.hpp"

namespace kiln {

/// One way to enable something: a Vulkan version or else an extension, and on top of that a feature.
struct Enable {
  /// The capability's or extension's number.
  std::uint32_t key;
  /// Of Vulkan 1. Above every version if the extension is always needed.
  std::uint8_t minor_version;
  std::string_view extension;
  std::string_view feature;

  [[nodiscard]] bool is_core(const Target& target) const {
    return target.vulkan >= Version{1, minor_version};
  }
};

using Enables = std::span<const Enable>;

/// Empty for what Vulkan forbids.
[[nodiscard]] Enables enables_of(spirv::Capability capability);
[[nodiscard]] Enables enables_of(spirv::Extension extension);

/// The way that asks least of a host, among those open to the target, or null. A vendor's extension comes
/// last. Without a device, all extensions and features are open.
[[nodiscard]] const Enable* cheapest(Enables enables, const Target& target);

[[nodiscard]] inline bool allows(const Target& target, spirv::Capability capability) {
  return cheapest(enables_of(capability), target) != nullptr;
}
[[nodiscard]] inline bool allows(const Target& target, spirv::Extension extension) {
  return cheapest(enables_of(extension), target) != nullptr;
}

/// False without a device.
[[nodiscard]] bool device_has(const Target& target, std::string_view name);

/// For messages: "shaderInt64", or "Vulkan 1.3 or VK_KHR_shader_terminate_invocation".
[[nodiscard]] std::string describe(Enables enables, const Target& target);

/// Whether LocalSizeId is legal. Without a device, a host of Vulkan 1.3 may have enabled it.
[[nodiscard]] bool has_maintenance4(const Target& target);

}  // namespace kiln
