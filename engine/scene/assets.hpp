// The textures and meshes of a scene, as engine/media loads them, in buffers that the device can read.
#pragma once

#include <map>
#include <memory>

#include "engine/gpu/resources.hpp"
#include "engine/scene/description.hpp"

namespace kiln::scene {

using Size = std::array<std::uint32_t, 3>;

struct Asset {
  /// A texture's texels, or a mesh's vertices and then its indices.
  gpu::Buffer data;
  std::string_view format;
  Size size{};
  /// As in media::Texels.
  ImageKind kind = ImageKind::flat;
  std::uint32_t layers = 1;
  std::uint32_t levels = 1;
  VkDeviceSize index_offset = 0;
  std::uint32_t index_count = 0;
  /// It is noise, in the place of files that are absent.
  bool is_stand_in = false;
  /// The files that it came from, each with a hash of its bytes or 0 if it could not be read.
  std::vector<std::pair<std::filesystem::path, std::size_t>> sources;
};

class Assets {
 public:
  /// What loading needs. An asset of `earlier`, which may be null, is shared if its files have not changed.
  struct Source {
    const gpu::Vulkan& vk;
    FileReader read;
    const Assets* earlier;
  };

  [[nodiscard]] Result<void> load_texture(const Source& source, const ImageSpec& image);
  /// `name` is a shape's name or a glTF file's path.
  [[nodiscard]] Result<void> load_mesh(const Source& source, const std::string& name);

  /// These must have been loaded.
  [[nodiscard]] const std::shared_ptr<const Asset>& texture(const ImageSpec& image) const;
  [[nodiscard]] const Asset& mesh(const std::string& name) const { return *assets_.at(name); }

 private:
  Result<void> load(const Source& source, const std::string& key,
                    const std::function<Result<Asset>(const FileReader&)>& make);

  std::map<std::string, std::shared_ptr<const Asset>> assets_;
};

/// The size of the noise that stands in for a texture. A cube has six layers of it.
[[nodiscard]] Size stand_in_size(ImageKind kind);
[[nodiscard]] Result<Asset> make_stand_in(const gpu::Vulkan& vk, Size size, bool is_cube);

/// A mapped buffer that holds the parts one after another.
[[nodiscard]] Result<gpu::Buffer> upload(const gpu::Vulkan& vk, VkBufferUsageFlags usage,
                                         std::initializer_list<std::span<const std::byte>> parts);

}  // namespace kiln::scene
