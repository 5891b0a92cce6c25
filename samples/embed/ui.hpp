// Dear ImGui through its stock GLFW and Vulkan backends. It knows nothing of Kiln either.
#pragma once

#include "renderer.hpp"

namespace sample {

class Ui {
 public:
  explicit Ui(const Renderer& renderer);
  ~Ui();
  Ui(const Ui&) = delete;
  Ui& operator=(const Ui&) = delete;

  void begin_frame() const;
  void draw(VkCommandBuffer cmd) const;

 private:
  VkDevice device_;
  VkDescriptorPool pool_{};
};

}  // namespace sample
