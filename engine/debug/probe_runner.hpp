// Draws a watched pipeline with an instrumented copy, and brings back what that wrote.
#pragma once

#include "engine/debug/probe_pipeline.hpp"
#include "engine/runtime/swapper.hpp"

namespace kiln::debug {

/// A capture takes three steps: one frame starts the trace and draws, the next copies it aside, and it is
/// read once that has completed. The copy draws in the frames between too, so that the picture does not
/// flicker.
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

  void begin_frame(const gpu::Frame& frame) override;

 private:
  /// A worker fills in `probe`, and then sets `done`.
  struct Copy {
    Pipeline pipeline;
    std::shared_ptr<const runtime::PipelineVersion> version;
    Watch::Kind kind{};
    bool large_batches = false;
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
  [[nodiscard]] bool is_for_watch(const Copy& copy) const;
  [[nodiscard]] Result<void> prepare(const gpu::Frame& frame);
  void start_capture(const gpu::Frame& frame);
  void continue_capture(const gpu::Frame& frame);
  void read_capture(const Capture& capture);
  [[nodiscard]] const runtime::DeviceObjects& device() const { return **swapper_.environment().device; }

  runtime::Swapper& swapper_;
  std::optional<Watch> watch_;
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
