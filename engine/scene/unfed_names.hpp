// Lists the plain uniforms and samplers that a dialect's shader uses and that nothing gives a value.
#pragma once

#include "engine/scene/pass.hpp"

namespace kiln::scene {

/// At most two warnings for each file: one of its parameters, and one of its stand-ins.
[[nodiscard]] Diagnostics find_unfed_names(const LoadedScene& loaded, std::span<const Pass> passes);

}  // namespace kiln::scene
