// Tells from a GLSL file's text which dialect it is in. A new dialect is chosen here.
#pragma once

#include <kiln/compile_options.hpp>

#include "shadergen/frontends/draft.hpp"

namespace kiln::glsl {

/// Compiles Vulkan GLSL or a Shadertoy shader. Adds the includes that it reads, or misses, to `record`.
[[nodiscard]] Result<Draft> compile_source(const std::filesystem::path& file, std::string bytes,
                                           const CompileOptions& options, Compilation& record);

}  // namespace kiln::glsl
