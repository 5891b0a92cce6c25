#pragma once

#include "engine/scene/builtin_uniforms.hpp"
#include "engine/scene/resources.hpp"

namespace kiln::scene {

/// What the passes of one frame share.
struct FrameContext {
  const Recording& recording;
  const LoadedScene& loaded;
  Resources& resources;
  Descriptors& descriptors;
  const BuiltinUniforms& builtins;
};

/// Whether the schedule of a pass that has a plan asks for it in this frame.
[[nodiscard]] bool is_due(const Pass& pass, Resources& resources);

/// Records each repeat of such a pass, with its barriers.
[[nodiscard]] Result<void> record_runs(const FrameContext& frame, Pass& pass);
/// The same, and its schedule counts it.
[[nodiscard]] Result<void> record_pass(const FrameContext& frame, Pass& pass);

}  // namespace kiln::scene
