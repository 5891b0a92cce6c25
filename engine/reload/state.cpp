// The render thread's side of the runtime: swapping builds in, binding them and retiring them.
#include <algorithm>
#include <set>
#include <unordered_map>

#include <fmt/core.h>

#include <kiln/runtime.hpp>

#include "engine/gpu/frame.hpp"
#include "engine/reload/loop_reports.hpp"
#include "engine/reload/reloader.hpp"
#include "engine/reload/stages.hpp"

namespace kiln {

using namespace reload;

namespace {

using Clock = Stopwatch::Clock;

struct Slot {
  std::shared_ptr<const Recipe> recipe;
  std::function<void(std::span<const Shader>)> on_load;
  PipelineStatus status;
  Parameters parameters;

  std::shared_ptr<const Build> build;
  /// Set while the twin draws.
  std::shared_ptr<const InstrumentSet::Slice> slice;
  /// When the latest step of the status ended.
  Clock::time_point step_end;
  /// The first frame that bound this build, and the last that bound any.
  std::optional<std::int64_t> first_use;
  std::int64_t last_use = INT64_MIN;
  bool shown = false;
};

bool is_built(const std::shared_ptr<Program>& program) {
  return program && program->pipeline() != VK_NULL_HANDLE;
}

}  // namespace

class Runtime::State {
 public:
  explicit State(const RuntimeDesc& desc) : context_(desc), reloader_(context_) {}

  Pipeline add(Recipe::Kind kind, GraphicsDesc desc,
               std::function<void(std::span<const Shader>)> on_load = {}) {
    const Pipeline pipeline{++last_id_};
    Slot& slot = slots_[pipeline.id];
    const auto tag = static_cast<std::uint16_t>(pipeline.id % UINT16_MAX + 1);
    slot.recipe = std::make_shared<const Recipe>(Recipe{kind, std::move(desc), tag});
    slot.on_load = std::move(on_load);
    slot.status.name = slot.recipe->desc.options.name;
    if (slot.status.name.empty())
      slot.status.name = std::filesystem::path(main_file(*slot.recipe)).filename().string();
    if (slot.status.name.empty()) slot.status.name = fmt::format("pipeline {}", pipeline.id);
    pipelines_.push_back(pipeline);
    reloader_.add(pipeline.id, slot.recipe);
    return pipeline;
  }

  void remove(Pipeline pipeline) {
    Slot* slot = find(pipeline);
    if (slot == nullptr) return;
    reloader_.remove(pipeline.id);
    retire(slot->build, *slot);
    retire(slot->slice, *slot);
    unshown_.erase(pipeline.id);
    resting_.erase(pipeline.id);
    slots_.erase(pipeline.id);
    std::erase(pipelines_, pipeline);
  }

  void begin_frame(VkCommandBuffer cmd, std::int64_t frame, std::int64_t last_completed) {
    frame_ = frame;
    swap_finished();
    std::erase_if(unshown_, [&](std::uint64_t id) { return note_if_shown(slots_.at(id), last_completed); });
    std::erase_if(resting_,
                  [&](const auto& entry) { return rebuild_if_rested(slots_.at(entry.first), entry.second); });
    if (context_.device) {
      for (const auto& report : loop_reports_.begin_frame(device(), cmd, frame, last_completed))
        tell_of(report);
    }
    // Destroying a pipeline can take a driver milliseconds.
    if (auto unused = retirement_.release(last_completed); !unused.empty()) {
      reloader_.jobs().run_in_background([unused = std::move(unused)] {});
    }
  }

