// The two usual ways to reload. They are told of a save at once, and neither validates nor reflects.
#pragma once

#include "tools/bench/reload/canvas.hpp"

namespace kiln::bench {

class Peers {
 public:
  Peers(const Setup& setup, Canvas& canvas);

  /// Each saves the Shadertoy source, compiles it, builds a pipeline and draws, and returns the milliseconds
  /// that took. They throw if it does not compile.
  double with_glslc(const std::string& source);
  double with_glslang(const std::string& source);

 private:
  using Words = std::vector<std::uint32_t>;

  double reload(const std::string& source, const std::function<Words()>& compile);

  const gpu::Vulkan& vk_;
  Canvas& canvas_;
  std::filesystem::path file_;
  std::string prelude_;
  gpu::Owned<VkShaderModule> vertex_;
};

}  // namespace kiln::bench
