// The device features that Vulkan's run-time rules ask for and that no capability stands for exactly.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "shadergen/spirv/index.hpp"
#include "shadergen/target/registry.hpp"

namespace kiln {

struct FeatureUse {
  spirv::Instruction user;
  std::string feature;
  /// As in Enable: where the feature comes from.
  std::uint8_t minor_version = 0;
  std::string_view extension;

  [[nodiscard]] Enable enable() const { return {0, minor_version, extension, feature}; }
};

/// The first user of each feature. Block layouts are left to block_layout.hpp.
[[nodiscard]] std::vector<FeatureUse> find_feature_uses(const spirv::Index& index);

}  // namespace kiln
