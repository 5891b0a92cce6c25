#include "engine/runtime/pipeline_version.hpp"

#include <algorithm>

#include "engine/runtime/full_screen.hpp"
#include "engine/runtime/layout_fit.hpp"
#include "engine/runtime/specialize.hpp"
#include "engine/runtime/stage_checks.hpp"
#include "engine/runtime/version_twin.hpp"
#include "shadergen/base/add_once.hpp"
#include "shadergen/passes/instrument/numbers.hpp"
#include "shadergen/target/registry.hpp"

namespace kiln::runtime {
namespace {

class VersionBuilder {
 public:
  VersionBuilder(const Environment& environment, const VersionRequest& request)
      : environment_(environment), request_(request) {}

  Result<LoadedVersion> run(Stopwatch& stopwatch) {
    KILN_CHECK(gather_stages());
    if (std::ranges::any_of(request_.sources, &SourceSave::shortcut_numbers)) stopwatch.lap("compile");
    if (config_.kind == Kind::graphics) cover_viewport();
    KILN_TRY(inputs_->input_moves, link_varyings(inputs_->shaders));
    KILN_CHECK(check_stages(*inputs_, environment_.target));
    if (config_.options.accept) KILN_CHECK(config_.options.accept(inputs_->shaders));
    if (config_.kind == Kind::shaders_only) {
      hand_over_shaders();
    } else {
      KILN_CHECK(make_pipelines(stopwatch));
    }
    if (previous_ != nullptr) {
      version_->previous_shaders =
          loaded_.road == Road::unchanged
              ? previous_->previous_shaders
              : std::make_shared<const std::vector<Shader>>(previous_->inputs->shaders);
    }
    return loaded_;
  }

 private:
  using Kind = PipelineConfig::Kind;

  Result<void> make_pipelines(Stopwatch& stopwatch) {
    if (!environment_.device) return tl::unexpected(environment_.device.error());
    KILN_TRY(inputs_->layout, choose_layout());
    version_->numbers_off = inputs_->no_memory;
    version_->plain = new_plain_pipeline();
    stopwatch.lap("layout");
    if (needs_twin_now()) {
      add_twin(environment_, *version_, request_.twins, previous_);
      stopwatch.lap("twin");
    }
    loaded_.road = reuse_pipelines();
    return build_one(stopwatch);
  }

  Result<void> gather_stages() {
    Diagnostics errors;
    std::vector<std::vector<EntryPointName>> offered;
    for (std::size_t at = 0; at < request_.sources.size(); ++at) {
      if (keeps_original(at)) {
        offered.push_back({{config_.stages[at].entry_point, config_.stages[at].original->reflection.stage}});
        continue;
      }
      const CompiledSource& compiled = request_.sources[at]->compiled();
      if (!compiled.shader) add_once(errors, compiled.shader.error());
      offered.push_back(compiled.entry_points);
    }
    if (!errors.empty()) return tl::unexpected(std::move(errors));
    KILN_TRY(const std::vector<ChosenEntryPoint> chosen, choose_entry_points(config_, offered));
    for (const auto& [source, entry_point] : chosen) {
      inputs_->originals.push_back({config_.stages[source].original.get(), keeps_original(source)});
      if (keeps_original(source)) {
        add_original(source);
      } else {
        KILN_CHECK(add_stage(source, entry_point));
      }
    }
    return {};
  }

  [[nodiscard]] bool keeps_original(std::size_t source) const {
    if (request_.probed_source == source) return false;
    return config_.keeps_original(config_.stages[source], request_.sources[source]->previewed);
  }

  void add_original(std::size_t source_index) {
    const ShaderSource& source = config_.stages[source_index];
    const Shader& shader = inputs_->shaders.emplace_back(*source.original);
    inputs_->specialization.push_back(config_.specialization(source, shader.reflection.spec_constants));
    add_finished_code(version_->stages.end(), shader);
  }

  void add_finished_code(std::vector<VersionStage>::iterator place, const Shader& shader) {
    const auto code =
        std::make_shared<const StageCode>(StageCode::Desc{.words = shader.words, .is_validated = true});
    version_->stages.insert(place,
                            {.code = std::make_shared<const InstrumentedCode>(InstrumentedCode{code})});
  }

