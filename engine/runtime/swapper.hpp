// The render thread's side of the runtime: swapping builds in, binding them and retiring them.
#pragma once

#include <set>
#include <unordered_map>

#include "engine/gpu/frame.hpp"
#include "engine/runtime/loop_reports.hpp"
#include "engine/runtime/pipeline_loader.hpp"
#include "engine/runtime/stand_in.hpp"

namespace kiln::runtime {

struct Slot {
  std::shared_ptr<const PipelineConfig> config = std::make_shared<const PipelineConfig>();
  std::function<void(std::span<const Shader>)> on_load;
  PipelineStatus status;
  Parameters parameters;
  std::shared_ptr<const std::vector<Shader>> previous_shaders;

  std::shared_ptr<const PipelineVersion> build;
  /// Set while the twin draws.
  std::shared_ptr<const InstrumentSet::Slice> slice;
  /// When the latest step of the status ended.
  Stopwatch::Clock::time_point step_end;
  /// The first frame that bound this build, and the last that bound any.
  std::optional<std::int64_t> first_use;
  std::int64_t last_use = INT64_MIN;
  bool shown = false;
};

class Swapper {
 public:
  explicit Swapper(const RuntimeDesc& desc);

  Pipeline add(PipelineConfig::Kind kind, GraphicsDesc desc,
               std::function<void(std::span<const Shader>)> on_load = {});
  void remove(Pipeline pipeline);
  void choose(Pipeline pipeline, Choices choices);
  void begin_frame(VkCommandBuffer cmd, std::int64_t frame, std::int64_t last_completed);
  bool bind(VkCommandBuffer cmd, Pipeline pipeline);
  void wait();

  [[nodiscard]] Slot* find(Pipeline pipeline);
  /// A handle that names nothing gets a slot that nothing reads.
  [[nodiscard]] Slot& find_or_blank(Pipeline pipeline);

  [[nodiscard]] PipelineLoader& loader() { return loader_; }
  [[nodiscard]] const Environment& environment() const { return environment_; }
  [[nodiscard]] const ReloadHistory& history() const { return history_; }
  [[nodiscard]] std::unique_ptr<ToolState>& tool_state(std::string_view tool) {
    return tools_[std::string(tool)];
  }
  [[nodiscard]] std::span<const Pipeline> pipelines() const { return pipelines_; }

  /// Made at the first call, which fixes its type.
  template <class T>
  [[nodiscard]] T& stand_in() {
    if (!stand_in_) stand_in_ = std::make_unique<T>(*this);
    return static_cast<T&>(*stand_in_);
  }

 private:
  using Clock = Stopwatch::Clock;

  [[nodiscard]] DeviceObjects& device() const { return **environment_.device; }

  template <class T>
  void retire(std::shared_ptr<T>& object, const Slot& slot) {
    if (object) retirement_.keep(std::move(object), slot.last_use);
  }

  void swap_finished();
  void swap_in(Slot& slot, LoadResult& outcome);
  void remember(const LoadResult& outcome);
  bool note_if_shown(Slot& slot, std::int64_t last_completed);
  bool rebuild_if_rested(const Slot& slot, Clock::time_point rested_at);
  void build_later(std::weak_ptr<LazyPipeline> program);
  LazyPipeline& choose_pipeline(Slot& slot);
  void tell_of(const LoopReports::Report& report);

  Environment environment_;
  std::unordered_map<std::uint64_t, Slot> slots_;
  Slot blank_;
  std::vector<Pipeline> pipelines_;
  std::uint64_t last_id_ = 0;
  std::int64_t frame_ = 0;
  /// Only pipelines in these two get any attention in a frame: those whose first frame has not completed, and
  /// those that the twin draws for, with the time to go back.
  std::set<std::uint64_t> unshown_;
  std::map<std::uint64_t, Clock::time_point> resting_;
  gpu::Retirement retirement_;
  LoopReports loop_reports_;

  ReloadHistory history_;
  std::unique_ptr<StandIn> stand_in_;
  /// After all that its jobs use, so that they stop first.
  PipelineLoader loader_;
  std::map<std::string, std::unique_ptr<ToolState>> tools_;
};

}  // namespace kiln::runtime

class kiln::Runtime::Impl : public runtime::Swapper {
  using Swapper::Swapper;
};
