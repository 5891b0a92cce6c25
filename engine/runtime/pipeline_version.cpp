#include "engine/runtime/pipeline_version.hpp"

#include <algorithm>

#include "engine/runtime/full_screen.hpp"
#include "engine/runtime/layout_fit.hpp"
#include "engine/runtime/specialize.hpp"
#include "engine/runtime/stage_checks.hpp"
#include "shadergen/base/add_once.hpp"
#include "shadergen/target/registry.hpp"

namespace kiln::runtime {
namespace {

bool have_same_code(const LazyPipeline& one, const LazyPipeline& other) {
  return std::ranges::equal(one.stages(), other.stages(), [](const auto& a, const auto& b) {
    return a == b || (!a->uses_memory() && !b->uses_memory() && a->words() == b->words());
  });
}

class VersionBuilder {
 public:
  VersionBuilder(const Environment& environment, const VersionRequest& request)
      : environment_(environment), request_(request) {}

  Result<LoadedVersion> run(Stopwatch& stopwatch) {
    KILN_CHECK(gather_stages());
    if (config_.kind == Kind::graphics) cover_viewport();
    KILN_CHECK(check_stages(config_.kind, inputs_->shaders, inputs_->specialization, environment_.target));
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
    describe_pipelines();
    loaded_.road = reuse_pipelines();
    stopwatch.lap("layout");
    return build_one(stopwatch);
  }

  Result<void> gather_stages() {
    Diagnostics errors;
    std::vector<std::vector<EntryPointName>> offered;
    for (const auto& source : request_.sources) {
      if (!source->shader) add_once(errors, source->shader.error());
      offered.push_back(source->entry_points);
    }
    if (!errors.empty()) return tl::unexpected(std::move(errors));
    KILN_TRY(const std::vector<ChosenEntryPoint> chosen, choose_entry_points(config_, offered));
    for (const auto& [source, entry_point] : chosen)
      KILN_CHECK(add_stage(config_.stages[source], *request_.sources[source], entry_point));
    return {};
  }

  Result<void> add_stage(const ShaderSource& source, const CompiledSource& compiled,
                         const EntryPointName& entry_point) {
    KILN_TRY(Shader shader, specialized(*compiled.shader, entry_point, {}, environment_.target));
    const std::vector<SpecValue>& values = inputs_->specialization.emplace_back(
        config_.specialization(source, shader.reflection.spec_constants));
    // A pack has applied them, to the entry point that it describes.
    const bool is_packed = environment_.desc.pack && !source.built && !source.text &&
                           shader.reflection == compiled.shader->reflection;
    if (!is_packed) {
      KILN_TRY(shader, specialized(std::move(shader), entry_point, values, environment_.target));
    }
    add_once(loaded_.warnings, shader.warnings);
    inputs_->shaders.push_back(std::move(shader));
    if (!compiled.code) return {};
    add_once(loaded_.warnings, compiled.code->warnings);
    version_->code.push_back(compiled.code);
    return {};
  }

  /// Gives a lone fragment shader its vertex shader.
  void cover_viewport() {
    std::vector<Shader>& shaders = inputs_->shaders;
    if (shaders.size() != 1 || shaders[0].reflection.stage != Stage::fragment) return;
    shaders.insert(shaders.begin(), full_screen_vertex_shader(shaders[0].reflection));
    inputs_->specialization.emplace(inputs_->specialization.begin());
    const auto code =
        std::make_shared<const StageCode>(StageCode::Desc{.words = shaders[0].words, .is_validated = true});
    version_->code.insert(version_->code.begin(),
                          std::make_shared<const InstrumentedCode>(InstrumentedCode{code, code}));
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
    const auto reports_loops = [](const auto& code) { return code->plain->uses_memory(); };
    if (!access.refusal.empty() && std::ranges::any_of(version_->code, reports_loops))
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
             reflected_layout(inputs_->shaders, (*environment_.device)->vk.properties.limits));
    if (environment_.desc.use_spare_set) reflected.spare_set = gpu::count(reflected.sets);
    return reflected;
  }

