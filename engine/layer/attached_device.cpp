#include "engine/layer/attached_device.hpp"

#include <algorithm>

namespace kiln::layer {

using namespace std::chrono_literals;

AttachedDevice::AttachedDevice(const Settings& settings, Next its_next, const DeviceCommands& commands,
                               Target target, std::string program_name)
    : session_(Session::get(settings)),
      next(std::move(its_next)),
      objects(next, session_->modules(), session_->terminal),
      pictures(next),
      reloads_(next, std::move(target), objects, *session_,
               [this] {
                 runtime_has_news_ = true;
                 session_->wake();
               }),
      context_{next, commands, objects, session_->terminal, board_},
      pools(context_),
      submissions(context_),
      program_name_(std::move(program_name)),
      inspection_({objects, reloads_, census, pictures}),
      editors_({.wake = [this] { session_->wake(); },
                .log = [this](const Diagnostic& warning) { session_->terminal.print(warning); },
                .more_files = &session_->modules().files()}) {
  session_->add(*this);
}

AttachedDevice::~AttachedDevice() {
  session_->remove(*this);
  // The program has waited for its own work, but knows nothing of Kiln's.
  next.DeviceWaitIdle(next.device);
}

Orders AttachedDevice::orders() noexcept {
  Orders orders = board_.orders();
  if (census.is_open()) {
    orders.notes_uses = true;
    orders.times_pipelines = census.is_timed();
  }
  return orders;
}

void AttachedDevice::await_edits(std::vector<std::shared_ptr<ProgramPipeline>> pipelines) {
  const auto expects_edit = [](const ProgramStage& stage) { return stage.module->expects_edit.load(); };
  std::erase_if(pipelines, [&](const auto& pipeline) {
    return !pipeline->refusal.empty() || std::ranges::none_of(pipeline->stages, expects_edit);
  });
  if (pipelines.empty()) return;
  for (const auto& pipeline : pipelines) {
    for (const ProgramStage& stage : pipeline->stages) session_->modules().note_use(*stage.module);
  }
  std::unique_lock lock(awaited_mutex_);
  if (has_failed_) return;
  awaited_.insert(pipelines.begin(), pipelines.end());
  session_->wake();
  const auto is_awaited = [&](const auto& pipeline) { return awaited_.contains(pipeline); };
  settled_.wait_for(lock, 10s, [&] { return std::ranges::none_of(pipelines, is_awaited); });
  for (const auto& pipeline : pipelines) awaited_.erase(pipeline);
  board_.note_late_edit();
}

/// The probe reads what one frame wrote, so its frames must be the program's.
void AttachedDevice::end_frame() noexcept {
  if (!is_probing_.load(std::memory_order_relaxed) || submissions.has_unsubmitted_start()) return;
  guarded([&] {
    const std::lock_guard lock(runtime_mutex_);
    if (is_probing_) begin_runtime_frame();
  });
}

Clock::time_point AttachedDevice::update() {
  Clock::time_point due = Clock::time_point::max();
  if (!has_failed_) {
    if (guarded([&] { due = follow_program(); })) return due;
    stop_following();
  }
  // Each submission that has an edit still leaves a fence.
  guarded([&] {
    submissions.collect();
    (void)submissions.take_times();
  });
  return Clock::now() + 500ms;
}

void AttachedDevice::stop_following() {
  // What has been published stays, and so does all that it needs.
  is_probing_ = false;
  const std::lock_guard lock(awaited_mutex_);
  has_failed_ = true;
  awaited_.clear();
  settled_.notify_all();
}

Clock::time_point AttachedDevice::follow_program() {
  const std::lock_guard lock(runtime_mutex_);
  Clock::time_point due = editors_.update(reloads_.runtime_if_made());
  reloads_.set_previewed(editors_.wanted());
  reloads_.follow_edits();
  // While it probes, the program begins the frames, unless it has stopped drawing.
  if (!is_probing_ || (runtime_has_news_ && Clock::now() > runtime_frame_start_ + 500ms)) {
    begin_runtime_frame();
  } else {
    submissions.collect();
  }
  release_settled();

  inspection_.add_times(submissions.take_times());
  if (has_window()) {
    if (!inspector_) {
      inspector_.emplace(inspection_,
                         InspectorDesc{session_->settings.channel, program_name_, next.properties.deviceName,
                                       [this] { session_->wake(); }, "attach.ini"});
    }
    due = std::min(due, inspector_->update());
  }
  is_probing_ = reloads_.watched() != nullptr;

  const Clock::time_point now = Clock::now();
  const bool wants_uses =
      inspection_.wants_uses() || reloads_.awaits_uses() || session_->modules().is_searching();
  if (census.is_open()) {
    // A program that draws on demand may leave it open for good.
    if (!census.is_timed() && inspection_.take_turn_at_timing()) census.open(true);
    next_census_ = now + 500ms;
  } else if (wants_uses && now >= next_census_) {
    census.open(inspection_.take_turn_at_timing());
    next_census_ = now + 500ms;
  }
  const bool is_busy = !reloads_.is_idle() || !submissions.is_idle();
  return std::min(due, now + (is_busy ? 25ms : 500ms));
}

void AttachedDevice::begin_runtime_frame() {
  runtime_has_news_ = false;
  runtime_frame_start_ = Clock::now();
  const std::int64_t completed = submissions.collect();
  // Without a command buffer, the runtime writes numbers from the host, which serves every queue at once.
  std::optional<OwnCommands> start;
  std::uint32_t family = 0;
  if (const ProgramPipeline* watched = reloads_.watched()) {
    // A pipeline that has stopped running may have had its family to itself, and no frame would end again.
    family = watched->used_in >= census.recent_start() ? watched->family.load() : submissions.busy_family();
    if (Result<OwnCommands> begun = OwnCommands::begin(next, {family})) start = std::move(*begun);
  }
  reloads_.begin_frame(start ? start->handle : VK_NULL_HANDLE, submissions.begin_runtime_frame(), completed);
  if (start && end_commands(next, start->handle)) submissions.start_frame_with(std::move(*start), family);
  publish();
}

void AttachedDevice::publish() {
  board_.publish(reloads_.substitutions());
  for (std::string& line : reloads_.take_news())
    session_->terminal.print({Severity::note, codes::attach_reloaded, std::move(line)});
}

void AttachedDevice::release_settled() {
  const std::lock_guard lock(awaited_mutex_);
  if (std::erase_if(awaited_, [&](const auto& pipeline) { return reloads_.settle(pipeline); }) != 0)
    settled_.notify_all();
}

}  // namespace kiln::layer
