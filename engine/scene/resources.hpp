// The images, buffers and acceleration structures of whichever version of a scene is being drawn.
#pragma once

#include <map>
#include <span>

#include "engine/scene/acceleration_structure.hpp"
#include "engine/scene/buffer_requests.hpp"
#include "engine/scene/buffers.hpp"
#include "engine/scene/fragment_ids.hpp"
#include "engine/scene/images.hpp"
#include "engine/scene/multisampler.hpp"
#include "engine/scene/pass.hpp"
#include "engine/scene/supplied_images.hpp"

namespace kiln::scene {

/// By PassSpec::mesh.
using Structures = std::map<std::string, std::shared_ptr<AccelerationStructure>>;

/// The resources that one version of a scene needs, with new memory for those that change.
struct Reservation {
  struct ForImage {
    ImageRequest request;
    SceneImage::Memory memory;
  };

  std::map<std::string, ForImage, std::less<>> images;
  BufferRequests buffers;
  Structures structures;
};

class Resources {
 public:
  Resources(DescriptorArena& descriptors, Target target)
      : migrator_(descriptors, target),
        multisampler_(descriptors, target),
        fragment_ids_(descriptors, std::move(target)) {}

  /// Allocates what the passes' plans need. It leaves the resources in use alone, so they outlive a failure.
  /// A pass that sees a buffer differently from the one that writes it first gets an error.
  [[nodiscard]] Result<Reservation> reserve(const gpu::Vulkan& vk, const LoadedScene& loaded,
                                            std::span<Pass> passes, VkExtent2D picture);
  /// Makes, reshapes and retires resources, as the latest `reserve` has prepared.
  [[nodiscard]] Result<void> commit(const Recording& recording, Reservation reservation);
  /// Clears the images and the buffers. A `commit` must follow, which puts back meshes and addresses.
  void reset(const Recording& recording);

  /// The name must be one that a plan or the description gave to the last `commit`.
  [[nodiscard]] SceneImage& image(std::string_view name) { return images_.find(name)->second; }
  [[nodiscard]] StorageBuffer& buffer(std::string_view name) { return buffers_.find(name)->second; }
  [[nodiscard]] VkAccelerationStructureKHR structure(const std::string& mesh) const {
    return structures_.at(mesh)->handle();
  }
  [[nodiscard]] Surface& surface(const Descriptor& descriptor) {
    return descriptor.sees_old ? image(descriptor.resource).old() : image(descriptor.resource).current();
  }

  using Images = std::map<std::string, SceneImage, std::less<>>;
  using Buffers = std::map<std::string, StorageBuffer, std::less<>>;
  /// A stand-in's name is its binding's, a '/' and its element. Those that hold noise start with the '/'.
  [[nodiscard]] Images& images() { return images_; }
  /// One that no shader uses has no memory.
  [[nodiscard]] Buffers& buffers() { return buffers_; }

  [[nodiscard]] Multisampler& multisampler() { return multisampler_; }
  [[nodiscard]] FragmentIds& fragment_ids() { return fragment_ids_; }

  /// Null until a pass has written it.
  [[nodiscard]] SceneImage* picture();

  /// Of an image in texels, or of a buffer in elements.
  [[nodiscard]] Size size_of(std::string_view name) const;
  [[nodiscard]] Size size_of(const CountSpec& count) const;
  /// The product, up to `max_count`.
  [[nodiscard]] std::uint32_t total(const CountSpec& count) const;

 private:
  Result<void> request_images(const gpu::Vulkan& vk, const LoadedScene& loaded, std::span<const Pass> passes,
                              VkExtent2D picture, Reservation& reservation);
  Result<ImageRequest> request_for(const gpu::Vulkan& vk, const StandInImage& stand_in, VkExtent2D picture);
  Result<void> allocate(const gpu::Vulkan& vk, const Description& scene, Reservation& reservation) const;
  Result<std::shared_ptr<AccelerationStructure>> structure_of(const gpu::Vulkan& vk,
                                                              const LoadedScene& loaded,
                                                              const std::string& mesh);
  Result<void> commit_buffers(const Recording& recording, BufferRequests& requests);

  Images images_;
  Buffers buffers_;
  Structures structures_;
  /// Holds the shape that a lone shader traces.
  Assets stand_in_meshes_;
  /// The noise of stand-ins, by size and by whether it is for a cube.
  std::map<std::pair<Size, bool>, std::shared_ptr<const Asset>> patterns_;
  SuppliedImages supplied_;
  BufferMigrator migrator_;
  Multisampler multisampler_;
  FragmentIds fragment_ids_;
};

}  // namespace kiln::scene
