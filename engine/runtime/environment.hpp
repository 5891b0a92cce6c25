// What the workers share. It is fixed once made, or locks for itself.
#pragma once

#include <memory>
#include <optional>

#include <kiln/runtime.hpp>

#include "engine/gpu/vulkan.hpp"
#include "engine/runtime/instrument_set.hpp"
#include "engine/runtime/layouts.hpp"

namespace kiln::runtime {

struct DeviceObjects {
  gpu::Vulkan vk;
  /// Null when neither number edits nor loop budgets are wanted.
  std::unique_ptr<InstrumentSet> instruments;
  std::optional<Layouts> layouts;
  gpu::Owned<VkPipelineCache> cache;
};

struct Environment {
  explicit Environment(const RuntimeDesc& runtime);
  /// Saves the pipeline cache.
  ~Environment();
  Environment(const Environment&) = delete;
  Environment& operator=(const Environment&) = delete;

  /// Only from the thread that calls the runtime.
  void log(const Diagnostics& diagnostics) const;

  RuntimeDesc desc;
  Result<std::unique_ptr<DeviceObjects>> device;
  Target target;
};

}  // namespace kiln::runtime
