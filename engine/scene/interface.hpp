// Matches a graphics pipeline's inputs with a mesh, and its outputs with the targets.
#pragma once

#include <span>
#include <vector>

#include <vulkan/vulkan_core.h>

#include "engine/scene/description.hpp"
#include "shadergen/project/faults.hpp"

namespace kiln::scene {

/// Where in a Vertex each input that has a known name finds its values.
[[nodiscard]] std::vector<VkVertexInputAttributeDescription> vertex_attributes(const Reflection& vertex);

/// The channels that the stage writes at a location. None, unless it is a fragment shader.
[[nodiscard]] VkColorComponentFlags written_channels(const Reflection& stage, std::uint32_t location);

/// Reports, at the pass's line, whatever Vulkan would leave undefined.
void check_interface(const Description& scene, const PassSpec& pass, std::span<const Shader> shaders,
                     Faults& faults);

}  // namespace kiln::scene
