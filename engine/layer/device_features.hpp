#pragma once

#include <kiln/wanted_features.hpp>

#include "engine/layer/base/deep_copy.hpp"
#include "engine/layer/base/next.hpp"

namespace kiln::layer {

/// The program's create info, with what number edits, loop reports, the probe and statistics need, where the
/// device has it. The program's own structures are never written to.
class ExtendedDeviceInfo {
 public:
  ExtendedDeviceInfo(const NextInstance& instance, VkPhysicalDevice physical_device,
                     const VkDeviceCreateInfo& given);

  [[nodiscard]] const VkDeviceCreateInfo& info() const { return info_; }

 private:
  /// Returns the rest of the chain, from the first structure whose size is not known.
  const void* copy_chain();

  WantedFeatures wanted_;
  DeepCopies copies_;
  VkDeviceCreateInfo info_;
};

}  // namespace kiln::layer
