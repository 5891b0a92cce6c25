// The attachment through which the probe learns which fragment a pixel has kept. The device's own depth test
// and order of primitives decide what it holds, as they do for the pass's targets.
#pragma once

#include <kiln/debug.hpp>

#include "engine/scene/descriptors.hpp"
#include "engine/scene/images.hpp"

namespace kiln::scene {

/// For a pass of which any part `blends`, or none.
[[nodiscard]] const Format& fragment_id_format(bool blends);
[[nodiscard]] bool can_draw_fragment_ids(const gpu::Vulkan& vk, const Target& target, bool blends,
                                         std::uint32_t samples);
/// For a pipeline that `blends`, or does not.
[[nodiscard]] VkPipelineColorBlendAttachmentState fragment_id_blend_state(bool blends);

class FragmentIds {
 public:
  /// Of what the watched pass draws to.
  struct Shape {
    const Format* format = nullptr;
    std::array<std::uint32_t, 2> size{};
    std::uint32_t samples = 1;
    std::uint32_t faces = 1;

    bool operator==(const Shape&) const = default;
  };

  FragmentIds(DescriptorArena& descriptors, Target target)
      : descriptors_(descriptors), target_(std::move(target)) {}

  /// Call it ahead of each repeat of the pass.
  [[nodiscard]] Result<void> prepare(const Recording& recording, const Shape& shape);
  [[nodiscard]] VkImageView view(std::uint32_t face) const { return *faces_[face]->image.view; }
  /// Call it after the last repeat. `target` is the first image that the pass draws to.
  [[nodiscard]] Result<void> answer(const Recording& recording, const FragmentIdRequest& request,
                                    SceneImage& target);
  /// Call it after any pass has written the image. One that also reads it passes the picture on, and hides
  /// none.
  void note_write(const Recording& recording, SceneImage& image, bool is_also_read);
  void forget(const Recording& recording);

 private:
  /// The pixel whose later changes are of interest.
  struct Followed {
    std::int64_t frame = -1;
    const SceneImage* image = nullptr;
    bool is_upside_down = false;
    FragmentIdRequest request;
  };

  Result<void> read_with_shader(const Recording& recording, const FragmentIdRequest& request,
                                std::uint32_t face);
  Result<VkPipeline> reader(const gpu::Vulkan& vk, bool of_one_pixel);

  DescriptorArena& descriptors_;
  Target target_;
  Shape shape_;
  std::vector<std::shared_ptr<Surface>> faces_;
  Followed followed_;
  gpu::Owned<VkDescriptorSetLayout> set_layout_;
  gpu::Owned<VkPipelineLayout> layout_;
  /// By whether they read one pixel, and the number of samples.
  std::map<std::pair<bool, std::uint32_t>, gpu::Owned<VkPipeline>> readers_;
};

}  // namespace kiln::scene