  bool bind(VkCommandBuffer cmd, Pipeline pipeline) {
    Slot* slot = find(pipeline);
    if (slot == nullptr || !slot->build || !slot->build->plain) return false;
    const Build& build = *slot->build;
    if (!slot->first_use) {
      slot->first_use = frame_;
      unshown_.insert(pipeline.id);
    }
    Program& program = choose_program(*slot);
    slot->last_use = frame_;
    program.last_use = frame_;

    const auto point = slot->recipe->kind == Recipe::Kind::compute ? VK_PIPELINE_BIND_POINT_COMPUTE
                                                                   : VK_PIPELINE_BIND_POINT_GRAPHICS;
    device().vk.CmdBindPipeline(cmd, point, program.pipeline());
    if (slot->slice || build.reports_loops) {
      device().instruments->bind(cmd, point, *build.layout->handle, *build.layout->instrument_set,
                                 slot->slice.get(),
                                 build.reports_loops ? loop_reports_.place_for(frame_) : 0);
    }
    return true;
  }

  void wait() {
    reloader_.jobs().wait_until_idle();
    swap_finished();
  }

  Slot* find(Pipeline pipeline) {
    const auto found = slots_.find(pipeline.id);
    return found == slots_.end() ? nullptr : &found->second;
  }

  /// A handle that names nothing gets a slot that nothing reads.
  Slot& find_or_blank(Pipeline pipeline) {
    Slot* slot = find(pipeline);
    return slot != nullptr ? *slot : blank_;
  }

  Reloader& reloader() { return reloader_; }
  [[nodiscard]] const Target& target() const { return context_.target; }
  [[nodiscard]] std::span<const Pipeline> pipelines() const { return pipelines_; }

 private:
  [[nodiscard]] DeviceContext& device() const { return **context_.device; }

  template <class T>
  void retire(std::shared_ptr<T>& object, const Slot& slot) {
    if (object) retirement_.keep(std::move(object), slot.last_use);
  }

  void swap_finished() {
    std::vector<Outcome> outcomes = reloader_.take_finished();
    for (Outcome& outcome : outcomes) {
      if (outcome.built) swap_in(slots_.at(outcome.id), outcome);
      slots_.at(outcome.id).status.diagnostics = outcome.diagnostics;
    }
    // The host hears only once the whole batch is in place. Its callbacks may add or remove pipelines.
    for (const Outcome& outcome : outcomes) {
      context_.log(outcome.diagnostics);
      const Slot* slot = find({outcome.id});
      if (slot == nullptr || !slot->on_load || !outcome.built || outcome.built->road == Road::unchanged)
        continue;
      const auto on_load = slot->on_load;
      on_load(*outcome.built->build->shaders);
    }
  }

  void swap_in(Slot& slot, Outcome& outcome) {
    retire(slot.build, slot);
    retire(slot.slice, slot);
    slot.build = outcome.built->build;
    slot.slice = std::move(outcome.built->slice);
    slot.first_use.reset();
    slot.shown = false;
    slot.step_end = Clock::now();
    unshown_.erase(outcome.id);
    resting_.erase(outcome.id);
    if (slot.slice) resting_[outcome.id] = slot.step_end + context_.desc.numbers_rest;

    PipelineStatus& status = slot.status;
    status.shaders = *slot.build->shaders;
    if (const Layout* layout = slot.build->layout.get()) {
      status.layout = *layout->handle;
      status.set_layouts = layout->sets;
      status.push_constants = layout->push_constants;
    }
    ++status.revision;
    status.road = outcome.built->road;
    status.steps = std::move(outcome.steps);
    status.steps.push_back({"wait for a frame", slot.step_end - outcome.built_at});
    status.numbers_off = slot.build->numbers_off;
  }

  /// The twin waits until the save has been seen, so that it does not compete with it for the driver.
  bool note_if_shown(Slot& slot, std::int64_t last_completed) {
    if (*slot.first_use > last_completed) return false;
    slot.shown = true;
    slot.status.steps.push_back({"first frame", Clock::now() - slot.step_end});
    if (slot.build->twin && !is_built(slot.build->twin) && !slot.build->numbers.empty())
      build_later(slot.build->twin);
    return true;
  }