  Result<void> add_stage(std::size_t source_index, const EntryPointName& entry_point) {
    const ShaderSource& source = config_.stages[source_index];
    const CompiledSource& compiled = request_.sources[source_index]->compiled();
    KILN_TRY(Shader shader, specialized(*compiled.shader, entry_point, {}, environment_.target));
    const std::vector<SpecValue>& values = inputs_->specialization.emplace_back(
        config_.specialization(source, shader.reflection.spec_constants));
    // A pack has applied them, to the entry point that it describes.
    const bool is_packed = environment_.desc.pack && !source.built && !source.text &&
                           shader.reflection == compiled.shader->reflection;
    if (!is_packed) {
      KILN_TRY(shader, specialized(std::move(shader), entry_point, values, environment_.target));
    }
    add_once(version_->diagnostics, shader.warnings);
    inputs_->shaders.push_back(std::move(shader));
    if (!compiled.code) return {};
    add_once(version_->diagnostics, compiled.code->warnings);
    version_->stages.push_back({source_index, compiled.code});
    return {};
  }

  /// Gives a lone fragment shader its vertex shader.
  void cover_viewport() {
    std::vector<Shader>& shaders = inputs_->shaders;
    if (shaders.size() != 1 || shaders[0].reflection.stage != Stage::fragment) return;
    shaders.insert(shaders.begin(),
                   full_screen_vertex_shader(shaders[0].reflection, shaders[0].opengl.has_value()));
    inputs_->specialization.emplace(inputs_->specialization.begin());
    inputs_->originals.emplace(inputs_->originals.begin());
    add_finished_code(version_->stages.begin(), shaders[0]);
  }

  void hand_over_shaders() {
    version_->numbers_off = "the host takes only the shaders";
    if (previous_ != nullptr && previous_->inputs->config == request_.config &&
        std::ranges::equal(inputs_->shaders, previous_->inputs->shaders, {}, &Shader::words, &Shader::words))
      loaded_.road = Road::unchanged;
  }

  Result<std::shared_ptr<const Layout>> choose_layout() {
    static const auto none = std::make_shared<const Layout>();
    KILN_TRY(const HostLayout description, describe_layout());
    const MemoryAccess access = environment_.memory_access(description);
    inputs_->no_memory = access.refusal;
    const auto reports_loops = [](const VersionStage& stage) { return stage.code->plain->uses_memory(); };
    if (!access.refusal.empty() && std::ranges::any_of(version_->stages, reports_loops))
      return fail(codes::device_limit, "loop reports have no room: " + access.refusal);
    if (config_.without_layout) return none;
    return (*environment_.device)->layouts->get(description, access.spare_set);
  }

  Result<HostLayout> describe_layout() {
    if (config_.without_layout) {
      if (!environment_.target.device || device_has(environment_.target, "descriptorHeap")) return {};
      return fail(codes::device_limit,
                  "a pipeline without a layout needs descriptorHeap, which the device has not enabled");
    }
    if (config_.options.layout)
      return check_host_layout(*config_.options.layout).map([&] { return *config_.options.layout; });
    KILN_TRY(HostLayout reflected,
             reflected_layout(inputs_->shaders, (*environment_.device)->vk.properties.limits,
                              config_.options.unsized_array_length));
    if (environment_.desc.use_spare_set) reflected.spare_set = gpu::count(reflected.sets);
    return reflected;
  }

  Result<void> check_host_layout(const HostLayout& layout) {
    const bool is_described =
        layout.handle == VK_NULL_HANDLE || !layout.sets.empty() || !layout.push_constants.empty();
    if (is_described) return check_fit(*inputs_, layout);
    const bool is_same = previous_ != nullptr && previous_->declared_layout &&
                         previous_->inputs->layout->handle == layout.handle;
    version_->declared_layout = is_same
                                    ? previous_->declared_layout
                                    : std::make_shared<const HostLayout>(declared_layout(inputs_->shaders));
    return check_fit(*inputs_, *version_->declared_layout).map_error([](Diagnostics errors) {
      for (Diagnostic& error : errors)
        error.message += ", as far as Kiln can tell from the first good save: describe it in HostLayout";
      return errors;
    });
  }

