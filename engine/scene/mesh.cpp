#include "engine/scene/mesh.hpp"

#include <algorithm>
#include <atomic>
#include <thread>

#include <fmt/core.h>

#include "engine/scene/acceleration_structure.hpp"
#include "engine/scene/materials.hpp"
#include "shadergen/base/job_queue.hpp"

namespace kiln::scene {
namespace {

constexpr std::uint32_t max_mesh_textures = 4096;
constexpr std::uint64_t max_mesh_texture_bytes = std::uint64_t{1} << 32;
constexpr unsigned max_decoding_threads = 8;

void order_parts(const media::Model& model, Mesh& mesh) {
  std::vector<media::Part> parts = model.parts;
  const auto group = [](const media::Part& part) { return std::pair(part.kind, part.material); };
  std::ranges::stable_sort(parts, {}, group);
  std::vector<media::Part>& solid = mesh.solid_parts;
  for (const media::Part& part : parts) {
    const PartStyle style{part.kind, model.materials[part.material].alpha_mode == media::AlphaMode::blend};
    if (style != PartStyle()) mesh.special_styles.insert(style);
    if (part.kind == media::PartKind::triangles) mesh.index_count += part.index_count;
    if (style.blends) {
      mesh.blended_parts.push_back(part);
    } else if (!solid.empty() && group(solid.back()) == group(part) &&
               solid.back().first_index + solid.back().index_count == part.first_index) {
      solid.back().index_count += part.index_count;
    } else {
      solid.push_back(part);
    }
  }
}

/// Decodes each image once for each colour space that it is used in, on several threads.
class TextureLoader {
 public:
  TextureLoader(const gpu::Vulkan& vk, const media::Model& model, const Mesh* earlier, Mesh& mesh)
      : vk_(vk), model_(model), earlier_(earlier), mesh_(mesh) {}

  /// Returns the texture's name. It is ready once `finish` has returned.
  const std::string& load(std::uint32_t index, media::TextureRole role) {
    const bool srgb = holds_srgb(role);
    std::string& name = names_[{index, srgb}];
    if (!name.empty()) return name;
    const media::ModelImage& image = model_.images[index];
    name = fmt::format("{}_texture/{:x}", role_name(role),
                       image.bytes ? std::hash<std::string>{}(*image.bytes) : std::size_t{index});
    const auto [entry, is_new] = mesh_.textures.try_emplace(name);
    if (!is_new) return name;
    if (mesh_.textures.size() > most_textures_) {
      entry->second =
          fail(codes::scene_limit, fmt::format("a model may have {} textures", most_textures_), image.file);
    } else if (earlier_ != nullptr && earlier_->textures.contains(name) && earlier_->textures.at(name)) {
      entry->second = earlier_->textures.at(name);
      bytes_ += (*entry->second)->data.size;
    } else {
      jobs_.run([this, &image, srgb, &texture = entry->second] {
        texture = decode(image, srgb);
        if (!texture) blame_image(image, texture.error());
      });
    }
    return name;
  }

  void finish() { jobs_.wait_until_idle(); }

 private:
  Result<std::shared_ptr<const Asset>> decode(const media::ModelImage& image, bool srgb) {
    if (!image.bytes) return tl::unexpected(image.bytes.error());
    if (bytes_ > max_mesh_texture_bytes) {
      return fail(codes::scene_limit,
                  fmt::format("a model's textures may have {} GiB in all", max_mesh_texture_bytes >> 30));
    }
    // 16-bit sRGB would become 32-bit floats, which not every device filters.
    KILN_TRY(const media::Texels texels,
             media::decode_picture(*image.bytes, {.srgb = srgb, .linear = !srgb, .eight_bits = srgb}));
    if (texels.kind != ImageKind::flat || format_named(texels.format).texel() != BaseType::floating)
      return fail(codes::texture_unreadable, "a material's texture must be a 2D picture of colours");
    bytes_ += texels.bytes.size();
    return share_texture(vk_, texels);
  }

  static void blame_image(const media::ModelImage& image, Diagnostics& errors) {
    for (Diagnostic& error : errors) {
      if (error.file.empty() && !image.place.empty()) error.message = image.place + ": " + error.message;
    }
    blame(errors, image.file);
  }

  const gpu::Vulkan& vk_;
  const media::Model& model_;
  const Mesh* earlier_;
  Mesh& mesh_;
  /// Each takes two allocations, and a reload needs room for as many again.
  std::size_t most_textures_ =
      std::min(max_mesh_textures, vk_.properties.limits.maxMemoryAllocationCount / 4);
  std::map<std::pair<std::uint32_t, bool>, std::string> names_;
  std::atomic<std::uint64_t> bytes_ = 0;
  JobQueue jobs_{std::clamp(std::thread::hardware_concurrency(), 1U, max_decoding_threads)};
};

}  // namespace

Result<Mesh> upload_mesh(const gpu::Vulkan& vk, media::Model model, const Mesh* earlier) {
  for (media::Vertex& vertex : model.geometry.vertices)
    vertex.uv_from_bottom = {vertex.uv[0], 1 - vertex.uv[1]};
  const auto vertices = std::as_bytes(std::span(model.geometry.vertices));
  Mesh mesh{.vertex_count = gpu::count(model.geometry.vertices),
            .index_offset = vertices.size(),
            .bounds = model.bounds,
            .omissions = std::move(model.omissions)};
  KILN_TRY(mesh.data, upload(vk,
                             VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
                                 VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | structure_input_usage(vk),
                             {vertices, std::as_bytes(std::span(model.geometry.indices))}));
  model.geometry = {};
  order_parts(model, mesh);

  TextureLoader loader(vk, model, earlier, mesh);
  for (const media::Part& part : model.parts) {
    if (mesh.materials.contains(part.material)) continue;
    MeshMaterial& material = mesh.materials[part.material] = {model.materials[part.material]};
    for (std::size_t role = 0; role < material.textures.size(); ++role) {
      if (const std::optional<std::uint32_t> image = material.values.textures[role].image)
        material.textures[role] = loader.load(*image, static_cast<media::TextureRole>(role));
    }
  }
  loader.finish();
  return mesh;
}

}  // namespace kiln::scene