  bool rebuild_if_rested(const Slot& slot, Clock::time_point rested_at) {
    if (Clock::now() < rested_at) return false;
    build_later(slot.build->plain);
    return true;
  }

  /// If it fails, the other program goes on drawing.
  void build_later(std::weak_ptr<Program> program) {
    reloader_.jobs().run_in_background([program = std::move(program)] {
      if (const auto still_wanted = program.lock()) (void)still_wanted->build();
    });
  }

  /// Gives the slot a slice if and only if the twin is to draw.
  Program& choose_program(Slot& slot) {
    const Build& build = *slot.build;
    if (!is_built(build.plain)) return *build.twin;
    retire(slot.slice, slot);
    // A CPU device compiles at the first draw, so the twin draws once ahead of the edit that will need it.
    const bool needs_warming = device().vk.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU &&
                               slot.shown && is_built(build.twin) && !build.twin->last_use;
    if (needs_warming) slot.slice = device().instruments->store(build.numbers);
    return slot.slice ? *build.twin : *build.plain;
  }

  void tell_of(const LoopReports::Report& report) {
    for (auto& [id, slot] : slots_) {
      // A frame from before the latest swap numbered its loops in another way.
      if (slot.recipe->tag != report.number >> 16 || !slot.first_use || *slot.first_use > report.frame)
        continue;
      Diagnostics& diagnostics = slot.status.diagnostics;
      const std::size_t position = report.number & 0xFFFF;
      if (position >= slot.build->loops.size() ||
          std::ranges::count(diagnostics, "loop-budget", &Diagnostic::code) != 0)
        continue;
      const instrument::LoopPlace& loop = slot.build->loops[position];
      diagnostics.push_back(
          {Severity::warning, "loop-budget",
           fmt::format("this loop was cut short: an invocation spent its budget of {} iterations",
                       context_.desc.loop_budget),
           loop.file.empty() ? main_file(*slot.recipe) : loop.file, loop.line});
      context_.log({diagnostics.back()});
      return;
    }
  }

  Context context_;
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
  /// Last, so that its jobs stop first.
  Reloader reloader_;
};

Runtime::Runtime(const RuntimeDesc& desc) : state_(std::make_unique<State>(desc)) {}
Runtime::~Runtime() = default;
Runtime::Runtime(Runtime&&) noexcept = default;
Runtime& Runtime::operator=(Runtime&&) noexcept = default;

Pipeline Runtime::compute(ShaderSource source, PipelineOptions options) {
  return state_->add(Recipe::Kind::compute, {.stages = {std::move(source)}, .options = std::move(options)});
}

Pipeline Runtime::graphics(GraphicsDesc desc) { return state_->add(Recipe::Kind::graphics, std::move(desc)); }

Pipeline Runtime::shaders(std::vector<ShaderSource> stages,
                          std::function<void(std::span<const Shader>)> on_load, PipelineOptions options) {
  return state_->add(Recipe::Kind::shaders_only, {.stages = std::move(stages), .options = std::move(options)},
                     std::move(on_load));
}

void Runtime::remove(Pipeline pipeline) { state_->remove(pipeline); }

void Runtime::begin_frame(VkCommandBuffer cmd, std::int64_t frame, std::int64_t last_completed) {
  state_->begin_frame(cmd, frame, last_completed);
}

bool Runtime::bind(VkCommandBuffer cmd, Pipeline pipeline) { return state_->bind(cmd, pipeline); }
void Runtime::wait() { state_->wait(); }
void Runtime::file_changed(const std::filesystem::path& file) { state_->reloader().file_changed(file); }
std::span<const Pipeline> Runtime::pipelines() const { return state_->pipelines(); }
const PipelineStatus& Runtime::status(Pipeline pipeline) const {
  return state_->find_or_blank(pipeline).status;
}
Parameters& Runtime::parameters(Pipeline pipeline) { return state_->find_or_blank(pipeline).parameters; }
const Target& Runtime::target() const { return state_->target(); }

}  // namespace kiln
