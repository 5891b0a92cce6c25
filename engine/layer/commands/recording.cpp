#include "engine/layer/commands/recording.hpp"

#include <algorithm>

namespace kiln::layer {

Recording::Recording(ProgramObjects& objects, CommandBufferKind kind, const VkCommandBufferBeginInfo& info)
    : objects_(objects), kind_(kind), rules_{.on_handle = std::bind_front(&Recording::hold, this)} {
  // What Vulkan ignores may be garbage.
  VkCommandBufferBeginInfo read = info;
  VkCommandBufferInheritanceInfo inheritance{};
  read.pInheritanceInfo = nullptr;
  if (kind.level == VK_COMMAND_BUFFER_LEVEL_SECONDARY) {
    inheritance = *info.pInheritanceInfo;
    read.pInheritanceInfo = &inheritance;
  }
  const Result<VkCommandBufferBeginInfo*> copied = copies_.copy(read, rules_);
  begin_info_ = copied.value_or(nullptr);
  if (!copied) spoil((copy_failure_ = copied.error().front().message).c_str());
}

void Recording::add(Command command, const Argument* arguments) {
  if (failure_ != nullptr) return;
  const Result<void*> copied = copies_.copy(structure_at(info_of(command).structure), arguments, rules_);
  if (!copied) return spoil((copy_failure_ = copied.error().front().message).c_str());
  commands_.push_back({command, static_cast<const Argument*>(*copied)});
}

void Recording::add_secondaries(std::vector<std::shared_ptr<const Recording>> secondaries) {
  if (std::ranges::count(secondaries, nullptr) != 0) spoil("Kiln has not kept one of its secondaries");
  if (failure_ != nullptr) return;
  const Argument place = secondaries_.size();
  secondaries_.push_back(std::move(secondaries));
  commands_.push_back({Command::vkCmdExecuteCommands,
                       static_cast<const Argument*>(copies_.copy_bytes(&place, sizeof place))});
}

void Recording::spoil(const char* cause) noexcept {
  if (failure_ == nullptr) failure_ = cause;
}

void Recording::hold(Field::Kind kind, std::uint64_t handle) {
  const auto [held, is_new] = held_.try_emplace({kind, handle});
  if (!is_new) return;
  if (kind == Field::Kind::pipeline_layout) held->second = objects_.layouts.find(handle);
  if (kind == Field::Kind::render_pass) held->second = objects_.render_passes.find(handle);
}

Result<std::shared_ptr<const Encoding>> Recording::replay(const CommandContext& context,
                                                          const Orders& orders) const {
  if (failure_ != nullptr) return fail(codes::attach_not_followed, failure_);
  KILN_TRY(OwnCommands own, OwnCommands::begin(context.next, kind_, begin_info_));
  Encoder encoder(context, own.handle, kind_, orders);
  for (const auto& [command, arguments] : commands_) {
    if (command == Command::vkCmdExecuteCommands) {
      KILN_CHECK(replay_secondaries(context, encoder, own.handle, arguments[0]));
    } else {
      encoder.encode(command, arguments);
    }
  }
  std::shared_ptr<Encoding> encoding = encoder.finish();
  KILN_CHECK(end_commands(context.next, own.handle));
  encoding->own = std::move(own);
  return encoding;
}

Result<void> Recording::replay_secondaries(const CommandContext& context, Encoder& encoder,
                                           VkCommandBuffer cmd, std::size_t place) const {
  std::vector<VkCommandBuffer> handles;
  for (const std::shared_ptr<const Recording>& secondary : secondaries_[place]) {
    KILN_TRY(std::shared_ptr<const Encoding> replayed, secondary->replay(context, encoder.orders()));
    handles.push_back(replayed->handle);
    encoder.add_secondary(std::move(replayed));
  }
  const std::array arguments{Argument{handles.size()}, to_argument(handles.data())};
  encoder.stop_timing();
  context.commands.call(Command::vkCmdExecuteCommands, cmd, arguments.data());
  return {};
}

}  // namespace kiln::layer
