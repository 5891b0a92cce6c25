#include "engine/runtime/swapper.hpp"

namespace kiln {

using runtime::PipelineConfig;

Runtime::Runtime(const RuntimeDesc& desc) : impl_(std::make_unique<Impl>(desc)) {}
Runtime::~Runtime() = default;
Runtime::Runtime(Runtime&&) noexcept = default;
Runtime& Runtime::operator=(Runtime&&) noexcept = default;

Pipeline Runtime::compute(ShaderSource source, PipelineOptions options) {
  return impl_->add(PipelineConfig::Kind::compute,
                    {.stages = {std::move(source)}, .options = std::move(options)});
}

Pipeline Runtime::graphics(GraphicsDesc desc) {
  return impl_->add(PipelineConfig::Kind::graphics, std::move(desc));
}

Pipeline Runtime::shaders(std::vector<ShaderSource> stages,
                          std::function<void(std::span<const Shader>)> on_load, PipelineOptions options) {
  return impl_->add(PipelineConfig::Kind::shaders_only,
                    {.stages = std::move(stages), .options = std::move(options)}, std::move(on_load));
}

void Runtime::remove(Pipeline pipeline) { impl_->remove(pipeline); }

void Runtime::begin_frame(VkCommandBuffer cmd, std::int64_t frame, std::int64_t last_completed) {
  impl_->begin_frame(cmd, frame, last_completed);
}

bool Runtime::bind(VkCommandBuffer cmd, Pipeline pipeline) { return impl_->bind(cmd, pipeline); }
void Runtime::wait() { impl_->wait(); }
void Runtime::file_changed(const std::filesystem::path& file) { impl_->loader().file_changed(file); }
std::span<const Pipeline> Runtime::pipelines() const { return impl_->pipelines(); }
const PipelineStatus& Runtime::status(Pipeline pipeline) const {
  return impl_->find_or_blank(pipeline).status;
}
Parameters& Runtime::parameters(Pipeline pipeline) { return impl_->find_or_blank(pipeline).parameters; }
const Target& Runtime::target() const { return impl_->environment().target; }

const PipelineOptions& Runtime::options(Pipeline pipeline) const {
  return impl_->find_or_blank(pipeline).config->desc.options;
}
std::vector<Define> Runtime::defines(Pipeline pipeline) const {
  return impl_->find_or_blank(pipeline).config->defines(impl_->environment().desc.defines);
}
const Choices& Runtime::choices(Pipeline pipeline) const {
  return impl_->find_or_blank(pipeline).config->choices;
}
void Runtime::choose(Pipeline pipeline, Choices choices) { impl_->choose(pipeline, std::move(choices)); }
SourceFiles& Runtime::files() { return impl_->loader().files(); }
const ReloadHistory& Runtime::history() const { return impl_->history(); }
std::unique_ptr<ToolState>& Runtime::tool_state(std::string_view tool) { return impl_->tool_state(tool); }

}  // namespace kiln
