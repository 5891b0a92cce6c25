// A scene's images on the device. They are kept by name, so their contents outlive reloads and resizes.
#pragma once

#include <memory>

#include "engine/scene/assets.hpp"
#include "engine/scene/barriers.hpp"
#include "engine/scene/recording.hpp"
#include "engine/scene/vulkan_formats.hpp"

namespace kiln::scene {

struct ImageRequest {
  const Format* format = nullptr;
  VkImageViewType view = VK_IMAGE_VIEW_TYPE_2D;
  std::array<std::uint32_t, 3> size{};
  bool mipmaps = false;
  /// Transfers need not be named.
  VkImageUsageFlags usage = 0;
  /// What it starts with. Zeros, or the farthest depth, when null.
  std::shared_ptr<const Asset> texture;
  /// It is never flipped for a shader whose y runs up, since its rows are data and not a picture.
  bool keeps_rows = false;
  /// The length of an array, in which a cube counts once.
  std::uint32_t layers = 1;

  [[nodiscard]] bool is_cube() const {
    return view == VK_IMAGE_VIEW_TYPE_CUBE || view == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY;
  }
  [[nodiscard]] std::uint32_t vulkan_layers() const { return layers * (is_cube() ? 6 : 1); }
  /// Of its first level.
  [[nodiscard]] std::uint64_t bytes() const {
    return std::uint64_t{format->texel_bytes} * size[0] * size[1] * size[2] * vulkan_layers();
  }
  bool operator==(const ImageRequest&) const = default;
};

/// Fails with "picture-size" past the limit that holds on any device.
[[nodiscard]] Result<void> check_size(const ImageRequest& request);

/// One Vulkan image. A scene's image has two of them once a pass reads what it also writes.
struct Surface {
  /// Records the barrier that this use needs, if any.
  void prepare(const gpu::Vulkan& vk, VkCommandBuffer cmd, const gpu::Access& access) {
    Barriers().image(history, image, access).record(vk, cmd);
  }
  /// The view that is drawn or stored to.
  [[nodiscard]] VkImageView first_level() const { return image.desc.levels > 1 ? *level_view : *image.view; }
  [[nodiscard]] VkImageView target(std::uint32_t face) const {
    return face_views.empty() ? first_level() : *face_views[face];
  }

  gpu::Image image;
  gpu::Owned<VkImageView> level_view;
  /// Of a cube that is drawn to.
  std::vector<gpu::Owned<VkImageView>> face_views;
  AccessHistory history;
  bool stale_mipmaps = true;
  /// Its mipmaps came with its texture. They are copied along with the first level, and never made from it.
  bool has_given_mipmaps = false;
};

class SceneImage {
 public:
  struct Memory {
    std::shared_ptr<Surface> current;
    std::shared_ptr<Surface> old;
  };

  /// What `reshape` needs: nothing, if it has that shape already.
  [[nodiscard]] Result<Memory> allocate(const gpu::Vulkan& vk, const ImageRequest& request) const;
  /// Takes a new size, format or usage. What it held is scaled and converted to fit, where the device can.
  /// What Shadertoy's dialect drew is cropped instead, since such shaders keep state at fixed texels.
  void reshape(const Recording& recording, const ImageRequest& request, Memory memory);
  /// Gives it the contents that it started with.
  void reset(const Recording& recording);
  void retire(const Recording& recording);

  /// Flips the rows if they are not that way up already.
  [[nodiscard]] Result<void> orient(const Recording& recording, bool upside_down);
  void refresh_mipmaps(const gpu::Vulkan& vk, VkCommandBuffer cmd);
  /// Moves the contents to `old`, for a pass that reads what it writes. With `keep`, `current` has them too.
  [[nodiscard]] Result<void> fork(const Recording& recording, bool keep);
  void copy_from(const Recording& recording, SceneImage& source);
  void upload(const Recording& recording, const VkDescriptorBufferInfo& texels);
  void note_write(std::int64_t frame, bool upside_down);
  /// Blits it right way up over an image of its size, in the layout TRANSFER_DST_OPTIMAL.
  void blit_to(const gpu::Vulkan& vk, VkCommandBuffer cmd, VkImage destination);
  /// The same over an image of any size.
  void stretch_to(const gpu::Vulkan& vk, VkCommandBuffer cmd, VkImage destination, VkExtent2D size);

  [[nodiscard]] Surface& current() { return *current_; }
  /// What `fork` moved the contents to.
  [[nodiscard]] Surface& old() { return *old_; }
  [[nodiscard]] const ImageRequest& shape() const { return shape_; }
  [[nodiscard]] bool is_upside_down() const { return upside_down_; }
  [[nodiscard]] bool can_blit() const { return can_blit_; }
  [[nodiscard]] bool can_filter() const { return can_filter_; }
  /// The last frame in which it lost its contents, and the last in which a pass wrote it. -1 for none.
  [[nodiscard]] std::int64_t last_reset() const { return last_reset_; }
  [[nodiscard]] std::int64_t written() const { return written_; }

 private:
  ImageRequest shape_;
  std::shared_ptr<Surface> current_;
  std::shared_ptr<Surface> old_;
  bool can_blit_ = false;
  bool can_filter_ = false;
  bool upside_down_ = false;
  std::int64_t last_reset_ = -1;
  std::int64_t written_ = -1;
};

}  // namespace kiln::scene
