// The images and buffers of whichever version of a scene is being drawn.
#pragma once

#include <map>
#include <span>

#include "engine/scene/buffers.hpp"
#include "engine/scene/images.hpp"
#include "engine/scene/pass.hpp"

namespace kiln::scene {

using Size = std::array<std::uint32_t, 3>;

class Resources {
 public:
  Resources(Descriptors& descriptors, Target target) : shaper_(descriptors, std::move(target)) {}

  /// Makes, reshapes and retires resources to suit the passes' plans. A pass that sees a buffer differently
  /// from the one that writes it first gets an error.
  [[nodiscard]] Result<void> provide(const Recording& recording, const Contents& contents,
                                     std::span<Pass> passes, VkExtent2D picture);

  /// The name must be one that a plan or the description gave to a `provide` that succeeded.
  [[nodiscard]] Image& image(std::string_view name) { return images_.find(name)->second; }
  [[nodiscard]] StorageBuffer& buffer(std::string_view name) { return buffers_.find(name)->second; }

  using Images = std::map<std::string, Image, std::less<>>;
  using Buffers = std::map<std::string, StorageBuffer, std::less<>>;
  /// A stand-in's name is its binding's, a '/' and its element. Patterns' names start with the '/'.
  [[nodiscard]] Images& images() { return images_; }
  /// One that no shader uses has no memory.
  [[nodiscard]] Buffers& buffers() { return buffers_; }

  /// Null until a pass has written it.
  [[nodiscard]] Image* picture();

  /// Of an image in texels, or of a buffer in elements.
  [[nodiscard]] Size size_of(std::string_view name) const;
  [[nodiscard]] Size size_of(const Count& count) const;
  /// The product, up to `max_count`.
  [[nodiscard]] std::uint32_t total(const Count& count) const;

 private:
  using ImageRequests = std::map<std::string, ImageRequest, std::less<>>;

  Result<void> provide_images(const Recording& recording, const Contents& contents,
                              std::span<const Pass> passes, VkExtent2D picture);
  Result<ImageRequest> request_for(const gpu::Vulkan& vk, const StandInImage& stand_in, VkExtent2D picture);
  Result<void> provide_buffers(const Recording& recording, const Description& scene, std::span<Pass> passes,
                               VkExtent2D picture);

  Images images_;
  Buffers buffers_;
  /// By size and layers.
  std::map<Size, std::shared_ptr<const Asset>> patterns_;
  BufferShaper shaper_;
};

}  // namespace kiln::scene
