// Everything that a scene reads from disk, but for its shaders, which the runtime loads.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "engine/gpu/resources.hpp"
#include "shadergen/project/description.hpp"
#include "shadergen/project/saved_values.hpp"

namespace kiln::scene {

/// A texture or a mesh, in memory that the device can read.
struct Asset {
  /// A texture's texels. A mesh's vertices, then its indices.
  gpu::Buffer data;
  std::string_view format;
  std::array<std::uint32_t, 3> size{};
  VkDeviceSize index_offset = 0;
  std::uint32_t index_count = 0;
  /// A pattern, in the place of files that are absent.
  bool is_stand_in = false;
  /// The files that it came from, each with a hash of its bytes or 0 if it could not be read.
  std::vector<std::pair<std::filesystem::path, std::size_t>> sources;
};

struct Contents {
  Description description;
  SavedValues saved;
  /// By `texture_key`, or by a pass's `mesh`.
  std::map<std::string, std::shared_ptr<const Asset>> assets;
  /// Warnings, and errors that do not keep the scene from being drawn.
  Diagnostics diagnostics;
  /// Those that were read, or looked for.
  std::vector<std::filesystem::path> files;
  /// If a pass has surface vertices.
  std::optional<Shader> surface_vertices;
};

[[nodiscard]] std::string texture_key(const ImageSpec& image);

struct LoadRequest {
  /// A kiln.toml, a Shadertoy export or a shader.
  std::filesystem::path file;
  CompileOptions compile;
  /// May be empty.
  std::function<void(Description&)> adjust;
  /// Its assets are shared where their files have not changed. It may be null.
  std::shared_ptr<const Contents> earlier;
  /// Called with each file whose change calls for another load, before the file is read.
  std::function<void(const std::filesystem::path&)> depend_on;
};

/// Any thread may call it.
[[nodiscard]] Result<Contents> load_contents(const gpu::Vulkan& vk, const LoadRequest& request);

/// A mapped buffer that holds the parts one after another.
[[nodiscard]] Result<gpu::Buffer> upload(const gpu::Vulkan& vk, VkBufferUsageFlags usage,
                                         std::initializer_list<std::span<const std::byte>> parts);

}  // namespace kiln::scene
