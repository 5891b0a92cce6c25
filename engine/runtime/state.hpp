// The render thread's side of the runtime: swapping builds in, binding them and retiring them.
#pragma once

#include <set>
#include <unordered_map>

#include <kiln/detail/debugger.hpp>

#include "engine/gpu/frame.hpp"
#include "engine/runtime/loop_reports.hpp"
#include "engine/runtime/pipeline_loader.hpp"
#include "engine/runtime/stand_in.hpp"

namespace kiln {
namespace reload {

struct Slot {
  std::shared_ptr<const Recipe> recipe;
  std::function<void(std::span<const Shader>)> on_load;
  PipelineStatus status;
  Parameters parameters;
  std::vector<std::filesystem::path> files;
  std::shared_ptr<const std::vector<Shader>> previous_shaders;

  std::shared_ptr<const Build> build;
  /// Set while the twin draws.
  std::shared_ptr<const InstrumentSet::Slice> slice;
  /// When the latest step of the status ended.
  Stopwatch::Clock::time_point step_end;
  /// The first frame that bound this build, and the last that bound any.
  std::optional<std::int64_t> first_use;
  std::int64_t last_use = INT64_MIN;
  bool shown = false;
};

}  // namespace reload

class Runtime::State {
 public:
  explicit State(const RuntimeDesc& desc);

  Pipeline add(reload::Recipe::Kind kind, GraphicsDesc desc,
               std::function<void(std::span<const Shader>)> on_load = {});
  void remove(Pipeline pipeline);
  void begin_frame(VkCommandBuffer cmd, std::int64_t frame, std::int64_t last_completed);
  bool bind(VkCommandBuffer cmd, Pipeline pipeline);
  void wait();

  [[nodiscard]] reload::Slot* find(Pipeline pipeline);
  /// A handle that names nothing gets a slot that nothing reads.
  [[nodiscard]] reload::Slot& find_or_blank(Pipeline pipeline);

  [[nodiscard]] reload::PipelineLoader& loader() { return loader_; }
  [[nodiscard]] const Target& target() const { return context_.target; }
  [[nodiscard]] std::span<const Pipeline> pipelines() const { return pipelines_; }

 private:
  friend detail::Debugger;
  using Clock = Stopwatch::Clock;

  [[nodiscard]] reload::DeviceContext& device() const { return **context_.device; }

  template <class T>
  void retire(std::shared_ptr<T>& object, const reload::Slot& slot) {
    if (object) retirement_.keep(std::move(object), slot.last_use);
  }

  void swap_finished();
  void swap_in(reload::Slot& slot, reload::Outcome& outcome);
  void remember(const reload::Outcome& outcome);
  bool note_if_shown(reload::Slot& slot, std::int64_t last_completed);
  bool rebuild_if_rested(const reload::Slot& slot, Clock::time_point rested_at);
  void build_later(std::weak_ptr<reload::Program> program);
  reload::Program& choose_program(reload::Slot& slot);
  void tell_of(const reload::LoopReports::Report& report);

  reload::Context context_;
  std::unordered_map<std::uint64_t, reload::Slot> slots_;
  reload::Slot blank_;
  std::vector<Pipeline> pipelines_;
  std::uint64_t last_id_ = 0;
  std::int64_t frame_ = 0;
  /// Only pipelines in these two get any attention in a frame: those whose first frame has not completed, and
  /// those that the twin draws for, with the time to go back.
  std::set<std::uint64_t> unshown_;
  std::map<std::uint64_t, Clock::time_point> resting_;
  gpu::Retirement retirement_;
  reload::LoopReports loop_reports_;

  std::deque<detail::ReloadRecord> history_;
  std::uint64_t saves_ = 0;
  std::shared_ptr<void> inspector_;
  std::unique_ptr<reload::StandIn> stand_in_;
  /// Last, so that its jobs stop first.
  reload::PipelineLoader loader_;
};

}  // namespace kiln
