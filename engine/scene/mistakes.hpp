// What a scene or its saved values say that does not reach the shaders. Such a scene can still be drawn, but
// not as its author meant.
#pragma once

#include <span>

#include "engine/scene/pass.hpp"

namespace kiln::scene {

/// Names that match nothing in any variant, values of the wrong count, and a picture that no pass writes.
/// Every pass must have a plan. It reads the shaders' sources if a name is not in their reflection.
[[nodiscard]] Diagnostics find_mistakes(const LoadedScene& loaded, std::span<const Pass> passes,
                                        CompileOptions options);

/// Leaves out the unsaved choices whose sampler or pass has gone, which in the file would be mistakes. Every
/// pass must have a plan.
[[nodiscard]] ChosenTextures without_strays(ChosenTextures textures, const LoadedScene& loaded,
                                            std::span<const Pass> passes, CompileOptions options);

/// Whether the path names a member of one of the plan's uniform or push-constant blocks.
[[nodiscard]] bool has_member(const Plan& plan, std::string_view path);

}  // namespace kiln::scene
