// Draws a watched pipeline with an instrumented copy, and brings back what that wrote.
#pragma once

#include <atomic>

#include <kiln/debug.hpp>

#include "engine/runtime/swapper.hpp"
#include "shadergen/passes/instrument/tracing.hpp"

namespace kiln::debug {

/// One frame at a time writes a trace that will be read. Those that overlap its capture write to a second
/// place, which nobody reads, so that the picture does not flicker between the two pipelines.
class ProbeRunner final : public runtime::StandIn {
 public:
  explicit ProbeRunner(runtime::Swapper& swapper) : swapper_(swapper) {}

  void set(const std::optional<Watch>& watch);
  void skip_frame() { skips_next_ = true; }
  [[nodiscard]] const std::optional<Watch>& watch() const { return watch_; }
  [[nodiscard]] const WatchReport& report() const { return report_; }
  [[nodiscard]] bool stands_in_for(Pipeline pipeline) const {
    return !suspended_ && watch_ && watch_->pipeline == pipeline;
  }

  void begin_frame(const gpu::Frame& frame) override;
  bool bind(VkCommandBuffer cmd, Pipeline pipeline,
            const std::shared_ptr<const runtime::PipelineVersion>& build) override;

 private:
  /// A worker fills it in, and then sets `done`.
  struct Copy {
    std::shared_ptr<const runtime::PipelineVersion> of;
    Watch::Kind kind{};
    std::vector<instrument::Site> sites;
    Result<std::unique_ptr<runtime::LazyPipeline>> program;
    std::atomic<bool> done = false;
  };
  struct Capture {
    std::shared_ptr<const Copy> copy;
    Watch watch;
    std::int64_t frame = 0;
    /// The later frame that holds the barrier for the host.
    std::optional<std::int64_t> visible_after;
  };

  static Result<std::unique_ptr<runtime::LazyPipeline>> instrumented(const runtime::Environment& environment,
                                                                     Copy& copy);
  void start_copy(const std::shared_ptr<const runtime::PipelineVersion>& build);
  Result<void> create_trace();
  void collect();
  [[nodiscard]] std::span<std::uint32_t> trace_words() const;

  runtime::Swapper& swapper_;
  const runtime::Environment& environment_ = swapper_.environment();
  JobQueue& jobs_ = swapper_.loader().jobs();
  std::optional<Watch> watch_;
  WatchReport report_;
  std::shared_ptr<Copy> copy_;
  std::optional<Capture> capture_;
  bool skips_next_ = false;
  bool suspended_ = false;
  /// Whether a frame has bound the copy since the last barrier.
  bool written_ = false;
  std::int64_t frame_ = 0;

  gpu::Buffer trace_;
  gpu::Owned<VkDescriptorPool> pool_;
  VkDescriptorSet set_ = VK_NULL_HANDLE;
  gpu::Retirement retirement_;
};

}  // namespace kiln::debug
