#include "engine/scene/assets.hpp"

#include <algorithm>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "engine/media/geometry.hpp"
#include "engine/media/textures.hpp"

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

Result<void> Assets::load(const Source& source, const std::string& key,
                          const std::function<Result<Asset>(const FileReader&)>& make) {
  if (assets_.contains(key)) return {};
  const auto is_unchanged = [&](const auto& file) { return hash_of(source.read(file.first)) == file.second; };
  if (source.earlier != nullptr && source.earlier->assets_.contains(key) &&
      std::ranges::all_of(source.earlier->assets_.at(key)->sources, is_unchanged)) {
    assets_[key] = source.earlier->assets_.at(key);
    return {};
  }
  decltype(Asset::sources) sources;
  const auto read_and_note = [&](const std::filesystem::path& file) {
    Result<std::string> bytes = source.read(file);
    sources.emplace_back(file, hash_of(bytes));
    return bytes;
  };
  KILN_TRY(Asset asset, make(read_and_note));
  asset.sources = std::move(sources);
  assets_[key] = std::make_shared<const Asset>(std::move(asset));
  return {};
}

Result<void> Assets::load_texture(const Source& source, const ImageSpec& image) {
  return load(source, texture_key(image), [&](const FileReader& read) -> Result<Asset> {
    Result<media::Texels> texels = media::load_texture(
        {image.files, image.kind == ImageKind::volume, image.srgb, image.flip, image.linear}, read);
    if (texels) return upload_texture(source.vk, *texels);
    const auto is_missing = [](const Diagnostic& error) { return error.code == codes::file_missing; };
    if (!image.optional || !std::ranges::all_of(texels.error(), is_missing)) return errors_of(texels);
    return make_stand_in(source.vk, stand_in_size(image.kind), image.kind == ImageKind::cube);
  });
}

Result<void> Assets::load_mesh(const Source& source, const std::string& name) {
  return load(source, name, [&](const FileReader& read) -> Result<Asset> {
    KILN_TRY(const media::Geometry geometry, utf8_path(name).has_extension()
                                                 ? media::load_gltf(utf8_path(name), read)
                                                 : media::make_shape(name));
    const auto vertices = std::as_bytes(std::span(geometry.vertices));
    KILN_TRY(gpu::Buffer data,
             upload(source.vk, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT,
                    {vertices, std::as_bytes(std::span(geometry.indices))}));
    return Asset{.data = std::move(data),
                 .index_offset = vertices.size(),
                 .index_count = gpu::count(geometry.indices)};
  });
}

const std::shared_ptr<const Asset>& Assets::texture(const ImageSpec& image) const {
  return assets_.at(texture_key(image));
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
