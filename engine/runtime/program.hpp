// The words of a pipeline's stages, and the VkPipeline that they become when someone needs it.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include "engine/runtime/context.hpp"
#include "engine/runtime/recipe.hpp"

namespace kiln::reload {

/// What the plain program and the twin of one structure have in common.
struct Blueprint {
  const Context& context;
  std::shared_ptr<const Recipe> recipe;
  std::shared_ptr<const Layout> layout;
  std::shared_ptr<const std::vector<Shader>> shaders;
};

class Program {
 public:
  using Stages = std::vector<std::vector<std::uint32_t>>;

  /// Words that are not the shader's own are legalized and validated when the pipeline is built, and not
  /// before, so that a number edit does not pay for it.
  Program(Blueprint blueprint, Stages words) : blueprint_(std::move(blueprint)), words_(std::move(words)) {}

  [[nodiscard]] const Stages& words() const { return words_; }

  /// Calls the driver the first time. Other callers wait for that, and get the same answer.
  [[nodiscard]] Result<void> build();

  /// Null until `build` has succeeded. It never waits.
  [[nodiscard]] VkPipeline pipeline() const { return ready_ ? **pipeline_ : VK_NULL_HANDLE; }

  /// The last frame that bound it, for the render thread alone.
  std::optional<std::int64_t> last_use;

 private:
  Blueprint blueprint_;
  Stages words_;
  std::once_flag once_;
  Result<gpu::Owned<VkPipeline>> pipeline_;
  std::atomic<bool> ready_ = false;
};

}  // namespace kiln::reload
