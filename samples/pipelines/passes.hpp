// The renderer's passes. Kiln gives each its stages, and the pass makes the pipeline.
#pragma once

#include <kiln/runtime.hpp>

#include "renderer.hpp"

namespace sample {

/// These two match shaders/scene.glsl.
inline constexpr uint32_t shadow_map_size = 512;
struct Scene {
  VkDeviceAddress pillars = 0;
  VkDeviceAddress shadow_map = 0;
  VkDeviceAddress top_level = 0;
  float aspect = 1;
  float time = 0;
};

inline std::filesystem::path stage_file(std::filesystem::path name, const char* stage) {
  return name.replace_extension(stage);
}

/// An edit that needs more than the scene is refused, and the last good pipeline stays.
inline kiln::PipelineOptions with_scene_layout() {
  return {.layout = kiln::HostLayout{.push_constants = {{VK_SHADER_STAGE_ALL, 0, sizeof(Scene)}}}};
}

/// Returns false while the pipeline has had no good save.
inline bool bind_with_scene(VkCommandBuffer cmd, kiln::Runtime& shaders, kiln::Pipeline pipeline,
                            const Scene& scene) {
  if (!shaders.bind(cmd, pipeline)) return false;
  vkCmdPushConstants(cmd, shaders.status(pipeline).layout, VK_SHADER_STAGE_ALL, 0, sizeof scene, &scene);
  return true;
}

/// A pipeline that draws quads, from NAME.vert and NAME.frag.
kiln::Pipeline add_quads(kiln::Runtime& shaders, const Renderer& renderer, const std::filesystem::path& name);

/// A ray-tracing pipeline that fills the shadow map, from NAME.rgen, NAME.rmiss and NAME.rint.
kiln::Pipeline add_shadows(kiln::Runtime& shaders, const Renderer& renderer,
                           const std::filesystem::path& name);
void trace_shadows(VkCommandBuffer cmd, kiln::Runtime& shaders, kiln::Pipeline shadows, const Scene& scene);

}  // namespace sample
