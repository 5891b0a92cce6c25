// Decides which version of a scene is drawn. A new one waits, with its pipelines building beside those in
// use, until all of it works; then it takes over in one frame.
#include "engine/scene/scene.hpp"

#include <algorithm>

#include "engine/scene/mistakes.hpp"
#include "engine/scene/pass_timer.hpp"
#include "engine/scene/record_pass.hpp"
#include "engine/scene/reruns.hpp"
#include "engine/scene/rewind.hpp"
#include "engine/scene/scene_loader.hpp"
#include "engine/scene/tuning.hpp"
#include "shadergen/base/files.hpp"
#include "shadergen/project/scene_file.hpp"

namespace kiln::scene {
namespace {

namespace fs = std::filesystem;

constexpr VkClearColorValue no_picture_colour{{16.0F / 255, 16.0F / 255, 20.0F / 255, 1}};

/// One version of the scene.
struct SceneVersion {
  std::shared_ptr<const LoadedScene> loaded;
  std::vector<Pass> passes;
  /// Why its resources cannot be had, as its shaders and the size stand.
  Diagnostics resource_errors;

  [[nodiscard]] const Pass* pass_named(std::string_view name) const {
    const auto found =
        std::ranges::find(passes, name, [](const Pass& pass) { return std::string_view(pass.spec->name); });
    return found != passes.end() ? &*found : nullptr;
  }
  /// Every pipeline has been tried.
  [[nodiscard]] bool settled() const {
    return std::ranges::all_of(passes, [](const Pass& pass) {
      const PipelineStatus& status = pass.pipeline->status();
      return !status.shaders.empty() || has_errors(status.diagnostics);
    });
  }
  [[nodiscard]] bool complete() const {
    return loaded && std::ranges::all_of(passes, [](const Pass& pass) { return pass.plan.has_value(); });
  }
};

void add_once(Diagnostics& list, const Diagnostics& more, Severity least = Severity::note) {
  for (const Diagnostic& diagnostic : more) {
    if (diagnostic.severity >= least && std::ranges::count(list, diagnostic) == 0) list.push_back(diagnostic);
  }
}

}  // namespace

class Scene::State {
 public:
  State(const gpu::Vulkan& vk, Runtime& runtime, SceneDesc desc)
      : vk_(vk), runtime_(runtime), desc_(std::move(desc)) {}

  Result<void> start() {
    if (desc_.watch_files) runtime_.files().follow_current_folder();
    SceneLoader::Load load = loader_.wait_for_first();
    if (!load.loaded) {
      const Diagnostic& error = load.loaded.error().front();
      constexpr std::array hopeless{"not-a-shader", "not-drawable", "unknown-stage"};
      if (std::ranges::count(hopeless, error.code) != 0) return errors_of(load.loaded);
    }
    receive(std::move(load));
    if (next_) adopt_next();
    report();
    return {};
  }

  Result<void> record(const gpu::Frame& frame, const FrameInput& input) {
    retired_.release(frame.completed);
    descriptors_.begin_frame(frame);
    last_frame_ = frame.number;
    const Recording recording{vk_, frame.cmd, frame.number, retired_};

    if (std::optional<SceneLoader::Load> load = loader_.poll()) receive(std::move(*load));
    const VkExtent2D before = std::exchange(size_, input.size);
    const bool resized = before.width != size_.width || before.height != size_.height;
    if (next_) consider_next(resized);
    stale_ |= replan(shown_) || resized;

    if (shown_.loaded && shown_.settled()) {
      set_up_frame(recording, input);
      if (input.timed) KILN_CHECK(timer_.start(recording, frame.completed, shown_.passes.size()));
      if (shown_.resource_errors.empty()) KILN_CHECK(record_passes(recording));
    }
    if (std::exchange(news_, false)) report();
    return {};
  }

