#include "engine/scene/assets.hpp"

#include <algorithm>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "engine/media/environment.hpp"
#include "engine/media/textures.hpp"
#include "engine/scene/mesh.hpp"

namespace kiln::scene {
namespace {

std::size_t hash_of(const Result<std::string>& bytes) { return bytes ? std::hash<std::string>{}(*bytes) : 0; }

std::string texture_key(const ImageSpec& image) {
  std::string key = fmt::format("{:d}{:d}{:d}", image.srgb, image.flip, image.linear);
  for (const std::filesystem::path& file : image.files) key += '\0' + to_utf8(file);
  return key;
}

Result<Asset> upload_texture(const gpu::Vulkan& vk, const media::Texels& texels) {
  KILN_TRY(gpu::Buffer data,
           upload(vk, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, {std::as_bytes(std::span(texels.bytes))}));
  return Asset{std::move(data), texels.format, texels.size, texels.kind, texels.layers, texels.levels};
}

}  // namespace

template <class T, class Make>
Result<void> Assets::load(const Source& source, Shelf<T> Assets::* shelf, const std::string& key,
                          const Make& make) {
  if ((this->*shelf).contains(key)) return {};
  const bool was_loaded = source.earlier != nullptr && (source.earlier->*shelf).contains(key);
  const std::shared_ptr<const T> earlier = was_loaded ? (source.earlier->*shelf).at(key) : nullptr;
  const auto is_unchanged = [&](const auto& file) { return hash_of(source.read(file.first)) == file.second; };
  if (earlier && std::ranges::all_of(earlier->sources, is_unchanged)) {
    (this->*shelf)[key] = earlier;
    return {};
  }
  AssetSources sources;
  const auto read_and_note = [&](const std::filesystem::path& file) {
    Result<std::string> bytes = source.read(file);
    sources.emplace_back(file, hash_of(bytes));
    return bytes;
  };
  KILN_TRY(T asset, make(read_and_note, earlier.get()));
  asset.sources = std::move(sources);
  (this->*shelf)[key] = std::make_shared<const T>(std::move(asset));
  return {};
}

Result<void> Assets::load_texture(const Source& source, const ImageSpec& image) {
  return load(
      source, &Assets::textures_, texture_key(image),
      [&](const FileReader& read, const Asset*) -> Result<Asset> {
        Result<media::Texels> texels = media::load_texture(
            {image.files, image.kind == ImageKind::volume, image.srgb, image.flip, image.linear}, read);
        if (texels) return upload_texture(source.vk, *texels);
        const auto is_missing = [](const Diagnostic& error) { return error.code == codes::file_missing; };
        if (!image.optional || !std::ranges::all_of(texels.error(), is_missing)) return errors_of(texels);
        return make_stand_in(source.vk, stand_in_size(image.kind), image.kind == ImageKind::cube);
      });
}

Result<void> Assets::load_mesh(const Source& source, const std::string& name) {
  return load(source, &Assets::meshes_, name,
              [&](const FileReader& read, const Mesh* earlier) -> Result<Mesh> {
                const std::filesystem::path file = utf8_path(name);
                KILN_TRY(media::Model model,
                         file.has_extension() ? media::load_model(file, read) : media::shape_model(name));
                return upload_mesh(source.vk, std::move(model), earlier);
              });
}

Result<void> Assets::load_environment(const Source& source, const std::string& file) {
  const auto make = [&](const FileReader& read, const EnvironmentMaps*) -> Result<EnvironmentMaps> {
    Result<media::Environment> environment = read(utf8_path(file)).and_then(media::prefilter_panorama);
    if (environment) return upload_environment(source.vk, *environment);
    blame(environment.error(), file);
    return errors_of(environment);
  };
  return load(source, &Assets::environments_, file, make);
}

const std::shared_ptr<const Asset>& Assets::texture(const ImageSpec& image) const {
  return textures_.at(texture_key(image));
}

Result<std::shared_ptr<const Asset>> share_texture(const gpu::Vulkan& vk, const media::Texels& texels) {
  KILN_TRY(Asset texture, upload_texture(vk, texels));
  return std::make_shared<const Asset>(std::move(texture));
}

Result<EnvironmentMaps> upload_environment(const gpu::Vulkan& vk, const media::Environment& environment) {
  EnvironmentMaps maps;
  KILN_TRY(maps.panorama, share_texture(vk, environment.panorama));
  KILN_TRY(maps.specular, share_texture(vk, environment.specular));
  KILN_TRY(maps.irradiance, share_texture(vk, environment.irradiance));
  return maps;
}

Size stand_in_size(ImageKind kind) {
  if (kind == ImageKind::volume) return {32, 32, 32};
  const std::uint32_t side = kind == ImageKind::cube ? 64 : 256;
  return {side, side, 1};
}

Result<Asset> make_stand_in(const gpu::Vulkan& vk, Size size, bool is_cube) {
  KILN_TRY(
      Asset asset,
      upload_texture(vk, {"rgba8", size, media::noise_texture({size[0], size[1], is_cube ? 6 : size[2]})}));
  asset.is_stand_in = true;
  return asset;
}

Result<gpu::Buffer> upload(const gpu::Vulkan& vk, VkBufferUsageFlags usage,
                           std::initializer_list<std::span<const std::byte>> parts) {
  VkDeviceSize size = 0;
  for (const auto part : parts) size += part.size();
  KILN_TRY(gpu::Buffer buffer, gpu::create_buffer(vk, size, usage, gpu::Memory::upload));
  auto out = buffer.bytes.begin();
  for (const auto part : parts) out = std::ranges::copy(part, out).out;
  return buffer;
}

}  // namespace kiln::scene
