// The road for shaders that ship: optimized and stripped, in about half the time of `spirv-opt -O`.
#pragma once

#include "shadergen/passes/reflect/make_shader.hpp"

namespace kiln {

/// As `make_shader`, but the words lose their debug text and whatever the entry points do not use. The
/// reflection is that of the module as it came, so it is the same with and without optimizing.
[[nodiscard]] Result<Shader> make_lean_shader(const spirv::Module& module, const ReflectOptions& wanted,
                                              Provenance provenance, Stopwatch& stopwatch);

}  // namespace kiln
