#pragma once

#include "engine/gpu/frame.hpp"
#include "engine/gpu/vulkan.hpp"

namespace kiln::scene {

/// The frame being recorded, and where objects go that it may still use.
struct Recording {
  void retire(gpu::Retirement::Object object) const {
    if (object) retired.keep(std::move(object), frame);
  }

  const gpu::Vulkan& vk;
  VkCommandBuffer cmd;
  std::int64_t frame;
  gpu::Retirement& retired;
};

}  // namespace kiln::scene
