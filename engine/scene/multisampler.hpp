// A multisampled pass draws to multisampled copies of its attachments, and resolves them as it ends. Every
// other use of an image sees only the resolved one.
#pragma once

#include <map>

#include "engine/scene/descriptors.hpp"
#include "engine/scene/images.hpp"

namespace kiln::scene {

class Multisampler {
 public:
  Multisampler(DescriptorArena& descriptors, Target target)
      : descriptors_(descriptors), target_(std::move(target)) {}

  /// Makes the image's copy ready to be drawn to. With `loads`, it holds what the image does: its own samples
  /// if they are from this frame, and else the image's texels. Call it ahead of the pass's barriers.
  [[nodiscard]] Result<void> prepare(const Recording& recording, const std::string& name, SceneImage& image,
                                     std::uint32_t samples, bool loads);
  /// Makes an attachment of the image draw to its copy, and resolve to where it drew.
  void redirect(const std::string& name, const SceneImage& image, std::uint32_t samples,
                VkRenderingAttachmentInfo& attachment) const;
  /// Call it after any pass has written the image.
  void note_write(const std::string& name, const SceneImage& image, std::uint32_t samples);
  /// Call it when images may have changed their shapes.
  void forget(const Recording& recording);

 private:
  struct Copy {
    std::shared_ptr<Surface> surface;
    /// The frame in which the image was resolved from it, and which way up, unless it was written since.
    std::optional<std::pair<std::int64_t, bool>> resolved;
  };

  Result<void> fill(const Recording& recording, SceneImage& image, Surface& copy);
  Result<VkPipeline> fill_pipeline(const gpu::Vulkan& vk, const Format& format,
                                   VkSampleCountFlagBits samples);

  DescriptorArena& descriptors_;
  Target target_;
  /// By the image's name, and the number of samples.
  std::map<std::string, std::map<std::uint32_t, Copy>> copies_;
  gpu::Owned<VkDescriptorSetLayout> set_layout_;
  gpu::Owned<VkPipelineLayout> layout_;
  std::map<std::pair<const Format*, VkSampleCountFlagBits>, gpu::Owned<VkPipeline>> pipelines_;
};

inline constexpr gpu::Access depth_attachment{
    VK_PIPELINE_STAGE_2_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_2_LATE_FRAGMENT_TESTS_BIT,
    VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_READ_BIT | VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT,
    VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
/// Of a depth attachment that is resolved, or resolved to. Vulkan counts that as a colour attachment's work.
inline constexpr gpu::Access resolved_depth{depth_attachment.stages | gpu::colour_attachment.stages,
                                            depth_attachment.access | gpu::colour_attachment.access,
                                            depth_attachment.layout};

/// The numbers of samples with which the device draws to the format, as a bit for each.
[[nodiscard]] VkSampleCountFlags sample_counts(const gpu::Vulkan& vk, const Format& format);

}  // namespace kiln::scene
