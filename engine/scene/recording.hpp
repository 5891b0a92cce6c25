#pragma once

#include <map>

#include "engine/gpu/frame.hpp"
#include "engine/gpu/vulkan.hpp"

namespace kiln::scene {

/// The frame being recorded, and where objects go that it may still use.
struct Recording {
  void retire(gpu::Retirement::Object object) const {
    if (object) retired.keep(std::move(object), frame);
  }

  /// Retires and erases the entries of a map whose names are not among `kept`.
  void retire_others(auto& by_name, const auto& kept) const {
    for (auto& [name, resource] : by_name) {
      if (!kept.contains(name)) resource.retire(*this);
    }
    std::erase_if(by_name, [&](const auto& entry) { return !kept.contains(entry.first); });
  }

  const gpu::Vulkan& vk;
  VkCommandBuffer cmd;
  std::int64_t frame;
  gpu::Retirement& retired;
};

}  // namespace kiln::scene