  Result<void> check_host_layout(const HostLayout& layout) {
    const bool is_described =
        layout.handle == VK_NULL_HANDLE || !layout.sets.empty() || !layout.push_constants.empty();
    if (is_described) return check_fit(inputs_->shaders, layout);
    const bool is_same = previous_ != nullptr && previous_->declared_layout &&
                         previous_->inputs->layout->handle == layout.handle;
    version_->declared_layout = is_same
                                    ? previous_->declared_layout
                                    : std::make_shared<const HostLayout>(declared_layout(inputs_->shaders));
    return check_fit(inputs_->shaders, *version_->declared_layout).map_error([](Diagnostics errors) {
      for (Diagnostic& error : errors)
        error.message += ", as far as Kiln can tell from the first good save: describe it in HostLayout";
      return errors;
    });
  }

  void describe_pipelines() {
    LazyPipeline::Stages plain;
    LazyPipeline::Stages twin;
    version_->numbers_off = inputs_->no_memory;
    for (const auto& code : version_->code) {
      plain.push_back(code->plain);
      twin.push_back(code->twin);
      if (!code->twin) version_->numbers_off = code->numbers_off;
    }
    version_->plain = std::make_shared<LazyPipeline>(environment_, inputs_, std::move(plain),
                                                     PipelineRequest::Purpose::plain);
    if (version_->numbers_off.empty())
      version_->twin = std::make_shared<LazyPipeline>(environment_, inputs_, std::move(twin),
                                                      PipelineRequest::Purpose::twin);
  }

  /// Whether the previous version's pipelines can stand for this one's. The host's `create` may have looked
  /// at any part of the reflection, names included.
  [[nodiscard]] bool has_previous_interface() const {
    return previous_ != nullptr && previous_->inputs->config == inputs_->config &&
           previous_->inputs->layout == inputs_->layout &&
           std::ranges::equal(previous_->inputs->shaders, inputs_->shaders, {}, &Shader::reflection,
                              &Shader::reflection);
  }

  /// Takes over those of the previous version's that have the same code.
  Road reuse_pipelines() {
    if (!has_previous_interface()) return Road::full;
    const bool same_twin =
        version_->twin && previous_->twin && have_same_code(*version_->twin, *previous_->twin);
    if (same_twin) version_->twin = previous_->twin;
    const bool same_plain = same_twin
                                ? std::ranges::equal(version_->code, previous_->code, {},
                                                     &InstrumentedCode::numbers, &InstrumentedCode::numbers)
                                : have_same_code(*version_->plain, *previous_->plain);
    if (!same_plain) return same_twin ? Road::numbers : Road::full;
    version_->plain = previous_->plain;
    return Road::unchanged;
  }

  Result<void> build_one(Stopwatch& stopwatch) {
    if (loaded_.road != Road::full && (is_built(version_->plain) || is_built(version_->twin))) return {};
    if (!request_.is_wanted()) return fail("superseded", "a newer save has arrived");
    // A number edit that outruns the twin waits for it: that costs what the plain pipeline would, and serves
    // the next edit too.
    const bool wants_twin =
        std::exchange(loaded_.road, Road::full) != Road::full || config_.options.prerecorded;
    if (wants_twin && version_->twin) {
      const Result<void> built = version_->twin->build();
      stopwatch.lap("twin pipeline");
      if (built) return {};
      version_->numbers_off = "the twin cannot be built: " + built.error().front().message;
    }
    KILN_CHECK(version_->plain->build());
    stopwatch.lap("pipeline");
    return {};
  }

  const Environment& environment_;
  const VersionRequest& request_;
  const PipelineConfig& config_ = *request_.config;
  const PipelineVersion* previous_ = request_.previous;
  std::shared_ptr<PipelineInputs> inputs_ = std::make_shared<PipelineInputs>(PipelineInputs{request_.config});
  std::shared_ptr<PipelineVersion> version_ = std::make_shared<PipelineVersion>(
      PipelineVersion{inputs_, {request_.sources.begin(), request_.sources.end()}});
  LoadedVersion loaded_{version_};
};

}  // namespace

Result<LoadedVersion> build_version(const Environment& environment, const VersionRequest& request,
                                    Stopwatch& stopwatch) {
  return VersionBuilder(environment, request).run(stopwatch);
}

}  // namespace kiln::runtime
