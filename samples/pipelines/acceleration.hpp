#pragma once

#include <list>
#include <span>

#include "buffer.hpp"

namespace sample {

/// Acceleration structures over a list of boxes. They know nothing of Kiln.
class Acceleration {
 public:
  /// Builds them, and waits for the device.
  Acceleration(const Renderer& renderer, std::span<const VkAabbPositionsKHR> boxes);
  ~Acceleration();

  VkDeviceAddress top_level = 0;

 private:
  VkDeviceAddress upload(std::span<const std::byte> input);
  VkDeviceAddress build(VkCommandBuffer cmd, VkGeometryTypeKHR type,
                        const VkAccelerationStructureGeometryDataKHR& data, uint32_t count);

  const Renderer& renderer_;
  std::list<Buffer> buffers_;
  std::vector<VkAccelerationStructureKHR> levels_;
};

}  // namespace sample
