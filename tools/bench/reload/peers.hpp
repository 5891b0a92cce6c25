// The usual ways to reload. They are told of a save at once, and neither validates nor reflects.
#pragma once

#include "tools/bench/reload/canvas.hpp"
#include "tools/bench/reload/edits.hpp"

namespace kiln::bench {

/// For the shader that the canvas is suited to.
class Peers {
 public:
  /// In milliseconds.
  struct Times {
    double compile = 0;
    double to_pixel = 0;
  };

  Peers(const Setup& setup, Canvas& canvas, bool is_shadertoy);

  /// Each saves the main file, compiles it, builds a pipeline and draws. They throw if it does not compile.
  Times with_glslc(const Edit& edit);
  Times with_glslang(const Edit& edit);
  /// It keeps the vertex stage in a pipeline library. Nothing, on a device without those.
  std::optional<Times> with_glslang_and_libraries(const Edit& edit);

  /// Draws again with the last pipeline that they built.
  void draw() { canvas_.draw(*pipeline_); }

 private:
  using Compile = std::vector<std::uint32_t> (*)(const std::filesystem::path&);

  Times reload(const Edit& edit, Compile compile, bool links);
  [[nodiscard]] VkPipeline create_pipeline(VkShaderModule fragment, bool links);

  const Setup& setup_;
  const gpu::Vulkan& vk_;
  Canvas& canvas_;
  /// What goes round a Shadertoy shader.
  std::string prelude_;
  std::string epilogue_;
  gpu::Owned<VkShaderModule> vertex_;
  gpu::Owned<VkPipeline> vertex_library_;
  gpu::Owned<VkPipeline> fragment_library_;
  gpu::Owned<VkPipeline> pipeline_;
};

}  // namespace kiln::bench
