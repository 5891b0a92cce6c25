// Draws a pass's mesh: whole, or part by part with each one's material.
#include <algorithm>
#include <cstddef>

#include "engine/scene/materials.hpp"
#include "engine/scene/record_pass.hpp"

namespace kiln::scene {
namespace {

class MeshDrawer {
 public:
  MeshDrawer(const FrameContext& frame, Pass& pass, const PassView& view)
      : frame_(frame), pass_(pass), view_(view) {}

  Result<void> draw() {
    bind_buffers();
    if (!pass_.plan->uses_materials) {
      KILN_CHECK(bind_inputs(frame_, pass_, view_));
      if (mesh_.index_count != 0) {
        draw_indices({.index_count = mesh_.index_count}, stated_cull_);
        return {};
      }
    }
    for (const media::Part& part : mesh_.solid_parts) KILN_CHECK(draw_part(part, false));
    for (const media::Part* part : blended_from_the_back()) KILN_CHECK(draw_part(*part, true));
    // For a cube's next face.
    use_style({});
    return {};
  }

 private:
  void bind_buffers() {
    const std::array buffers{*mesh_.data.handle, *mesh_.data.handle};
    const std::array<VkDeviceSize, 2> starts{
        0, pass_.plan->tints_colours ? offsetof(media::Vertex, colour) : offsetof(media::Vertex, own_colour)};
    vk_.CmdBindVertexBuffers(cmd_, 0, gpu::count(buffers), buffers.data(), starts.data());
    vk_.CmdBindIndexBuffer(cmd_, *mesh_.data.handle, mesh_.index_offset, VK_INDEX_TYPE_UINT32);
  }

  [[nodiscard]] std::vector<const media::Part*> blended_from_the_back() const {
    const Camera::Matrix view = frame_.builtins.view();
    std::vector<const media::Part*> parts;
    parts.reserve(mesh_.blended_parts.size());
    for (const media::Part& part : mesh_.blended_parts) parts.push_back(&part);
    // The camera looks along -z. Parts that are equally far keep the file's order.
    std::ranges::sort(parts, {}, [&](const media::Part* part) {
      const auto [x, y, z] = part->centre;
      return std::pair(view[2] * x + view[6] * y + view[10] * z, part->first_index);
    });
    return parts;
  }

  bool use_style(PartStyle style) {
    if (style != style_ && pass_.pipeline->bind_style(vk_, cmd_, style)) style_ = style;
    return style == style_;
  }

  Result<void> draw_part(const media::Part& part, bool blends) {
    if (!use_style({part.kind, blends})) return {};
    const MeshMaterial& material = mesh_.materials.at(part.material);
    if (pass_.plan->uses_materials && std::exchange(view_.material, &material) != &material)
      KILN_CHECK(bind_inputs(frame_, pass_, view_));
    if (!pass_.spec->state.materials_cull || part.kind != media::PartKind::triangles) {
      draw_indices(part, stated_cull_);
    } else if (material.values.double_sided && !blends) {
      draw_indices(part, VK_CULL_MODE_NONE);
    } else {
      // The inside of a convex shape lies behind its outside.
      if (material.values.double_sided) draw_indices(part, VK_CULL_MODE_FRONT_BIT);
      draw_indices(part, VK_CULL_MODE_BACK_BIT);
    }
    return {};
  }

  void draw_indices(const media::Part& part, VkCullModeFlags cull) {
    if (std::exchange(cull_, cull) != cull) vk_.CmdSetCullMode(cmd_, cull);
    vk_.CmdDrawIndexed(cmd_, part.index_count, instances_, part.first_index, 0, 0);
  }

  const FrameContext& frame_;
  Pass& pass_;
  PassView view_;
  const gpu::Vulkan& vk_ = frame_.recording.vk;
  VkCommandBuffer cmd_ = frame_.recording.cmd;
  const Mesh& mesh_ = frame_.loaded.assets.mesh(pass_.spec->mesh.name);
  std::uint32_t instances_ = frame_.resources.total(pass_.spec->instances);
  VkCullModeFlags stated_cull_ = to_vulkan(pass_.spec->state.cull);
  std::optional<VkCullModeFlags> cull_;
  PartStyle style_;
};

}  // namespace

Result<void> prepare_material_textures(const FrameContext& frame, const Pass& pass) {
  if (!pass.plan->uses_materials) return {};
  constexpr gpu::Access sampling{
      VK_PIPELINE_STAGE_2_VERTEX_SHADER_BIT | VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT,
      gpu::fragment_sampling.access, gpu::fragment_sampling.layout};
  Resources::Images& images = frame.resources.images();
  for (const std::string_view name :
       sampled_textures(frame.loaded.assets.mesh(pass.spec->mesh.name), *pass.plan)) {
    const auto found = images.find(name);
    if (found == images.end()) continue;
    KILN_CHECK(found->second.orient(frame.recording, pass.plan->dialect == PassDialect::opengl));
    found->second.refresh_mipmaps(frame.recording.vk, frame.recording.cmd);
    found->second.current().prepare(frame.recording.vk, frame.recording.cmd, sampling);
  }
  return {};
}

Result<void> draw_mesh(const FrameContext& frame, Pass& pass, const PassView& view) {
  return MeshDrawer(frame, pass, view).draw();
}

}  // namespace kiln::scene
