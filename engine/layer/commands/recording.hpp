// The commands of a buffer that the program may submit again and again, so that Kiln can record them anew.
#pragma once

#include "engine/layer/commands/encoder.hpp"

namespace kiln::layer {

class Recording {
 public:
  Recording(ProgramObjects& objects, CommandBufferKind kind, const VkCommandBufferBeginInfo& info);
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;

  /// Any command but vkCmdExecuteCommands.
  void add(Command command, const Argument* arguments);
  /// A secondary whose commands were not kept is null.
  void add_secondaries(std::vector<std::shared_ptr<const Recording>> secondaries);
  /// It can no longer be replayed.
  void spoil(const char* cause) noexcept;

  [[nodiscard]] std::size_t size() const { return commands_.size(); }

  /// Into a new command buffer. It gets new secondaries too, since executing the program's would invalidate
  /// the program's primary. Any number of threads may call it.
  [[nodiscard]] Result<std::shared_ptr<const Encoding>> replay(const CommandContext& context,
                                                               const Orders& orders) const;

 private:
  struct Entry {
    Command command;
    /// For vkCmdExecuteCommands, a place in `secondaries_`.
    const Argument* arguments;
  };

  void hold(Field::Kind kind, std::uint64_t handle);
  [[nodiscard]] Result<void> replay_secondaries(const CommandContext& context, Encoder& encoder,
                                                VkCommandBuffer cmd, std::size_t place) const;

  ProgramObjects& objects_;
  CommandBufferKind kind_;
  DeepCopies copies_;
  CopyRules rules_;
  const VkCommandBufferBeginInfo* begin_info_ = nullptr;
  std::vector<Entry> commands_;
  std::vector<std::vector<std::shared_ptr<const Recording>>> secondaries_;
  /// Layouts and render passes, by their handles.
  std::map<std::pair<Field::Kind, std::uint64_t>, std::shared_ptr<const Outliving>> held_;
  /// Why it cannot be replayed. Null if it can.
  const char* failure_ = nullptr;
  std::string copy_failure_;
};

}  // namespace kiln::layer
