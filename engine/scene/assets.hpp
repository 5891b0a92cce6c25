// The textures, meshes and environment of a scene, as engine/media loads them, in buffers that the device can
// read.
#pragma once

#include <map>
#include <memory>

#include "engine/gpu/resources.hpp"
#include "engine/scene/description.hpp"

namespace kiln::media {
struct Environment;
struct Texels;
}  // namespace kiln::media

namespace kiln::scene {

using Size = std::array<std::uint32_t, 3>;

/// The files that something came from, each with a hash of its bytes or 0 if it could not be read.
using AssetSources = std::vector<std::pair<std::filesystem::path, std::size_t>>;

/// A texture.
struct Asset {
  /// Its texels.
  gpu::Buffer data;
  std::string_view format;
  Size size{};
  /// As in media::Texels.
  ImageKind kind = ImageKind::flat;
  std::uint32_t layers = 1;
  std::uint32_t levels = 1;
  /// It is noise, in the place of files that are absent.
  bool is_stand_in = false;
  AssetSources sources;
};

/// As in media::Environment.
struct EnvironmentMaps {
  std::shared_ptr<const Asset> panorama;
  std::shared_ptr<const Asset> specular;
  std::shared_ptr<const Asset> irradiance;
  AssetSources sources;
};

struct Mesh;

class Assets {
 public:
  /// What loading needs. An asset of `earlier`, which may be null, is shared if its files have not changed.
  struct Source {
    const gpu::Vulkan& vk;
    FileReader read;
    const Assets* earlier;
  };

  [[nodiscard]] Result<void> load_texture(const Source& source, const ImageSpec& image);
  /// `name` is a shape's name or a model's path.
  [[nodiscard]] Result<void> load_mesh(const Source& source, const std::string& name);
  [[nodiscard]] Result<void> load_environment(const Source& source, const std::string& file);

  /// These must have been loaded.
  [[nodiscard]] const std::shared_ptr<const Asset>& texture(const ImageSpec& image) const;
  [[nodiscard]] const Mesh& mesh(const std::string& name) const { return *meshes_.at(name); }
  [[nodiscard]] const EnvironmentMaps& environment(const std::string& file) const {
    return *environments_.at(file);
  }
  /// Null if it has not been loaded.
  [[nodiscard]] std::shared_ptr<const Mesh> share_mesh(const std::string& name) const {
    return meshes_.contains(name) ? meshes_.at(name) : nullptr;
  }

 private:
  template <class T>
  using Shelf = std::map<std::string, std::shared_ptr<const T>>;

  /// `make` gets a reader, and the earlier asset of that key or null.
  template <class T, class Make>
  Result<void> load(const Source& source, Shelf<T> Assets::* shelf, const std::string& key, const Make& make);

  Shelf<Asset> textures_;
  Shelf<Mesh> meshes_;
  Shelf<EnvironmentMaps> environments_;
};

[[nodiscard]] Result<std::shared_ptr<const Asset>> share_texture(const gpu::Vulkan& vk,
                                                                 const media::Texels& texels);
[[nodiscard]] Result<EnvironmentMaps> upload_environment(const gpu::Vulkan& vk,
                                                         const media::Environment& environment);

/// The size of the noise that stands in for a texture. A cube has six layers of it.
[[nodiscard]] Size stand_in_size(ImageKind kind);
[[nodiscard]] Result<Asset> make_stand_in(const gpu::Vulkan& vk, Size size, bool is_cube);

/// A mapped buffer that holds the parts one after another.
[[nodiscard]] Result<gpu::Buffer> upload(const gpu::Vulkan& vk, VkBufferUsageFlags usage,
                                         std::initializer_list<std::span<const std::byte>> parts);

}  // namespace kiln::scene
