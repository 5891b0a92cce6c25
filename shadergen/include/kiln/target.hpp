// What a shader is built for: a Vulkan version, and optionally one device's abilities.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <kiln/result.hpp>

namespace kiln {

struct Version {
  std::uint8_t major = 1;
  std::uint8_t minor = 0;

  auto operator<=>(const Version&) const = default;
};

/// "1.3"
[[nodiscard]] std::string to_string(Version version);

/// What one device has enabled.
struct DeviceSupport {
  /// Extensions, features and properties, spelt as in the Vulkan registry: "VK_KHR_spirv_1_4",
  /// "shaderInt64", "VK_SUBGROUP_FEATURE_BALLOT_BIT".
  std::vector<std::string> enabled;
  /// The defaults are the least that Vulkan guarantees.
  std::array<std::uint32_t, 3> max_workgroup_size{128, 128, 64};
  std::uint32_t max_workgroup_invocations = 128;

  bool operator==(const DeviceSupport&) const = default;
};

struct Target {
  Version vulkan{1, 3};
  /// Generated modules take this version, else the highest. Foreign ones keep their own unless it is
  /// too high or this is set.
  std::optional<Version> spirv;
  /// Without a device, everything in the Vulkan registry is allowed, and reflection lists what a shader
  /// needs.
  std::optional<DeviceSupport> device;
  /// Accept scalar block layout without a device. GLSL that asks for it needs no flag.
  bool scalar_block_layout = false;

  /// The highest SPIR-V version that the target accepts.
  [[nodiscard]] Version highest_spirv() const;

  bool operator==(const Target&) const = default;
};

/// Reads glslc's spellings, such as "vulkan1.2" and "spv1.4". An empty `spirv` requests no version.
[[nodiscard]] Result<Target> parse_target(std::string_view environment, std::string_view spirv = {});

}  // namespace kiln
