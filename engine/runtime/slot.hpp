#pragma once

#include <atomic>

#include "engine/runtime/pipeline_version.hpp"

namespace kiln::runtime {

/// What a Pipeline names. Only `begin_frame` and `wait` change it, but for `used_in`, `config` and
/// `parameters`.
struct alignas(64) Slot {
  // All that `bind` touches comes first, to share a cache line.
  std::uint64_t id = 0;
  /// Of `selected`.
  const PipelineObject* object = nullptr;
  VkPipeline handle = VK_NULL_HANDLE;
  VkPipelineBindPoint bind_point = VK_PIPELINE_BIND_POINT_GRAPHICS;
  bool binds_spare_set = false;
  bool binds_only_handle = false;
  /// The swapper wants to hear of the next use.
  bool awaits_use = false;
  /// The tick of the last frame that was given the object. 0 if none has been since it was selected.
  std::atomic<std::uint64_t> used_in = 0;

  std::shared_ptr<const PipelineConfig> config = std::make_shared<const PipelineConfig>();
  PipelineStatus status;
  Parameters parameters;
  /// It holds what the status points at.
  std::shared_ptr<const PipelineVersion> version;

  /// The one that draws: one of the version's, or `stand_in`.
  std::shared_ptr<LazyPipeline> selected;
  std::shared_ptr<LazyPipeline> stand_in;
  /// The last one that the host was given, if that is not `selected`. A command buffer that was recorded with
  /// it may be submitted until the host has taken the new one.
  std::shared_ptr<LazyPipeline> outgoing;
  bool host_has_selected = false;
  /// What `used_in` was when it was last reset.
  std::uint64_t earlier_use = 0;
  /// The tick of the first whole frame with `selected`.
  std::uint64_t selected_in = 0;

  /// The first frame that drew with the version.
  std::optional<std::int64_t> first_use;
  Stopwatch::Clock::time_point swapped_at;
};

}  // namespace kiln::runtime
