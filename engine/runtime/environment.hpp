// What the host gave the runtime, and what follows from that. It is fixed once made, or locks for itself.
#pragma once

#include <memory>
#include <optional>

#include <kiln/runtime.hpp>

#include "engine/gpu/vulkan.hpp"
#include "engine/runtime/instrument_memory.hpp"
#include "engine/runtime/layouts.hpp"

namespace kiln::runtime {

struct DeviceObjects {
  gpu::Vulkan vk;
  /// Null when neither number edits nor loop budgets are wanted.
  std::unique_ptr<InstrumentMemory> instruments;
  std::optional<Layouts> layouts;
  gpu::Owned<VkPipelineCache> cache;
  /// Pipeline libraries are enabled, and link fast.
  bool links_libraries = false;
};

/// How a pipeline's shaders reach the instrument memory.
struct MemoryAccess {
  /// Empty when they go by device address.
  std::optional<std::uint32_t> spare_set;
  /// Why they cannot. Empty if they can.
  std::string refusal;
};

struct Environment {
  explicit Environment(const RuntimeDesc& runtime);
  /// Saves the pipeline cache.
  ~Environment();
  Environment(const Environment&) = delete;
  Environment& operator=(const Environment&) = delete;

  /// Only from the thread that calls `begin_frame`.
  void log(const Diagnostics& diagnostics) const;

  [[nodiscard]] MemoryAccess memory_access(const std::optional<HostLayout>& layout) const;

  RuntimeDesc desc;
  Result<std::unique_ptr<DeviceObjects>> device;
  Target target;
};

}  // namespace kiln::runtime
