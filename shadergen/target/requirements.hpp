#pragma once

#include <string>
#include <vector>

#include <kiln/target.hpp>

#include "shadergen/spirv/index.hpp"

namespace kiln {

/// Sorted, and spelt as in DeviceSupport::enabled.
struct Requirements {
  std::vector<std::string> features;
  std::vector<std::string> extensions;
};

/// What a device must enable, beyond the target's Vulkan version, to take a legal module. Where there are
/// several ways, it picks one that the target's device has, and among those the one that asks least.
[[nodiscard]] Requirements requirements_of(const spirv::Index& index, const Target& target);

}  // namespace kiln
