// Draws a fragment shader in one way, whoever built its pipeline.
#pragma once

#include <deque>
#include <functional>

#include "engine/app/frames.hpp"
#include "tools/bench/reload/shader_inputs.hpp"

namespace kiln::bench {

class Canvas {
 public:
  static constexpr VkFormat format = VK_FORMAT_R8G8B8A8_UNORM;

  explicit Canvas(const Setup& setup);

  /// Makes the inputs that the shader needs, and draws with those from now on.
  void suit(const std::filesystem::path& file);
  [[nodiscard]] const ShaderInputs& inputs() const { return inputs_.back(); }

  /// Waits for the pipeline, and throws if there is none. It calls `suit`, unless the inputs fit already.
  Pipeline load(Runtime& runtime, const std::filesystem::path& file);

  /// These return once the frame has finished.
  void draw(VkPipeline pipeline);
  void draw(Runtime& runtime, Pipeline pipeline, int repeats = 1);

  [[nodiscard]] std::vector<std::byte> pixels();

 private:
  void fill_noise();
  void run(const std::function<void(const gpu::Frame&)>& record);
  void cover(VkCommandBuffer cmd, int repeats);

  const Setup& setup_;
  const gpu::Vulkan& vk_;
  VkExtent2D size_;
  gpu::Image picture_;
  gpu::Image noise_;
  gpu::Owned<VkSampler> sampler_;
  /// The earlier ones last, since pipelines may still have their layouts.
  std::deque<ShaderInputs> inputs_;
  std::unique_ptr<app::Frames> frames_;
};

}  // namespace kiln::bench
