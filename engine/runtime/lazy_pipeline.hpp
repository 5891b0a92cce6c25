// The words of a pipeline's stages, and the VkPipeline that they become when someone needs it.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include "engine/runtime/environment.hpp"
#include "engine/runtime/pipeline_config.hpp"

namespace kiln::runtime {

/// What the plain pipeline and the twin of one structure have in common.
struct PipelineInputs {
  const Environment& environment;
  std::shared_ptr<const PipelineConfig> config;
  std::shared_ptr<const Layout> layout;
  std::shared_ptr<const std::vector<Shader>> shaders;
};

class LazyPipeline {
 public:
  using Stages = std::vector<std::vector<std::uint32_t>>;

  /// Words that are not the shader's own are legalized and validated when the pipeline is built, and not
  /// before, so that a number edit does not pay for it.
  LazyPipeline(PipelineInputs inputs, Stages words) : inputs_(std::move(inputs)), words_(std::move(words)) {}

  [[nodiscard]] const Stages& words() const { return words_; }

  /// Calls the driver the first time. Other callers wait for that, and get the same answer.
  [[nodiscard]] Result<void> build();

  /// Null until `build` has succeeded. It never waits.
  [[nodiscard]] VkPipeline pipeline() const { return ready_ ? **pipeline_ : VK_NULL_HANDLE; }

  /// The last frame that bound it, for the render thread alone.
  std::optional<std::int64_t> last_use;

 private:
  PipelineInputs inputs_;
  Stages words_;
  std::once_flag once_;
  Result<gpu::Owned<VkPipeline>> pipeline_;
  std::atomic<bool> ready_ = false;
};

}  // namespace kiln::runtime
