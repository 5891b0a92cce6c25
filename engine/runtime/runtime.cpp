#include "engine/runtime/standard_pipelines.hpp"
#include "engine/runtime/swapper.hpp"

namespace kiln {

using runtime::PipelineConfig;

Runtime::Runtime(const RuntimeDesc& desc) : impl_(std::make_unique<Impl>(desc)) {}
Runtime::~Runtime() = default;
Runtime::Runtime(Runtime&&) noexcept = default;
Runtime& Runtime::operator=(Runtime&&) noexcept = default;

Pipeline Runtime::compute(ShaderSource source, PipelineOptions options) {
  const auto create = std::bind_front(runtime::create_compute, std::cref(impl_->environment()));
  return impl_->add({.kind = PipelineConfig::Kind::compute,
                     .stages = {std::move(source)},
                     .options = std::move(options),
                     .create = [create](const PipelineRequest& request) { return create(request, 0); },
                     .create_with_flags = create});
}

Pipeline Runtime::graphics(GraphicsDesc desc) {
  PipelineConfig config{.kind = PipelineConfig::Kind::graphics,
                        .stages = std::exchange(desc.stages, {}),
                        .options = std::exchange(desc.options, {}),
                        .fragment_tests = std::make_shared<runtime::NotedFragmentTests>()};
  const runtime::Environment& environment = impl_->environment();
  const auto create = [&environment, tests = config.fragment_tests,
                       shared = std::make_shared<const GraphicsDesc>(std::move(desc))](
                          const std::shared_ptr<runtime::LibraryCache>& libraries,
                          const PipelineRequest& request, VkPipelineCreateFlags flags = 0) {
    return runtime::create_graphics(environment, *shared, *tests, libraries, request, flags);
  };
  config.create = std::bind_front(create, nullptr);
  config.create_with_flags = std::bind_front(create, nullptr);
  if (environment.device && (*environment.device)->links_libraries)
    config.link = std::bind_front(create, std::make_shared<runtime::LibraryCache>((*environment.device)->vk));
  return impl_->add(std::move(config));
}

Pipeline Runtime::custom(CustomDesc desc) {
  return impl_->add({.kind = PipelineConfig::Kind::custom,
                     .stages = std::move(desc.stages),
                     .options = std::move(desc.options),
                     .create = std::move(desc.create),
                     .without_layout = desc.without_layout});
}

Pipeline Runtime::shaders(std::vector<ShaderSource> stages,
                          std::function<void(std::span<const Shader>)> on_load, PipelineOptions options) {
  return impl_->add({.kind = PipelineConfig::Kind::shaders_only,
                     .stages = std::move(stages),
                     .options = std::move(options),
                     .on_load = std::move(on_load)});
}

void Runtime::remove(Pipeline pipeline) { impl_->remove(pipeline); }

void Runtime::set_layout(std::span<const Pipeline> pipelines, const HostLayout& layout) {
  impl_->reconfigure(pipelines, [&](PipelineConfig& config) {
    config.options.layout = layout;
    ++config.layout_changes;
  });
}

void Runtime::set_stages(Pipeline pipeline, std::vector<ShaderSource> stages) {
  impl_->reconfigure({&pipeline, 1}, [&](PipelineConfig& config) { config.stages = std::move(stages); });
}

void Runtime::begin_frame(VkCommandBuffer cmd, std::int64_t frame, std::int64_t last_completed) {
  // `frame - frames_in_flight` wraps round in the first frames, if either is a 32-bit unsigned number.
  if (last_completed > frame) last_completed = static_cast<std::int32_t>(last_completed);
  impl_->begin_frame({cmd, frame, last_completed});
}

bool Runtime::bind(VkCommandBuffer cmd, Pipeline pipeline) { return impl_->bind(cmd, pipeline); }
CurrentPipeline Runtime::current(Pipeline pipeline) { return impl_->current(pipeline); }

std::shared_ptr<const PipelineObject> Runtime::share(Pipeline pipeline) const {
  const runtime::Slot& slot = impl_->slot_or_blank(pipeline);
  return {slot.selected, slot.object};
}

void Runtime::wait() { impl_->wait(); }
void Runtime::file_changed(const std::filesystem::path& file) { impl_->loader().file_changed(file); }

std::span<const Pipeline> Runtime::pipelines() const { return impl_->slots().list(); }
const PipelineStatus& Runtime::status(Pipeline pipeline) const {
  return impl_->slot_or_blank(pipeline).status;
}
Parameters& Runtime::parameters(Pipeline pipeline) { return impl_->slot_or_blank(pipeline).parameters; }
const Target& Runtime::target() const { return impl_->environment().target; }

const PipelineOptions& Runtime::options(Pipeline pipeline) const {
  return impl_->slot_or_blank(pipeline).config->options;
}

std::vector<Define> Runtime::defines(Pipeline pipeline) const {
  return impl_->slot_or_blank(pipeline).config->defines(impl_->environment().desc.defines);
}

const Choices& Runtime::choices(Pipeline pipeline) const {
  return impl_->slot_or_blank(pipeline).config->choices;
}

void Runtime::choose(Pipeline pipeline, Choices choices) {
  if (choices == this->choices(pipeline)) return;
  impl_->reconfigure({&pipeline, 1}, [&](PipelineConfig& config) { config.choices = std::move(choices); });
}

StatisticsState Runtime::request_statistics(Pipeline pipeline) {
  return impl_->statistics().request(pipeline);
}

void Runtime::set_statistics_builder(Pipeline pipeline, StatisticsBuilder builder) {
  impl_->statistics().set_builder(pipeline, std::move(builder));
}

SourceFiles& Runtime::files() { return impl_->loader().files(); }
const ReloadHistory& Runtime::history() const { return impl_->history(); }
std::unique_ptr<ToolState>& Runtime::tool_state(std::string_view tool) { return impl_->tool_state(tool); }

}  // namespace kiln
