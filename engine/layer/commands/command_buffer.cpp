#include "engine/layer/commands/command_buffer.hpp"

#include "engine/layer/base/handle_table.hpp"

namespace kiln::layer {
namespace {

HandleTable<CommandBuffer, 14> command_buffers;

std::uint64_t number_of(const Orders& orders) {
  return orders.substitutions ? orders.substitutions->number : 0;
}

RouteClaim::Reach reach_for(const Encoder& encoder, bool is_kept) {
  return is_kept || encoder.needs_every_command() ? RouteClaim::Reach::everything : RouteClaim::Reach::binds;
}

std::string stale_buffer_note(std::string_view cause) {
  return "a command buffer that the program recorded earlier cannot show edits until it is recorded again, "
         "as "
         "resizing the window usually brings about: " +
         std::string(cause);
}

}  // namespace

CommandBuffer::CommandBuffer(const CommandContext& context, VkCommandBuffer handle, CommandBufferKind kind,
                             ReuseHistory history)
    : context_(context), handle_(handle), kind_(kind), history_(history) {
  command_buffers.insert(handle, this);
}

CommandBuffer::~CommandBuffer() { command_buffers.erase(handle_); }

CommandBuffer* CommandBuffer::of(VkCommandBuffer handle) { return command_buffers.find(handle); }

void CommandBuffer::begin(const VkCommandBufferBeginInfo& info, const Orders& orders, bool may_keep) {
  reset();
  is_for_one_use_ = (info.flags & VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT) != 0;
  if (!is_for_one_use_ && kind_.level == VK_COMMAND_BUFFER_LEVEL_SECONDARY) begun_at_ = Clock::now();
  const bool keeps = may_keep && !is_for_one_use_ && history_.is_worth_keeping();
  orders_ = orders;
  if (!keeps && !orders.notes_uses) return;

  // A buffer that is kept is timed as it is replayed. One that runs twice at once would write its queries
  // twice.
  const bool is_simultaneous = (info.flags & VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT) != 0;
  orders_.times_pipelines &= !keeps && !is_simultaneous;
  Encoder encoder(context_, handle_, kind_, orders_);
  if (keeps) recording_ = std::make_shared<Recording>(context_.objects, kind_, info);
  claim_.emplace(reach_for(encoder, keeps));
  encoder_.emplace(std::move(encoder));
}

void CommandBuffer::record(Command command, const Argument* arguments) noexcept {
  if (orders_.late_edits != context_.board.late_edits()) guarded([&] { catch_up(); });
  const bool is_execute = command == Command::vkCmdExecuteCommands;
  if (!encoder_ && !is_execute) return context_.commands.call(command, handle_, arguments);
  const bool is_done = guarded([&] {
    if (is_execute) return execute(arguments);
    if (recording_) recording_->add(command, arguments);
    encoder_->encode(command, arguments);
  });
  if (is_done) return;
  if (recording_) recording_->spoil("Kiln failed while it was recorded");
  context_.commands.call(command, handle_, arguments);
}

void CommandBuffer::catch_up() {
  const Orders now = context_.board.orders();
  orders_.substitutions = now.substitutions;
  orders_.late_edits = now.late_edits;
  if (!encoder_) start_late_encoder();
  encoder_->take_substitutions(now.substitutions);
  claim_.emplace(reach_for(*encoder_, recording_ != nullptr));
}

void CommandBuffer::start_late_encoder() {
  encoder_.emplace(context_, handle_, kind_, orders_).note_missed_binds();
}

void CommandBuffer::execute(const Argument* arguments) {
  const auto* given = from_argument<const VkCommandBuffer*>(arguments[1]);
  std::vector handles(given, given + arguments[0]);
  std::vector<std::shared_ptr<const Recording>> recordings;
  for (VkCommandBuffer& handle : handles) {
    CommandBuffer* secondary = of(handle);
    if (recording_) recordings.push_back(secondary != nullptr ? secondary->recording_ : nullptr);
    std::shared_ptr<const Encoding> chosen = secondary != nullptr ? secondary->choose(orders_) : nullptr;
    if (!chosen) continue;
    const bool needs_holding = chosen->handle != handle || chosen->has_substitutes || chosen->has_timestamps;
    if (!encoder_ && needs_holding) start_late_encoder();
    handle = chosen->handle;
    if (encoder_) encoder_->add_secondary(std::move(chosen));
  }
  if (recording_) recording_->add_secondaries(std::move(recordings));
  if (encoder_) encoder_->stop_timing();
  const std::array changed{arguments[0], to_argument(handles.data())};
  context_.commands.call(Command::vkCmdExecuteCommands, handle_, changed.data());
}

void CommandBuffer::end() noexcept {
  if (!encoder_) return;
  own_ = encoder_->finish();
  encoder_.reset();
  claim_.reset();
  orders_ = {};
}

void CommandBuffer::reset() noexcept {
  // A secondary is used again whenever its primary is, which shows only in how long it lasts.
  const bool has_lasted = begun_at_ && Clock::now() - *begun_at_ > std::chrono::seconds(1);
  const bool only_transfers = own_ && own_->uses.empty() && own_->secondaries.empty();
  if (uses_ > 1 || has_lasted) {
    history_.note_reuse(uses_ > 1 && !recording_);
  } else if (recording_ && !only_transfers) {
    history_.note_waste(recording_->size());
  }
  uses_ = 0;
  begun_at_.reset();
  encoder_.reset();
  claim_.reset();
  orders_ = {};
  recording_ = nullptr;
  own_ = chosen_ = nullptr;
}

std::shared_ptr<const Encoding> CommandBuffer::choose(const Orders& orders) {
  const std::lock_guard lock(mutex_);
  ++uses_;
  if (is_for_one_use_) return std::move(own_);
  if (recording_) return choose_replayed(orders);
  const Substitutions* substitutions = orders.substitutions.get();
  if (uses_ > 1 && (own_ ? !own_->agrees_with(substitutions) : substitutions != nullptr))
    context_.terminal.note_once(stale_buffer_note("Kiln did not keep its commands"));
  return own_;
}

std::shared_ptr<const Encoding> CommandBuffer::choose_replayed(const Orders& orders) {
  if (orders.times_pipelines && (!own_ || !own_->uses.empty() || !own_->secondaries.empty())) {
    if (auto timed = recording_->replay(context_, orders)) return *timed;
  }
  if (chosen_ && chosen_for_ == number_of(orders)) return chosen_;

  const Substitutions* substitutions = orders.substitutions.get();
  if (own_ && own_->agrees_with(substitutions)) {
    chosen_ = own_;
  } else if (!chosen_ || !chosen_->agrees_with(substitutions)) {
    if (auto replayed = recording_->replay(context_, {orders.substitutions})) {
      chosen_ = std::move(*replayed);
      if (own_ && own_->has_substitutes) own_ = nullptr;
    } else {
      context_.terminal.note_once(stale_buffer_note(replayed.error().front().message));
      if (!chosen_) chosen_ = own_;
    }
  }
  chosen_for_ = number_of(orders);
  return chosen_;
}

}  // namespace kiln::layer
