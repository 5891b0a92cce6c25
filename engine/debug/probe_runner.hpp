// Draws a watched pipeline with an instrumented copy, and brings back what that wrote.
#pragma once

#include "engine/debug/probe_capture.hpp"
#include "engine/runtime/swapper.hpp"

namespace kiln::debug {

/// A capture takes three steps: one frame starts the trace and draws, the next copies it aside, and it is
/// read once that has completed. The copy draws in the frames between too, so that the picture does not
/// flicker. If the invocation that is wanted turns out to have had no log, the next capture gives it one.
class ProbeRunner final : public runtime::FrameHook {
 public:
  explicit ProbeRunner(runtime::Swapper& swapper) : swapper_(swapper) {}

  void set(const std::optional<Watch>& watch);
  void skip_frame() { skips_next_ = true; }
  [[nodiscard]] const std::optional<Watch>& watch() const { return watch_; }
  [[nodiscard]] const WatchReport& report() const { return report_; }
  [[nodiscard]] bool stands_in_for(Pipeline pipeline) const {
    return !skips_this_ && watch_ && watch_->pipeline == pipeline;
  }

  void describe(Pipeline pipeline, const std::optional<DrawDesc>& desc);
  /// The copy that draws in the pipeline's place in this frame, or null.
  [[nodiscard]] const ProbePipeline* drawing_for(Pipeline pipeline) const;
  [[nodiscard]] std::optional<FragmentIdRequest> fragment_ids(Pipeline pipeline) const;

  void begin_frame(const gpu::Frame& frame) override;

 private:
  /// A worker fills in `probe`, and then sets `done`.
  struct Copy {
    Pipeline pipeline;
    std::shared_ptr<const runtime::PipelineVersion> version;
    std::uint64_t revision = 0;
    ProbePipelineDesc desc;
    /// The driver broke off its large batches, so a copy without them must take its place.
    bool is_broken_off = false;
    Result<ProbePipeline> probe;
    std::atomic<bool> done = false;
  };
  struct Capture {
    std::shared_ptr<const Copy> copy;
    Watch watch;
    /// The frame that copies the trace aside.
    std::optional<std::int64_t> copied_in;
  };

  void follow_watch(const runtime::Slot* slot);
  [[nodiscard]] bool must_run_hidden() const;
  [[nodiscard]] bool is_for_watch(const Copy& copy) const;
  [[nodiscard]] Result<void> prepare(const gpu::Frame& frame);
  void start_capture(const gpu::Frame& frame);
  void continue_capture(const gpu::Frame& frame);
  void finish_capture(const Capture& capture);
  [[nodiscard]] const runtime::DeviceObjects& device() const { return **swapper_.environment().device; }

  runtime::Swapper& swapper_;
  std::map<Pipeline, DrawDesc> draws_;
  std::optional<Watch> watch_;
  Focus focus_;
  /// The place that the trace names, and so the copy probes.
  std::array<std::uint32_t, 3> traced_place_{};
  WatchReport report_;
  std::shared_ptr<Copy> copy_;
  std::optional<Capture> capture_;
  bool skips_next_ = false;
  bool skips_this_ = false;
  /// The copy drew in the last frame, or may have.
  bool has_written_ = false;
  gpu::Buffer readback_;
};

}  // namespace kiln::debug
