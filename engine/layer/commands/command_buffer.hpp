// One of the program's command buffers.
#pragma once

#include "engine/layer/commands/recording.hpp"
#include "engine/layer/commands/reuse_history.hpp"

namespace kiln::layer {

/// Vulkan has the program call it from one thread at a time, but for `choose`.
class CommandBuffer {
 public:
  CommandBuffer(const CommandContext& context, VkCommandBuffer handle, CommandBufferKind kind,
                ReuseHistory history);
  ~CommandBuffer();
  CommandBuffer(const CommandBuffer&) = delete;
  CommandBuffer& operator=(const CommandBuffer&) = delete;

  /// Takes no lock. Null if Kiln does not know it.
  [[nodiscard]] static CommandBuffer* of(VkCommandBuffer handle);

  /// `may_keep` is false on a device with commands that Kiln cannot see.
  void begin(const VkCommandBufferBeginInfo& info, const Orders& orders, bool may_keep);
  /// Passes the command on, whatever else happens.
  void record(Command command, const Argument* arguments) noexcept;
  void end() noexcept;
  void reset() noexcept;

  /// What to submit or execute in its place, and to hold until that has run. Its handle may be the program's
  /// own. Null if Kiln has not seen into it.
  [[nodiscard]] std::shared_ptr<const Encoding> choose(const Orders& orders);

  [[nodiscard]] const CommandBufferKind& kind() const { return kind_; }
  [[nodiscard]] const ReuseHistory& history() const { return history_; }

 private:
  void catch_up();
  void start_late_encoder();
  void execute(const Argument* arguments);
  [[nodiscard]] std::shared_ptr<const Encoding> choose_replayed(const Orders& orders);

  const CommandContext& context_;
  VkCommandBuffer handle_;
  CommandBufferKind kind_;
  ReuseHistory history_;

  // From `begin` until `end`.
  std::optional<Encoder> encoder_;
  std::optional<RouteClaim> claim_;
  Orders orders_;

  // From `begin` until `reset`.
  bool is_for_one_use_ = false;
  /// Of a secondary that may be used again.
  std::optional<Clock::time_point> begun_at_;
  std::shared_ptr<Recording> recording_;
  std::mutex mutex_;
  std::size_t uses_ = 0;
  /// Of the program's own buffer. It is dropped once it is out of date, if it holds replacements.
  std::shared_ptr<const Encoding> own_;
  /// What agreed with the substitutions of that number, or with none for 0.
  std::shared_ptr<const Encoding> chosen_;
  std::uint64_t chosen_for_ = 0;
};

}  // namespace kiln::layer
