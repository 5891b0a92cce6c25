#include "engine/layer/submissions.hpp"

#include <algorithm>

namespace kiln::layer {
namespace {

std::span<const VkCommandBuffer> buffers_of(const VkSubmitInfo& info) {
  return {info.pCommandBuffers, info.commandBufferCount};
}
std::span<const VkCommandBufferSubmitInfo> buffers_of(const VkSubmitInfo2& info) {
  return {info.pCommandBufferInfos, info.commandBufferInfoCount};
}
void set_buffers(VkSubmitInfo& info, const VkCommandBuffer* buffers) { info.pCommandBuffers = buffers; }
void set_buffers(VkSubmitInfo2& info, const VkCommandBufferSubmitInfo* buffers) {
  info.pCommandBufferInfos = buffers;
}
VkCommandBuffer& handle_in(VkCommandBuffer& buffer) { return buffer; }
VkCommandBuffer& handle_in(VkCommandBufferSubmitInfo& buffer) { return buffer.commandBuffer; }

/// The program's infos, which are copied only once a command buffer in them is exchanged.
template <class Info>
class Batches {
 public:
  explicit Batches(std::span<const Info> given) : given_(given) {}

  /// Puts the encoding in that place. Returns whether it must be held until it has run.
  bool take(std::size_t batch, std::size_t buffer, const Encoding& chosen) {
    auto given = buffers_of(given_[batch])[buffer];
    const bool is_kilns = chosen.handle != handle_in(given);
    if (is_kilns) exchange(batch, buffer, chosen.handle);
    return is_kilns || chosen.has_substitutes || chosen.has_timestamps;
  }

  [[nodiscard]] const Info* data() const { return changed_.empty() ? given_.data() : changed_.data(); }

 private:
  using Buffer = typename decltype(buffers_of(Info{}))::value_type;

  void exchange(std::size_t batch, std::size_t buffer, VkCommandBuffer other) {
    if (changed_.empty()) {
      buffers_.resize(given_.size());
      changed_.assign(given_.begin(), given_.end());
    }
    if (buffers_[batch].empty()) {
      buffers_[batch].assign(buffers_of(given_[batch]).begin(), buffers_of(given_[batch]).end());
      set_buffers(changed_[batch], buffers_[batch].data());
    }
    handle_in(buffers_[batch][buffer]) = other;
  }

