// A scene's storage buffers on the device. Their contents follow their members' names from layout to layout.
#pragma once

#include <memory>

#include "engine/scene/barriers.hpp"
#include "engine/scene/descriptors.hpp"
#include "engine/scene/migration.hpp"
#include "engine/scene/recording.hpp"
#include "shadergen/base/job_queue.hpp"

namespace kiln::scene {

struct Mesh;

struct StorageBuffer {
  void retire(const Recording& recording) const { recording.retire(memory); }
  /// Fills it with zeros, which counts as a reset.
  void clear(const Recording& recording);
  [[nodiscard]] bool has_address() const { return memory && memory->address != 0; }

  std::shared_ptr<const gpu::Buffer> memory;
  BufferLayout layout;
  AccessHistory history;
  /// The last frame in which it lost its contents or gained elements.
  std::int64_t last_reset = -1;
  /// The mesh whose vertices or indices it was given, if any.
  std::shared_ptr<const Mesh> mesh;
};

/// Copies as many bytes as both have.
void copy_contents(const Recording& recording, StorageBuffer& from, StorageBuffer& to);

/// Moves contents on the device, within the frame, so that a simulation neither stalls nor skips a step.
class BufferMigrator {
 public:
  BufferMigrator(DescriptorArena& descriptors, Target target)
      : descriptors_(descriptors), target_(std::move(target)) {}

  /// Memory of at least `bytes` to give to `reshape`, or null if the buffer can stay as it is.
  [[nodiscard]] static Result<std::shared_ptr<const gpu::Buffer>> allocate(const gpu::Vulkan& vk,
                                                                           const StorageBuffer& buffer,
                                                                           const BufferLayout& layout,
                                                                           VkDeviceSize bytes,
                                                                           bool with_address = false);
  /// Moves the buffer into that memory and layout. Whatever it did not hold before is zero.
  [[nodiscard]] Result<void> reshape(const Recording& recording, StorageBuffer& buffer, BufferLayout layout,
                                     std::shared_ptr<const gpu::Buffer> memory);
  /// Replaces what the buffer holds with the members of those names in `source`.
  [[nodiscard]] Result<void> refill(const Recording& recording, StorageBuffer& buffer, StorageBuffer source);

 private:
  struct MovePipeline {
    gpu::Owned<VkDescriptorSetLayout> set_layout;
    gpu::Owned<VkPipelineLayout> layout;
    gpu::Owned<VkPipeline> pipeline;
  };

  static Result<MovePipeline> create_move_pipeline(const gpu::Vulkan& vk, const Target& target);
  Result<void> migrate(const Recording& recording, StorageBuffer& from, StorageBuffer& to,
                       std::span<const Move> moves);

  DescriptorArena& descriptors_;
  Target target_;
  /// Built in the background from the first buffer on, to be ready for the first edit.
  Result<MovePipeline> pipeline_;
  std::optional<JobQueue> build_job_;
};

}  // namespace kiln::scene
