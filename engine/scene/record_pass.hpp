#pragma once

#include "engine/scene/builtin_uniforms.hpp"
#include "engine/scene/resources.hpp"

namespace kiln::scene {

/// What the passes of one frame share.
struct FrameContext {
  const Recording& recording;
  const LoadedScene& loaded;
  Resources& resources;
  DescriptorArena& descriptors;
  const BuiltinUniforms& builtins;
};

/// Records each repeat of the pass, with its barriers. It must have a plan.
[[nodiscard]] Result<void> record_pass(const FrameContext& frame, Pass& pass);

/// The step of `record_pass` that follows the barriers and comes before each draw or dispatch.
[[nodiscard]] Result<void> bind_inputs(const FrameContext& frame, Pass& pass, const PassView& view);

/// The steps for a pass with a mesh. The first goes with the barriers. The second binds the inputs itself,
/// once for each material, while rendering has begun.
[[nodiscard]] Result<void> prepare_material_textures(const FrameContext& frame, const Pass& pass);
[[nodiscard]] Result<void> draw_mesh(const FrameContext& frame, Pass& pass, const PassView& view);

}  // namespace kiln::scene
