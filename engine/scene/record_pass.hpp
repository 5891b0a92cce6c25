#pragma once

#include "engine/scene/automatic.hpp"
#include "engine/scene/resources.hpp"

namespace kiln::scene {

/// What the passes of one frame share.
struct FrameContext {
  const Recording& recording;
  const Contents& contents;
  Resources& resources;
  Descriptors& descriptors;
  const Automatic& automatic;
};

/// Records a pass that has a plan, with its barriers, as many times as its schedule asks for in this frame.
[[nodiscard]] Result<void> record_pass(const FrameContext& frame, Pass& pass);

}  // namespace kiln::scene
