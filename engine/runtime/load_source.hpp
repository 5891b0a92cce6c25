// Where a stage's shader comes from: the host, a pack or a compiler.
#pragma once

#include "engine/runtime/recipe.hpp"

namespace kiln::reload {

/// Turns off in `desc` what a pack, or a runtime without a compiler, has no use for.
void suit_to_sources(RuntimeDesc& desc);

/// The shader's reflection has the pipeline's specialization applied.
[[nodiscard]] Compilation load_source(const RuntimeDesc& runtime, const Recipe& recipe,
                                      const ShaderSource& source, CompileOptions options, bool validate);

}  // namespace kiln::reload
