#include "engine/debug/probe_runner.hpp"

namespace kiln::debug {

using runtime::Slot;

void ProbeRunner::set(const std::optional<Watch>& watch) {
  if (watch == watch_) return;
  // While a probe is dragged, the last answer stays until the next arrives.
  if (!watch || !watch_ || watch->pipeline != watch_->pipeline || watch->kind != watch_->kind) report_ = {};
  report_.ready = !report_.errors.empty();
  watch_ = watch;
  focus_.tag = 0;
}

void ProbeRunner::describe(Pipeline pipeline, const std::optional<DrawDesc>& desc) {
  if (desc) {
    draws_[pipeline] = *desc;
  } else {
    draws_.erase(pipeline);
  }
}

const ProbePipeline* ProbeRunner::drawing_for(Pipeline pipeline) const {
  if (!copy_ || copy_->pipeline != pipeline || !copy_->done || !copy_->probe) return nullptr;
  const Slot* slot = swapper_.slots().find(pipeline);
  return slot != nullptr && slot->stand_in == copy_->probe->pipeline ? &*copy_->probe : nullptr;
}

std::optional<FragmentIdRequest> ProbeRunner::fragment_ids(Pipeline pipeline) const {
  const ProbePipeline* probe = drawing_for(pipeline);
  if (probe == nullptr || !probe->draw.id_location) return std::nullopt;
  const runtime::InstrumentMemory::Range& trace = *device().instruments->trace();
  FragmentIdRequest request{.location = *probe->draw.id_location, .buffer = kept_ids_range(copy_->desc.kind)};
  request.buffer.buffer = trace.buffer();
  request.buffer.offset += trace.offset();
  if (copy_->desc.kind != Watch::Kind::nans) request.pixel = {traced_place_[0], traced_place_[1]};
  return request;
}

void ProbeRunner::begin_frame(const gpu::Frame& frame) {
  skips_this_ = std::exchange(skips_next_, false);
  if (std::exchange(has_written_, false) && frame.cmd != VK_NULL_HANDLE)
    runtime::full_barrier(device().vk, frame.cmd);
  if (capture_) continue_capture(frame);

  Slot* slot = watch_ ? swapper_.slots().find(watch_->pipeline) : nullptr;
  follow_watch(slot);
  if (slot == nullptr || !copy_ || !copy_->done) return;

  const Result<void> prepared = prepare(frame);
  if (!prepared) report_ = {.ready = true, .errors = prepared.error()};
  has_written_ = prepared && !skips_this_;
  const std::shared_ptr<runtime::LazyPipeline> stand_in = has_written_ ? copy_->probe->pipeline : nullptr;
  if (slot->stand_in != stand_in) swapper_.set_stand_in(*slot, stand_in);
  if (has_written_ && !capture_) start_capture(frame);
}

/// The NaN finder runs hidden fragments too. With an attachment for ids, so does any copy for the probe.
bool ProbeRunner::must_run_hidden() const {
  const auto draw = draws_.find(watch_->pipeline);
  return watch_->place[2] >= instrument::tag_bit && (draw == draws_.end() || !draw->second.id_location);
}

bool ProbeRunner::is_for_watch(const Copy& copy) const {
  return watch_ && copy.pipeline == watch_->pipeline && copy.desc.kind == watch_->kind &&
         copy.desc.painted == watch_->painted && copy.desc.runs_hidden == must_run_hidden();
}

/// Keeps `copy_` one of the watched pipeline's current version.
void ProbeRunner::follow_watch(const Slot* slot) {
  const bool is_current = copy_ && slot != nullptr && is_for_watch(*copy_) &&
                          copy_->version->inputs == slot->version->inputs &&
                          !slot->version->is_ahead_of_compile;
  if (is_current && !copy_->is_broken_off) return;
  if (copy_) {
    if (Slot* before = swapper_.slots().find(copy_->pipeline); before != nullptr && before->stand_in)
      swapper_.set_stand_in(*before, nullptr);
    swapper_.retire(std::exchange(copy_, nullptr));
  }
  if (slot == nullptr || !slot->version) return;

  report_.ready = false;
  if (slot->version->is_ahead_of_compile) return;
  copy_ = std::make_shared<Copy>();
  copy_->pipeline = watch_->pipeline;
  copy_->version = slot->version;
  copy_->revision = slot->status.revision;
  copy_->desc = {.kind = watch_->kind, .painted = watch_->painted, .runs_hidden = must_run_hidden()};
  if (const auto draw = draws_.find(watch_->pipeline); draw != draws_.end()) copy_->desc.draw = draw->second;
  copy_->desc.large_batches = !is_current && swapper_.environment().device &&
                              device().vk.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
  swapper_.loader().run_in_background([&environment = swapper_.environment(), wanted = std::weak_ptr(copy_)] {
    const std::shared_ptr<Copy> copy = wanted.lock();
    if (!copy) return;
    copy->probe = build_probe_pipeline(environment, *copy->version, copy->desc);
    copy->done = true;
    if (environment.desc.wake) environment.desc.wake();
  });
}

Result<void> ProbeRunner::prepare(const gpu::Frame& frame) {
  if (!copy_->probe) return tl::unexpected(copy_->probe.error());
  if (frame.cmd == VK_NULL_HANDLE)
    return fail(codes::probe_off, "probing is off: the host gives begin_frame no command buffer");
  if (!readback_.bytes.empty()) return {};
  KILN_TRY(readback_, gpu::create_buffer(device().vk, device().instruments->trace()->words().size_bytes(),
                                         VK_BUFFER_USAGE_TRANSFER_DST_BIT, gpu::Memory::readback));
  return {};
}

void ProbeRunner::start_capture(const gpu::Frame& frame) {
  const gpu::Vulkan& vk = device().vk;
  const runtime::InstrumentMemory::Range& trace = *device().instruments->trace();
  const std::array start = trace_start(*watch_, focus_);
  traced_place_ = watch_->place;
  runtime::full_barrier(vk, frame.cmd);
  vk.CmdUpdateBuffer(frame.cmd, trace.buffer(), trace.offset(), sizeof start, start.data());
  vk.CmdFillBuffer(frame.cmd, trace.buffer(), trace.offset() + sizeof start,
                   trace_bytes(watch_->kind) - sizeof start, 0);
  runtime::full_barrier(vk, frame.cmd);
  capture_ = Capture{copy_, *watch_};
}

void ProbeRunner::continue_capture(const gpu::Frame& frame) {
  if (capture_->copied_in) {
    if (*capture_->copied_in <= frame.completed) finish_capture(*std::exchange(capture_, std::nullopt));
    return;
  }
  // A frame that did not draw with the copy says nothing, least of all that there was no NaN.
  const Slot* slot = swapper_.slots().find(capture_->watch.pipeline);
  if (frame.cmd == VK_NULL_HANDLE || slot == nullptr || !swapper_.drew_last_frame(*slot))
    return capture_.reset();

  const runtime::InstrumentMemory::Range& trace = *device().instruments->trace();
  const VkBufferCopy whole{.srcOffset = trace.offset(), .size = trace_bytes(capture_->watch.kind)};
  device().vk.CmdCopyBuffer(frame.cmd, trace.buffer(), *readback_.handle, 1, &whole);
  runtime::full_barrier(device().vk, frame.cmd);
  capture_->copied_in = frame.number;
}

void ProbeRunner::finish_capture(const Capture& capture) {
  if (capture.copy != copy_ || !is_for_watch(*copy_)) return;
  const std::span words(reinterpret_cast<const std::uint32_t*>(readback_.bytes.data()),
                        instrument::trace_words);
  const bool is_current = capture.watch == *watch_;
  CaptureReading reading = read_capture(*copy_->probe, capture.watch, words, focus_);
  if (!is_current) focus_.tag = 0;
  copy_->is_broken_off = reading.is_broken_off && copy_->desc.large_batches;
  if (copy_->is_broken_off || !reading.report) return;
  report_ = std::move(*reading.report);
  report_.ready = is_current;
  report_.revision = copy_->revision;
}

}  // namespace kiln::debug
