// The program's submissions: Kiln puts its own command buffers in, and holds what they use until they have
// run. It uses a queue only within a call that the program makes on that queue.
#pragma once

#include <list>

#include "engine/layer/commands/command_buffer.hpp"

namespace kiln::layer {

/// Any thread may call it.
class Submissions {
 public:
  struct FrameTime {
    std::uint64_t frame = 0;
    GpuTime time;
  };

  explicit Submissions(const CommandContext& context) : context_(context), next_(context.next) {}

  struct Call {
    VkQueue queue = VK_NULL_HANDLE;
    VkFence fence = VK_NULL_HANDLE;
    Orders orders;
    /// The program's.
    std::uint64_t frame = 0;
  };
  /// `Info` is VkSubmitInfo or VkSubmitInfo2.
  template <class Info>
  VkResult submit(VkResult(VKAPI_PTR* next_submit)(VkQueue, std::uint32_t, const Info*, VkFence),
                  std::span<const Info> infos, const Call& call) noexcept;

  /// Starts the runtime's next frame, and returns its number. Those frames are not the program's.
  std::int64_t begin_runtime_frame();
  /// It goes ahead of the program's next submission to that family.
  void start_frame_with(OwnCommands commands, std::uint32_t family);
  [[nodiscard]] bool has_unsubmitted_start() const { return has_starts_; }
  /// That of the last submission which was seen to use a pipeline.
  [[nodiscard]] std::uint32_t busy_family() const { return busy_family_; }

  /// Lets go of what has run. Returns the last of the runtime's frames that has run whole, if it ended now.
  std::int64_t collect();
  [[nodiscard]] bool is_idle();
  /// Those that `collect` has read, in order.
  [[nodiscard]] std::vector<FrameTime> take_times();

 private:
  using Encodings = std::vector<std::shared_ptr<const Encoding>>;
  struct Pending {
    std::int64_t runtime_frame = 0;
    /// The program's, if its times are wanted.
    std::optional<std::uint64_t> timed_frame;
    std::uint32_t family = 0;
    Encodings encodings;
    std::vector<OwnCommands> ahead;
    gpu::Owned<VkFence> fence;
    bool is_submitted = false;
  };

  void note_uses(const Encoding& encoding, VkExtent2D outer_area, std::uint32_t family, std::uint64_t frame);
  /// Submits what must come first. Null if there is nothing to hold.
  Pending* prepare(Encodings encodings, std::uint32_t family, const Call& call);
  [[nodiscard]] Result<void> reset_timestamps(Pending& pending) const;
  void finish(Pending& pending, VkQueue queue);

  const CommandContext& context_;
  const Next& next_;
  std::atomic<std::uint32_t> busy_family_ = 0;
  std::mutex mutex_;
  std::int64_t runtime_frame_ = 0;
  std::list<Pending> starts_;
  std::atomic<bool> has_starts_ = false;
  std::list<Pending> pending_;
  /// Kiln cannot tell when these have run, so they stay.
  std::list<Pending> unfenced_;
  std::vector<FrameTime> times_;
};

}  // namespace kiln::layer
