#include "engine/layer/reloads.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <kiln/debug.hpp>

#include "engine/layer/pipelines/edit_fit.hpp"
#include "engine/layer/pipelines/tint.hpp"

namespace kiln::layer {
namespace {

/// As `kiln live` has it.
constexpr std::uint32_t loop_budget = 50'000;
/// An edit shows once all its pipelines are built, and a game has many that it is not drawing with.
constexpr std::size_t most_unused_pipelines = 64;

/// What the runtime keeps for a save. It is null while all the stages are the program's own.
using Built = std::shared_ptr<const Replacement>;

Result<PipelineObject> build_for_runtime(const Next& next, const ProgramPipeline& pipeline,
                                         const PipelineRequest& request) {
  StageOverrides overrides = overrides_of(request);
  if (std::ranges::none_of(overrides, [](const auto& stage) { return stage.has_value(); }))
    return PipelineObject{.data = Built()};
  KILN_TRY(Built built, build_replacement(next, pipeline, std::move(overrides)));
  return PipelineObject{.data = std::move(built)};
}

Result<PipelineObject> build_for_statistics(const Next& next, const ProgramPipeline& pipeline,
                                            const PipelineRequest& request, VkPipelineCreateFlags flags) {
  KILN_TRY(Built built, build_replacement(next, pipeline, overrides_of(request), flags));
  // The replacement owns the pipeline.
  return PipelineObject{.pipeline = *built->pipeline, .data = built, .destroy = [] {}};
}

}  // namespace

/// Workers read them as they check an edit.
struct Reloads::Sources {
  std::mutex mutex;
  std::vector<ShaderSource> stages;
};

struct Reloads::Tinting {
  std::shared_ptr<const Replacement> edited;
  Result<std::shared_ptr<const Replacement>> tinted;
  std::atomic<bool> is_done = false;
};

Reloads::Reloads(const Next& next, Target target, ProgramObjects& objects, Session& session,
                 std::function<void()> wake)
    : next_(next),
      target_(std::move(target)),
      objects_(objects),
      session_(session),
      wake_(std::move(wake)),
      tint_jobs_(1, std::bind_front(&Session::run_job, &session)) {}

Reloads::~Reloads() = default;

Runtime& Reloads::runtime() {
  if (runtime_) return *runtime_;
  return runtime_.emplace(
      RuntimeDesc{.get_instance_proc_addr = NextInstance::find,
                  .instance = next_.link->instance.handle,
                  .physical_device = next_.physical_device,
                  .device = next_.device,
                  .api_version = next_.api_version,
                  .target = target_,
                  .loop_budget = loop_budget,
                  .log = std::bind_front(&Terminal::print_unless_just_said, &session_.terminal),
                  .run_job = std::bind_front(&Session::run_job, &session_),
                  .wake = wake_});
}

void Reloads::set_previewed(std::set<std::filesystem::path> files) {
  if (files == previewed_) return;
  previewed_ = std::move(files);
  revisions_ = {};
  // The text goes to the runtime in the next update.
  (void)runtime();
  wake_();
}

bool Reloads::is_previewed(const Module& module) const {
  const auto is_among_them = [&](const std::filesystem::path& file) { return previewed_.contains(file); };
  return module.match && module.match->source && std::ranges::any_of(module.match->files, is_among_them);
}

bool Reloads::has_edit(const ProgramPipeline& pipeline) const {
  return pipeline.refusal.empty() && std::ranges::any_of(pipeline.stages, [&](const ProgramStage& stage) {
           return stage.module->is_edited() || is_previewed(*stage.module);
         });
}

void Reloads::follow_edits() {
  const std::pair revisions(session_.modules().revision(), objects_.revision());
  if (std::exchange(revisions_, revisions) == revisions && !awaits_uses_) return;
  awaits_uses_ = false;
  std::vector<std::shared_ptr<ProgramPipeline>> edited = objects_.pipelines();
  std::erase_if(edited, [&](const auto& pipeline) { return !has_edit(*pipeline); });
  for (const auto& pipeline : edited) {
    if (pipeline->used_in != 0) follow(pipeline);
  }
  for (const auto& pipeline : edited) {
    if (followed_.size() < most_unused_pipelines) follow(pipeline);
    awaits_uses_ |= !followed_.contains(pipeline->id);
  }
  for (auto& [id, followed] : followed_) update(followed);
  std::erase_if(followed_, [](const auto& entry) {
    const Followed& followed = entry.second;
    return followed.pipeline == Pipeline{} &&
           (followed.highlight == Highlight::none || followed.program->is_destroyed);
  });
}

Reloads::Followed& Reloads::follow(const std::shared_ptr<ProgramPipeline>& pipeline) {
  return followed_.try_emplace(pipeline->id, Followed{pipeline}).first->second;
}

bool Reloads::settle(const std::shared_ptr<ProgramPipeline>& pipeline) {
  const auto is_unknown = [](const ProgramStage& stage) {
    return stage.module->expects_edit && !stage.module->match;
  };
  if (std::ranges::any_of(pipeline->stages, is_unknown)) return false;
  if (!has_edit(*pipeline)) return true;
  Followed& followed = follow(pipeline);
  update(followed);
  const PipelineStatus& status = runtime().status(followed.pipeline);
  return status.revision != 0 || status.is_refused;
}

void Reloads::select(const std::shared_ptr<ProgramPipeline>& pipeline) {
  if (!pipeline->refusal.empty()) return;
  for (const ProgramStage& stage : pipeline->stages) session_.modules().note_use(*stage.module);
  Followed& followed = follow(pipeline);
  followed.is_selected = true;
  update(followed);
}

void Reloads::highlight(const std::shared_ptr<ProgramPipeline>& pipeline, Highlight highlight) {
  if (highlight == Highlight::tinted && !can_tint(*pipeline)) return;
  follow(pipeline).highlight = highlight;
  // The next look through them drops it, if there is nothing more to it.
  revisions_ = {};
  wake_();
}

void Reloads::update(Followed& followed) {
  const ProgramPipeline& program = *followed.program;
  const bool is_wanted = !program.is_destroyed && (followed.is_selected || has_edit(program));
  std::vector<StageState> states;
  for (std::size_t at = 0; is_wanted && at < program.stages.size(); ++at) {
    const Module& module = *program.stages[at].module;
    // Only the inspector and an editor have a use for the source of a stage that is not edited.
    const bool has_source = module.is_edited() || is_previewed(module) ||
                            (followed.is_selected && module.match && module.match->source);
    states.push_back({has_source, module.is_edited(), has_source ? module.match->revision : 0});
  }
  if (states == followed.stages) return;
  if (!program.is_destroyed) report_restored(followed, states);
  followed.stages = std::move(states);
  if (is_wanted) return add_to_runtime(followed);
  Debugger(runtime()).describe(followed.pipeline, std::nullopt);
  runtime().remove(std::exchange(followed.pipeline, {}));
  frames_to_retire_ = 4;
}

void Reloads::add_to_runtime(Followed& followed) {
  std::vector<ShaderSource> stages;
  for (std::size_t at = 0; at < followed.stages.size(); ++at) {
    const ProgramStage& own = followed.program->stages[at];
    ShaderSource& source = stages.emplace_back();
    if (followed.stages[at].has_source) source = *own.module->match->source;
    source.stage = own.stage;
    source.specialization = own.specialization;
    source.original = own.module->original();
    source.is_edited = followed.stages[at].is_edited;
  }
  if (followed.pipeline != Pipeline{}) {
    const std::lock_guard lock(followed.sources->mutex);
    followed.sources->stages = stages;
    return runtime().set_stages(followed.pipeline, std::move(stages));
  }

  followed.sources = std::make_shared<Sources>();
  followed.sources->stages = stages;
  const auto accept = [program = followed.program,
                       sources = followed.sources](std::span<const Shader> shaders) {
    const std::lock_guard lock(sources->mutex);
    return check_edit(*program, sources->stages, shaders);
  };
  const auto create = [&next = next_, program = followed.program](const PipelineRequest& request) {
    return build_for_runtime(next, *program, request);
  };
  PipelineOptions options{.name = objects_.name_of(*followed.program),
                          .layout = layout_for_edits(*followed.program),
                          .accept = accept};
  const bool without_layout = !options.layout;
  followed.pipeline = runtime().custom({std::move(stages), create, std::move(options), without_layout});
  runtime().set_statistics_builder(followed.pipeline,
                                   [&next = next_, program = followed.program](const PipelineRequest& request,
                                                                               VkPipelineCreateFlags flags) {
                                     return build_for_statistics(next, *program, request, flags);
                                   });
  if (const auto* info = std::get_if<const VkGraphicsPipelineCreateInfo*>(&followed.program->recipe->info))
    Debugger(runtime()).describe(followed.pipeline, DrawDesc{fragment_tests_of(**info)});
}

void Reloads::begin_frame(VkCommandBuffer cmd, std::int64_t frame, std::int64_t last_completed) {
  if (!runtime_) return;
  for (auto& [id, followed] : followed_) {
    const std::uint64_t used_in = followed.program->used_in;
    const bool was_used = std::exchange(followed.used_in, used_in) != used_in;
    // This tells the runtime that the frame which is ending has drawn with its object, and not an earlier
    // one.
    if (was_used && followed.program->used_as == followed.published)
      (void)runtime_->current(followed.pipeline);
  }
  runtime_->begin_frame(cmd, frame, last_completed);
  if (frames_to_retire_ != 0 && last_completed + 1 == frame) --frames_to_retire_;
}

std::shared_ptr<const Substitutions> Reloads::substitutions() {
  auto made = std::make_shared<Substitutions>();
  for (auto& [id, followed] : followed_) {
    const ProgramPipeline& program = *followed.program;
    Substitute substitute{.pipeline = followed.program,
                          .replacement = replacement_for(followed),
                          .is_hidden = followed.highlight == Highlight::hidden};
    if (substitute.replacement && !program.group_handles.empty()) {
      substitute.binding_tables = binding_tables();
      if (substitute.binding_tables == nullptr) substitute.replacement = nullptr;
    }
    followed.published = substitute.replacement.get();
    if ((!substitute.replacement && !substitute.is_hidden) || program.is_destroyed) continue;
    made->reach_beyond_binds |= substitute.is_hidden || substitute.binding_tables != nullptr;
    for (; substitute.index < program.keys.size(); ++substitute.index)
      made->entries[program.keys[substitute.index]] = substitute;
  }
  if (made->entries.empty()) {
    published_ = nullptr;
  } else if (!published_ || made->entries != published_->entries) {
    made->number = ++publications_;
    published_ = std::move(made);
  }
  return published_;
}

std::shared_ptr<const Replacement> Reloads::replacement_for(Followed& followed) {
  std::shared_ptr<const Replacement> edited;
  if (const auto object = runtime_ ? runtime_->share(followed.pipeline) : nullptr) {
    // Holding the runtime's object keeps the memory that the code's numbers are in.
    if (const Replacement* built = std::any_cast<const Built&>(object->data).get()) edited = {object, built};
  }
  if (followed.highlight != Highlight::tinted) {
    followed.tinting = nullptr;
    followed.tinted = nullptr;
    return edited;
  }
  if (!followed.tinting || followed.tinting->edited != edited) tint_later(followed, edited);
  if (Tinting& tinting = *followed.tinting; tinting.is_done) {
    if (!tinting.tinted)
      session_.terminal.note_once("a pipeline cannot be tinted: " + tinting.tinted.error().front().message);
    followed.tinted = tinting.tinted.value_or(nullptr);
  }
  return followed.tinted ? followed.tinted : edited;
}

void Reloads::tint_later(Followed& followed, const std::shared_ptr<const Replacement>& edited) {
  followed.tinting = std::make_shared<Tinting>();
  followed.tinting->edited = edited;
  tint_jobs_.run([this, program = followed.program, wanted = std::weak_ptr(followed.tinting)] {
    const std::shared_ptr<Tinting> tinting = wanted.lock();
    if (!tinting) return;
    tinting->tinted = build_tinted(next_, *program, tinting->edited);
    tinting->is_done = true;
    wake_();
  });
}

BindingTables* Reloads::binding_tables() {
  if (!binding_tables_) {
    const VkPhysicalDeviceRayTracingPipelinePropertiesKHR sizes = ray_tracing_properties(next_);
    binding_tables_ =
        BindingTables::create(next_, sizes.shaderGroupHandleSize, sizes.shaderGroupBaseAlignment);
  }
  if (*binding_tables_) return binding_tables_->value().get();
  session_.terminal.note_once("edits of ray-tracing shaders cannot show: " +
                              binding_tables_->error().front().message);
  return nullptr;
}

void Reloads::report_restored(const Followed& followed, std::span<const StageState> now) {
  for (std::size_t at = 0; at < followed.stages.size(); ++at) {
    if (!followed.stages[at].is_edited || (!now.empty() && now[at].is_edited)) continue;
    std::string line = session_.terminal.name_of(followed.sources->stages[at].file) +
                       " is no longer edited, so the program's own shader is back";
    if (std::ranges::count(news_, line) == 0) news_.push_back(std::move(line));
  }
}

std::vector<std::string> Reloads::take_news() {
  if (!runtime_) return {};
  const ReloadHistory& history = runtime_->history();
  const std::size_t unreported = std::min<std::size_t>(
      history.count - std::exchange(reloads_reported_, history.count), history.latest.size());
  // The slowest of the pipelines that have the same edited files speaks for them all.
  std::map<std::string, ReloadRecord> reloads;
  for (std::size_t at = history.latest.size() - unreported; at < history.latest.size(); ++at) {
    const ReloadRecord& record = history.latest[at];
    const std::string files = edited_files(record.pipeline);
    if (files.empty() || (record.road != Road::full && record.road != Road::numbers)) continue;
    ReloadRecord& slowest = reloads.try_emplace(files, record).first->second;
    if (record.duration > slowest.duration) slowest = record;
  }
  for (const auto& [files, record] : reloads) {
    const std::chrono::duration<double, std::milli> time = record.duration;
    news_.push_back(fmt::format("reloaded {} in {:.1f} ms{}", files, time.count(),
                                record.road == Road::numbers ? " (numbers only)" : ""));
  }
  return std::exchange(news_, {});
}

std::string Reloads::edited_files(Pipeline pipeline) const {
  const Followed* followed = find(pipeline);
  if (followed == nullptr) return {};
  std::vector<std::string> files;
  for (const ShaderSource& source : followed->sources->stages) {
    std::string name = session_.terminal.name_of(source.file);
    if (source.is_edited && std::ranges::count(files, name) == 0) files.push_back(std::move(name));
  }
  return fmt::to_string(fmt::join(files, ", "));
}

const Reloads::Followed* Reloads::find(Pipeline pipeline) const {
  const auto found =
      std::ranges::find(followed_, pipeline, [](const auto& entry) { return entry.second.pipeline; });
  return found != followed_.end() && pipeline != Pipeline{} ? &found->second : nullptr;
}

const ProgramPipeline* Reloads::watched() {
  if (!runtime_) return nullptr;
  const std::optional<Watch>& watch = Debugger(*runtime_).watched();
  const Followed* followed = watch ? find(watch->pipeline) : nullptr;
  return followed != nullptr ? followed->program.get() : nullptr;
}

Pipeline Reloads::pipeline_of(std::uint64_t id) const {
  const auto found = followed_.find(id);
  return found != followed_.end() ? found->second.pipeline : Pipeline{};
}

Highlight Reloads::highlight_of(std::uint64_t id) const {
  const auto found = followed_.find(id);
  return found != followed_.end() ? found->second.highlight : Highlight::none;
}

}  // namespace kiln::layer
