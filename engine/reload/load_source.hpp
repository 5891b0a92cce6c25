// Where a stage's shader comes from: the host, a pack or a compiler.
#pragma once

#include <kiln/runtime.hpp>

namespace kiln::reload {

/// Turns off in `desc` what a pack, or a runtime without a compiler, has no use for.
void suit_to_sources(RuntimeDesc& desc);

/// The shader's reflection has the pipeline's specialization applied.
[[nodiscard]] Compilation load_source(const RuntimeDesc& runtime, const GraphicsDesc& pipeline,
                                      const ShaderSource& source, CompileOptions options, bool validate);

}  // namespace kiln::reload