  std::span<const Info> given_;
  std::vector<Info> changed_;
  std::vector<std::vector<Buffer>> buffers_;
};

void for_each_timestamps(const Encoding& encoding, const auto& visit) {
  if (!encoding.has_timestamps) return;
  if (encoding.timestamps) visit(*encoding.timestamps);
  for (const Encoding::Secondary& secondary : encoding.secondaries)
    for_each_timestamps(*secondary.encoding, visit);
}

}  // namespace

template <class Info>
VkResult Submissions::submit(VkResult(VKAPI_PTR* next_submit)(VkQueue, std::uint32_t, const Info*, VkFence),
                             std::span<const Info> infos, const Call& call) noexcept {
  Batches<Info> batches(infos);
  Pending* pending = nullptr;
  const bool is_prepared = guarded([&] {
    Encodings held;
    std::optional<std::uint32_t> family;
    for (std::size_t batch = 0; batch < infos.size(); ++batch) {
      for (std::size_t at = 0; at < buffers_of(infos[batch]).size(); ++at) {
        auto given = buffers_of(infos[batch])[at];
        CommandBuffer* buffer = CommandBuffer::of(handle_in(given));
        if (buffer == nullptr) continue;
        family = buffer->kind().family;
        std::shared_ptr<const Encoding> chosen = buffer->choose(call.orders);
        if (!chosen) continue;
        if (call.orders.notes_uses) note_uses(*chosen, {}, *family, call.frame);
        if (batches.take(batch, at, *chosen)) held.push_back(std::move(chosen));
      }
    }
    if (family && (!held.empty() || has_starts_)) pending = prepare(std::move(held), *family, call);
  });
  const VkResult result =
      next_submit(call.queue, gpu::count(infos), is_prepared ? batches.data() : infos.data(), call.fence);
  if (pending != nullptr) guarded([&] { finish(*pending, call.queue); });
  return result;
}

template VkResult Submissions::submit(PFN_vkQueueSubmit, std::span<const VkSubmitInfo>, const Call&) noexcept;
template VkResult Submissions::submit(PFN_vkQueueSubmit2, std::span<const VkSubmitInfo2>,
                                      const Call&) noexcept;

void Submissions::note_uses(const Encoding& encoding, VkExtent2D outer_area, std::uint32_t family,
                            std::uint64_t frame) {
  for (const auto& [key, use] : encoding.uses) {
    const std::shared_ptr<ProgramPipeline> pipeline = context_.objects.pipeline_with_key(key);
    if (!pipeline) continue;
    pipeline->family = busy_family_ = family;
    pipeline->used_as = use.substitute.replacement.get();
    if (const VkExtent2D area = use.render_area.width != 0 ? use.render_area : outer_area; area.width != 0)
      pipeline->render_area = area;
    if (pipeline->used_in.exchange(frame) != 0) continue;
    for (const ProgramStage& stage : pipeline->stages) {
      if (stage.module != nullptr) context_.objects.modules().note_use(*stage.module);
    }
  }
  for (const auto& [secondary, area] : encoding.secondaries) note_uses(*secondary, area, family, frame);
}

Submissions::Pending* Submissions::prepare(Encodings encodings, std::uint32_t family, const Call& call) {
  std::list<Pending> made(1);
  Pending& pending = made.front();
  pending.family = family;
  pending.encodings = std::move(encodings);
  if (call.orders.times_pipelines) pending.timed_frame = call.frame;
  if (const Result<void> reset = reset_timestamps(pending); !reset)
    context_.terminal.note_once("GPU times may be wrong: " + reset.error().front().message);

  std::unique_lock lock(mutex_);
  pending.runtime_frame = runtime_frame_;
  starts_.remove_if([&](Pending& start) {
    if (start.family != family) return false;
    pending.runtime_frame = std::min(pending.runtime_frame, start.runtime_frame);
    pending.ahead.push_back(std::move(start.ahead.front()));
    return true;
  });
  has_starts_ = !starts_.empty();
  if (pending.encodings.empty() && pending.ahead.empty()) return nullptr;
  pending_.splice(pending_.end(), made);
  lock.unlock();

  for (const OwnCommands& commands : pending.ahead) {
    const VkSubmitInfo info{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands.handle};
    // If the device is lost, the program hears that from its own submission.
    next_.QueueSubmit(call.queue, 1, &info, VK_NULL_HANDLE);
  }
  return &pending;
}

Result<void> Submissions::reset_timestamps(Pending& pending) const {
  if (std::ranges::none_of(pending.encodings, &Encoding::has_timestamps)) return {};
  KILN_TRY(OwnCommands commands, OwnCommands::begin(next_, {pending.family}));
  for (const auto& encoding : pending.encodings)
    for_each_timestamps(*encoding, [&](const Timestamps& timestamps) { timestamps.reset(commands.handle); });
  KILN_CHECK(end_commands(next_, commands.handle));
  pending.ahead.push_back(std::move(commands));
  return {};
}

/// A fence with no work signals once all that came before it on the queue has run.
void Submissions::finish(Pending& pending, VkQueue queue) {
  Result<gpu::Owned<VkFence>> fence = create_fence(next_);
  const bool is_fenced = fence && next_.QueueSubmit(queue, 0, nullptr, **fence) == VK_SUCCESS;
  const std::lock_guard lock(mutex_);
  if (is_fenced) {
    pending.fence = std::move(*fence);
    pending.is_submitted = true;
    return;
  }
  const auto place = std::ranges::find(pending_, &pending, [](Pending& one) { return &one; });
  unfenced_.splice(unfenced_.end(), pending_, place);
}

std::int64_t Submissions::begin_runtime_frame() {
  const std::lock_guard lock(mutex_);
  return ++runtime_frame_;
}

void Submissions::start_frame_with(OwnCommands commands, std::uint32_t family) {
  std::list<Pending> made(1);
  made.front().family = family;
  made.front().ahead.push_back(std::move(commands));
  const std::lock_guard lock(mutex_);
  made.front().runtime_frame = runtime_frame_;
  starts_.splice(starts_.end(), made);
  has_starts_ = true;
}

std::int64_t Submissions::collect() {
  // It is destroyed outside the lock, since that can take a driver milliseconds.
  std::list<Pending> done;
  std::unique_lock lock(mutex_);
  for (auto next = pending_.begin(); next != pending_.end();) {
    const auto pending = next++;
    if (pending->is_submitted && next_.GetFenceStatus(next_.device, *pending->fence) != VK_NOT_READY)
      done.splice(done.end(), pending_, pending);
  }
  std::int64_t completed = runtime_frame_;
  for (const std::list<Pending>* unfinished : {&starts_, &pending_}) {
    for (const Pending& pending : *unfinished) completed = std::min(completed, pending.runtime_frame - 1);
  }
  lock.unlock();

  for (const Pending& pending : done) {
    if (!pending.timed_frame) continue;
    std::vector<GpuTime> times;
    for (const auto& encoding : pending.encodings)
      for_each_timestamps(*encoding, [&](const Timestamps& timestamps) { timestamps.read(times); });
    const std::lock_guard again(mutex_);
    for (const GpuTime& time : times) times_.push_back({*pending.timed_frame, time});
  }
  return completed;
}

bool Submissions::is_idle() {
  const std::lock_guard lock(mutex_);
  return pending_.empty();
}

std::vector<Submissions::FrameTime> Submissions::take_times() {
  const std::lock_guard lock(mutex_);
  return std::exchange(times_, {});
}

}  // namespace kiln::layer