  [[nodiscard]] std::shared_ptr<LazyPipeline> new_plain_pipeline() const {
    LazyPipeline::Stages stages;
    for (const VersionStage& stage : version_->stages) stages.push_back(stage.code->plain);
    return std::make_shared<LazyPipeline>(environment_, inputs_, std::move(stages),
                                          PipelineRequest::Purpose::plain);
  }

  /// Whether the other save has this one's interface, and `compare` holds for the words of each stage.
  [[nodiscard]] bool is_like(const PipelineInputs& other, const auto& compare) const {
    return have_same_interface(other, *inputs_) &&
           std::ranges::equal(other.shaders, inputs_->shaders, compare, &Shader::words, &Shader::words);
  }

  [[nodiscard]] bool needs_twin_now() const {
    if (request_.probed_source) return false;
    if (stays_on_twin(environment_, config_) || !environment_.desc.instant_numbers) return true;
    const auto may_serve = [&](const std::shared_ptr<LazyPipeline>& twin) {
      return is_built(twin) && is_like(twin->inputs(), instrument::may_share_twin);
    };
    return (previous_ != nullptr && may_serve(previous_->twin)) || may_serve(request_.twins.latest());
  }

  [[nodiscard]] bool outruns_twin() const {
    if (version_->twin || !version_->numbers_off.empty()) return false;
    const std::shared_ptr<const PipelineInputs> before = request_.twins.note_twinless(inputs_);
    return before && is_like(*before, instrument::may_share_twin);
  }

  /// Takes over those of the previous version's that have the same code.
  Road reuse_pipelines() {
    if (previous_ == nullptr) return Road::full;
    const auto is_same_code = [&](const auto& one, const auto& other) {
      return toolchain::is_same_code(one, other, environment_.desc.keep_names);
    };
    const bool has_same_numbers = version_->twin && version_->twin == previous_->twin &&
                                  std::ranges::equal(version_->stages, previous_->stages, {},
                                                     &VersionStage::numbers, &VersionStage::numbers);
    if (previous_->plain && (has_same_numbers || is_like(*previous_->inputs, is_same_code))) {
      version_->plain = previous_->plain;
      version_->hasty = previous_->hasty;
      return Road::unchanged;
    }
    if (has_same_numbers) return Road::unchanged;
    return is_built(version_->twin) ? Road::numbers : Road::full;
  }

  Result<void> build_one(Stopwatch& stopwatch) {
    if (is_built(version_->plain) || is_built(version_->hasty) || is_built(version_->twin)) return {};
    loaded_.road = Road::full;
    loaded_.outran_twin = outruns_twin();
    if (!request_.is_wanted()) return {};
    if (version_->twin && stays_on_twin(environment_, config_)) {
      const Result<void> built = version_->twin->build();
      stopwatch.lap("twin pipeline");
      if (built) return {};
      version_->numbers_off = "the twin cannot be built: " + built.error().front().message;
    }
    // The first build is no edit, and so is not worth doing twice.
    const bool hurries = previous_ != nullptr && !stays_on_twin(environment_, config_);
    KILN_CHECK(version_->plain->build(hurries ? Pace::hasty : Pace::thorough));
    if (version_->plain->is_hasty()) version_->hasty = std::exchange(version_->plain, new_plain_pipeline());
    stopwatch.lap("pipeline");
    return {};
  }

  const Environment& environment_;
  const VersionRequest& request_;
  const PipelineConfig& config_ = *request_.config;
  const PipelineVersion* previous_ = request_.previous;
  std::shared_ptr<PipelineInputs> inputs_ = std::make_shared<PipelineInputs>(PipelineInputs{request_.config});
  std::shared_ptr<PipelineVersion> version_ =
      std::make_shared<PipelineVersion>(PipelineVersion{inputs_, request_.sources});
  LoadedVersion loaded_{version_};
};

}  // namespace

Result<LoadedVersion> build_version(const Environment& environment, const VersionRequest& request,
                                    Stopwatch& stopwatch) {
  return VersionBuilder(environment, request).run(stopwatch);
}

}  // namespace kiln::runtime