  void blit_picture(VkCommandBuffer cmd, VkImage destination) {
    Image* picture = resources_.picture();
    if (picture != nullptr && picture->shape().size == Size{size_.width, size_.height, 1})
      return picture->blit_to(vk_, cmd, destination);
    const VkImageSubresourceRange all{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
    vk_.CmdClearColorImage(cmd, destination, gpu::transfer_write.layout, &no_picture_colour, 1, &all);
  }

  Resources& resources() { return resources_; }
  [[nodiscard]] std::span<const Pass> passes() const { return shown_.passes; }
  [[nodiscard]] const PassTimer::Milliseconds& pass_times() const { return timer_.latest(); }

  [[nodiscard]] Diagnostics errors() const {
    Diagnostics errors;
    add_once(errors, own_diagnostics(), Severity::error);
    for (const Pass& pass : newest().passes)
      add_once(errors, pass.pipeline->status().diagnostics, Severity::error);
    return errors;
  }

  Result<void> save_parameters() {
    const fs::path file = saved_values_file(desc_.input);
    // A file that cannot be read may be a newer Kiln's, or half edited. Either way it is not ours to replace.
    if (std::error_code absent; fs::exists(file, absent)) {
      KILN_TRY(const std::string text, read_file(file));
      KILN_CHECK(parse_saved_values(text, file));
    }
    if (!shown_.loaded) return {};
    return tuning_.save(shown_.passes, file);
  }

  [[nodiscard]] bool has_unsaved_parameters() const { return !tuning_.is_saved(shown_.passes); }

  [[nodiscard]] UnsavedEdit unsaved_parameters() const {
    return tuning_.unsaved(shown_.passes, saved_values_file(desc_.input));
  }

  [[nodiscard]] std::vector<fs::path> files() const {
    std::vector<fs::path> files = shown_.loaded ? shown_.loaded->files : std::vector<fs::path>();
    files.push_back(desc_.input);
    for (const Pass& pass : newest().passes)
      std::ranges::copy(pass.pipeline->status().files, std::back_inserter(files));
    return files;
  }

 private:
  [[nodiscard]] const SceneVersion& newest() const { return next_ ? *next_ : shown_; }

  void receive(SceneLoader::Load load) {
    news_ = true;
    load_diagnostics_ = std::move(load.warnings);
    if (!load.loaded) return add_once(load_diagnostics_, load.loaded.error());
    add_once(load_diagnostics_, (*load.loaded)->diagnostics);

    SceneVersion version{std::move(*load.loaded)};
    const Description& scene = version.loaded->description;
    for (const PassSpec& spec : scene.passes) {
      Pass& pass = version.passes.emplace_back(Pass{&spec, pipeline_for(version.loaded, spec)});
      for (const auto* parameters : {&scene.parameters, &spec.parameters}) {
        for (const Parameter& parameter : *parameters) pass.given.set(parameter.name, parameter.value);
      }
    }
    next_ = std::move(version);
  }

  std::shared_ptr<PassPipeline> pipeline_for(const std::shared_ptr<const LoadedScene>& loaded,
                                             const PassSpec& spec) {
    const PipelineKey key(loaded->description, spec);
    for (const SceneVersion* version : {&newest(), &std::as_const(shown_)}) {
      const Pass* pass = version->pass_named(spec.name);
      if (pass == nullptr || pass->pipeline->key() != key || pass->pipeline->was_refused()) continue;
      pass->pipeline->check_against(loaded, spec);
      return pass->pipeline;
    }
    return std::make_shared<PassPipeline>(vk_, runtime_, loaded, spec);
  }

  /// Returns whether any pass has new shaders.
  bool replan(SceneVersion& version) {
    bool changed = false;
    for (Pass& pass : version.passes) {
      const PipelineStatus& status = pass.pipeline->status();
      if (std::exchange(pass.revision, status.revision) == status.revision) continue;
      Result<Plan> plan = plan_pass(vk_, version.loaded->description, *pass.spec, status.shaders);
      pass.errors = plan ? Diagnostics{} : plan.error();
      pass.plan = plan ? std::optional(std::move(*plan)) : std::nullopt;
      changed = news_ = true;
    }
    return changed;
  }

  /// A scene with a broken pass, or one that the device cannot hold, replaces only one that is broken too.
  void consider_next(bool resized) {
    choose_variants();
    if (replan(*next_) || resized) next_->resource_errors.clear();
    if (!next_->settled()) return;
    if (!shown_.complete() || shown_.passes.empty() || !shown_.resource_errors.empty()) return adopt_next();
    if (!next_->complete() || !next_->resource_errors.empty()) return;
    Result<Reservation> reservation = resources_.reserve(vk_, *next_->loaded, next_->passes, size_);
    news_ = true;
    if (!reservation) {
      next_->resource_errors = std::move(reservation.error());
      return;
    }
    reserved_ = std::move(*reservation);
    adopt_next();
  }

  /// New pipelines are built as the variants that they will draw with.
  void choose_variants() {
    for (const Pass& pass : next_->passes) {
      const Pass* before = shown_.pass_named(pass.spec->name);
      if (before == nullptr || before->pipeline != pass.pipeline)
        pass.pipeline->choose(tuning_.carried(*next_->loaded, pass, before).choices);
    }
  }

  void adopt_next() {
    for (Pass& pass : next_->passes) carry_over(pass, shown_.pass_named(pass.spec->name));
    tuning_.adopt(*next_->loaded, shown_.passes);
    retired_.keep(shown_.loaded, last_frame_);
    shown_ = std::move(*next_);
    next_.reset();
    stale_ = news_ = true;
  }

  void carry_over(Pass& pass, const Pass* before) {
    apply_tweaks(tuning_.carried(*next_->loaded, pass, before), pass);
    if (before == nullptr || before->pipeline != pass.pipeline) return;
    pass.last_run = before->last_run;
    if (before->given.values() == pass.given.values()) pass.last_run_revision = before->last_run_revision;
  }

  void set_up_frame(const Recording& recording, const FrameInput& input) {
    const bool again = input.replay >= Replay::exactly && !rewind_.is_empty();
    const bool reshaped = std::exchange(stale_, false);
    if (again) rewind_.restore(recording, resources_, shown_.passes, frames_drawn_);
    if (reshaped || input.replay == Replay::none) rewind_.forget(recording);
    if (reshaped) provide(recording);
    if (shown_.resource_errors.empty() && input.replay != Replay::none && (!again || reshaped))
      prepare_replay(recording);
    if (shown_.resource_errors.empty() && (!again || reshaped || input.replay != Replay::exactly))
      builtins_.advance(input, shown_.loaded->description.camera, frames_drawn_);
  }

  /// Without memory for the copies the picture stands still, and the next frame tries again.
  void prepare_replay(const Recording& recording) {
    const Result<void> kept = rewind_.keep(recording, resources_, shown_.passes, frames_drawn_);
    if (kept) return;
    rewind_.forget(recording);
    const Diagnostic& cause = kept.error().front();
    shown_.resource_errors = {
        {.code = cause.code,
         .message = "pausing and probing need a copy of the scene's images and buffers: " + cause.message,
         .file = shown_.loaded->description.file.string()}};
    stale_ = news_ = true;
  }

  void provide(const Recording& recording) {
    Result<Reservation> reservation = reserved_
                                          ? *std::exchange(reserved_, std::nullopt)
                                          : resources_.reserve(vk_, *shown_.loaded, shown_.passes, size_);
    const Result<void> provided =
        reservation ? resources_.provide(recording, std::move(*reservation)) : errors_of(reservation);
    shown_.resource_errors = provided ? Diagnostics{} : provided.error();
    reruns_.keep_only(recording, shown_.passes);
    news_ = true;
  }

  Result<void> upload_keyboard(const Recording& recording) {
    KILN_TRY(const VkDescriptorBufferInfo texels, descriptors_.upload(std::as_bytes(builtins_.keyboard())));
    resources_.image(keyboard_name).upload(recording, texels);
    return {};
  }

  Result<void> record_passes(const Recording& recording) {
    const Description& scene = shown_.loaded->description;
    for (const ImageSpec& image : scene.images) {
      if (!image.history_of.empty())
        resources_.image(image.name).copy_from(recording, resources_.image(image.history_of));
    }
    if (const ImageSpec* keys = find_named(scene.images, keyboard_name); keys != nullptr && keys->is_keyboard)
      KILN_CHECK(upload_keyboard(recording));
    const FrameContext context{recording, *shown_.loaded, resources_, descriptors_, builtins_};
    for (Pass& pass : shown_.passes) {
      if (!pass.plan || !pass.errors.empty()) continue;
      Result<void> recorded = take_turn(context, pass);
      timer_.end_pass(recording, pass.spec->name);
      if (recorded) continue;
      pass.errors = std::move(recorded.error());
      news_ = true;
    }
    if (std::ranges::none_of(shown_.passes,
                             [](const Pass& pass) { return pass.pipeline->watch().has_value(); }))
      reruns_.rest(recording);
    // Shaders set themselves up in frame 0, so it lasts until all of them have seen it.
    if (frames_drawn_ > 0 || shown_.complete()) ++frames_drawn_;
    return {};
  }

  Result<void> take_turn(const FrameContext& context, Pass& pass) {
    if (is_due(pass, resources_)) {
      if (desc_.for_probing && pass.spec->schedule != Schedule::always)
        reruns_.keep_start(context, shown_.passes, pass);
      return record_pass(context, pass);
    }
    const std::optional<Watch::Kind> watch = pass.pipeline->watch();
    if (!watch) return {};
    // The marks on NaNs are there to be seen, if the frame is going to be rewound.
    return reruns_.rerun(context, shown_.passes, pass, watch == Watch::Kind::nans && !rewind_.is_empty());
  }

  [[nodiscard]] Diagnostics own_diagnostics() const {
    Diagnostics found = load_diagnostics_;
    add_once(found, shown_.resource_errors);
    add_once(found, newest().resource_errors);
    for (const Pass& pass : newest().passes) add_once(found, pass.errors);
    add_once(found, mistakes_);
    return found;
  }

  /// Those that do not keep the scene from being drawn.
  [[nodiscard]] Diagnostics mistakes() const {
    Diagnostics found;
    if (!shown_.complete() || last_frame_ < 0) return found;
    const Description& scene = shown_.loaded->description;
    for (const Pass& pass : shown_.passes) add_once(found, pass.plan->mistakes);
    add_once(found, find_mistakes(*shown_.loaded, shown_.passes, desc_.compile));
    const auto shows = [](const Pass& pass) {
      return std::ranges::count(pass.plan->written_images, picture_name) != 0;
    };
    if (std::ranges::none_of(shown_.passes, shows)) {
      found.push_back({scene.needs_picture ? Severity::error : Severity::warning, "scene-no-picture",
                       "no pass writes the image 'picture', so there is nothing to show",
                       scene.file.string()});
    }
    return found;
  }

  /// Logs what was not standing at the last report.
  void report() {
    mistakes_ = mistakes();
    Diagnostics standing = own_diagnostics();
    for (const Diagnostic& diagnostic : standing) {
      if (desc_.log && std::ranges::count(reported_, diagnostic) == 0) desc_.log(diagnostic);
    }
    reported_ = std::move(standing);
  }

  const gpu::Vulkan& vk_;
  Runtime& runtime_;
  SceneDesc desc_;
  SceneLoader loader_{vk_, {desc_.input, desc_.compile, desc_.adjust}, desc_.watch_files};

  SceneVersion shown_;
  std::optional<SceneVersion> next_;
  Tuning tuning_{desc_.compile.defines};

  gpu::Retirement retired_;
  Descriptors descriptors_{vk_};
  Resources resources_{descriptors_, runtime_.target()};
  /// For the version that takes over in this frame.
  std::optional<Reservation> reserved_;
  BuiltinUniforms builtins_;
  Rewind rewind_;
  Reruns reruns_;
  PassTimer timer_;
  VkExtent2D size_{};
  /// The resources may not suit the passes or the size.
  bool stale_ = false;
  std::int64_t last_frame_ = -1;
  std::uint32_t frames_drawn_ = 0;

  Diagnostics load_diagnostics_;
  Diagnostics mistakes_;
  Diagnostics reported_;
  /// The diagnostics may have changed.
  bool news_ = false;
};

Result<fs::path> find_input(const fs::path& input) {
  std::error_code error;
  fs::path file = fs::is_directory(input, error) ? scene_file_in(input) : input;
  KILN_CHECK(read_file(file));
  return file;
}

Result<std::unique_ptr<Scene>> Scene::open(const gpu::Vulkan& vk, Runtime& runtime, SceneDesc desc) {
  KILN_TRY(desc.input, find_input(desc.input));
  auto state = std::make_unique<State>(vk, runtime, std::move(desc));
  KILN_CHECK(state->start());
  return std::unique_ptr<Scene>(new Scene(std::move(state)));
}

Scene::Scene(std::unique_ptr<State> state) : state_(std::move(state)) {}
Scene::~Scene() = default;

Result<void> Scene::record(const gpu::Frame& frame, const FrameInput& input) {
  return state_->record(frame, input);
}
void Scene::blit_picture(VkCommandBuffer cmd, VkImage destination) { state_->blit_picture(cmd, destination); }
Resources& Scene::resources() { return state_->resources(); }
std::span<const Pass> Scene::passes() const { return state_->passes(); }
const PassTimer::Milliseconds& Scene::pass_times() const { return state_->pass_times(); }
Diagnostics Scene::errors() const { return state_->errors(); }
Result<void> Scene::save_parameters() { return state_->save_parameters(); }
bool Scene::has_unsaved_parameters() const { return state_->has_unsaved_parameters(); }
UnsavedEdit Scene::unsaved_parameters() const { return state_->unsaved_parameters(); }
Result<void> Scene::restore_parameters(const UnsavedEdit& edit) {
  return restore_tweaks(edit, state_->passes());
}
std::vector<fs::path> Scene::files() const { return state_->files(); }

}  // namespace kiln::scene
