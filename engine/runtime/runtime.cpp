#include "engine/runtime/state.hpp"

namespace kiln {

using reload::Recipe;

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
void Runtime::file_changed(const std::filesystem::path& file) { state_->loader().file_changed(file); }
std::span<const Pipeline> Runtime::pipelines() const { return state_->pipelines(); }
const PipelineStatus& Runtime::status(Pipeline pipeline) const {
  return state_->find_or_blank(pipeline).status;
}
Parameters& Runtime::parameters(Pipeline pipeline) { return state_->find_or_blank(pipeline).parameters; }
const Target& Runtime::target() const { return state_->target(); }

}  // namespace kiln
