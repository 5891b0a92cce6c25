// The render thread's side of the runtime: it swaps new versions in, says which pipeline draws, and retires
// the old ones.
//
//   files ─► ShaderLibrary ─► PipelineLoader ─► Swapper ─► bind
//            a compile for     a version for     between frames
//            each source       each pipeline
#pragma once

#include <set>

#include "engine/gpu/frame.hpp"
#include "engine/runtime/loop_reports.hpp"
#include "engine/runtime/memory_updates.hpp"
#include "engine/runtime/pipeline_loader.hpp"
#include "engine/runtime/slot_table.hpp"
#include "engine/runtime/statistics.hpp"

namespace kiln::runtime {

/// Runs in each `begin_frame`, after the swaps. The runtime knows the probe only by this, so a host that
/// never debugs links none of it.
class FrameHook {
 public:
  virtual ~FrameHook() = default;
  virtual void begin_frame(const gpu::Frame& frame) = 0;
};

/// A frame costs nothing for a pipeline to which nothing is happening: each that needs attention is in one of
/// the sets below.
class Swapper {
 public:
  explicit Swapper(const RuntimeDesc& desc);

  // Any thread may call these.

  Pipeline add(PipelineConfig config);
  void remove(Pipeline pipeline);
  [[nodiscard]] SlotTable& slots() { return slots_; }
  /// A handle that names nothing gets a slot that nothing reads.
  [[nodiscard]] Slot& slot_or_blank(Pipeline pipeline);
  [[nodiscard]] PipelineLoader& loader() { return loader_; }
  [[nodiscard]] const Environment& environment() const { return environment_; }

  // Any number of threads may call these between frames.

  bool bind(VkCommandBuffer cmd, Pipeline pipeline) {
    const Slot* slot = slots_.find(pipeline);
    // Most calls are not the frame's first for their pipeline, and have only a VkPipeline to bind.
    if (slot == nullptr || slot->used_in.load(std::memory_order_relaxed) != tick_ || !slot->binds_only_handle)
        [[unlikely]]
      return bind_in_full(cmd, pipeline);
    bind_pipeline_(cmd, slot->bind_point, slot->handle);
    return true;
  }
  [[nodiscard]] CurrentPipeline current(Pipeline pipeline);

  // Only the render thread may call these.

  void begin_frame(const gpu::Frame& frame);
  void wait();
  /// Rebuilds the pipelines with their configurations changed.
  void reconfigure(std::span<const Pipeline> pipelines, const std::function<void(PipelineConfig&)>& change);
  [[nodiscard]] const ReloadHistory& history() const { return history_; }
  [[nodiscard]] Statistics& statistics() { return statistics_; }
  [[nodiscard]] std::unique_ptr<ToolState>& tool_state(std::string_view tool) {
    return tools_[std::string(tool)];
  }

  /// Made at the first call, which fixes its type.
  template <class Hook>
  [[nodiscard]] Hook& hook() {
    if (!hook_) hook_ = std::make_unique<Hook>(*this);
    return static_cast<Hook&>(*hook_);
  }
  /// For the hook: a built pipeline that draws in the slot's place, until this is called with null or a save
  /// is swapped in.
  void set_stand_in(Slot& slot, std::shared_ptr<LazyPipeline> stand_in);
  /// For the hook: whether the frame before this one drew with what is still selected.
  [[nodiscard]] bool drew_last_frame(const Slot& slot) const {
    return slot.used_in == tick_ - 1 || (slot.host_has_selected && slot.config->options.prerecorded);
  }
  /// Destroys it once the current frame has completed.
  void retire(gpu::Retirement::Object object);

 private:
  using Clock = Stopwatch::Clock;

  /// Null if there is nothing to draw with.
  const Slot* use(Pipeline pipeline);
  bool bind_in_full(VkCommandBuffer cmd, Pipeline pipeline);

  void collect_removed();
  [[nodiscard]] std::vector<LoadResult> swap_finished();
  void swap_in(Slot& slot, LoadResult& result);
  void complete(Slot& slot, std::shared_ptr<const PipelineVersion> version);
  static void amend_diagnostics(Slot& slot, LoadResult& result);
  void update_memory(const PipelineVersion& version, bool clear_reports);
  void record(const LoadResult& result);
  void announce(const std::vector<LoadResult>& results);
  void report_loop(const LoopReports::Report& report, Diagnostics& news);

  // In selection.cpp.
  [[nodiscard]] const std::shared_ptr<LazyPipeline>& best_pipeline(const Slot& slot) const;
  void select(Slot& slot);
  void select_newly_built();
  void build_later(const Slot& slot, std::weak_ptr<LazyPipeline> pipeline, Pace pace);
  void want_twin(const Slot& slot);
  void await_use(Slot& slot);
  void note_uses();
  void note_use(Slot& slot);
  bool note_if_shown(Slot& slot, std::int64_t last_completed);
  void build_due_twins();

  /// Drops the entries that name nothing any more, and those for which `visit(slot)` returns true.
  template <class Visit>
  void attend_to(std::set<Pipeline>& pipelines, const Visit& visit) {
    std::erase_if(pipelines, [&](Pipeline pipeline) {
      Slot* slot = slots_.find(pipeline);
      return slot == nullptr || visit(*slot);
    });
  }

  Environment environment_;
  PFN_vkCmdBindPipeline bind_pipeline_ =
      environment_.device ? (*environment_.device)->vk.CmdBindPipeline : nullptr;
  /// Counts the calls of `begin_frame`, since the host's frame numbers may repeat or skip.
  std::uint64_t tick_ = 1;
  std::int64_t frame_ = INT64_MIN;
  /// While it is set, a selection holds for the whole of the current tick.
  bool is_beginning_frame_ = false;
  std::atomic<bool> has_new_uses_ = false;
  SlotTable slots_;
  Slot blank_;

  /// Those that the host has not been given since a swap or a selection.
  std::set<Pipeline> awaiting_use_;
  /// Those whose first frame has not completed.
  std::set<Pipeline> unshown_;
  /// Those whose twin has not been asked for, and whether one of them may have become due.
  std::set<Pipeline> twinless_;
  bool may_have_twins_due_ = false;
  /// Those that a twin or a hasty pipeline draws for, until edits have rested.
  std::set<Pipeline> resting_;
  std::mutex built_mutex_;
  /// Those for which a background job has built something.
  std::set<Pipeline> newly_built_;

  gpu::Retirement retirement_;
  MemoryUpdates updates_;
  LoopReports loop_reports_;
  ReloadHistory history_;
  std::unique_ptr<FrameHook> hook_;
  /// After all that its jobs use, so that they stop first.
  PipelineLoader loader_;
  Statistics statistics_;
  std::map<std::string, std::unique_ptr<ToolState>> tools_;
};

}  // namespace kiln::runtime

class kiln::Runtime::Impl : public runtime::Swapper {
  using Swapper::Swapper;
};
