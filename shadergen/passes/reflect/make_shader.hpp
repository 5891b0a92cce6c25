// The end of the road that every front end shares.
#pragma once

#include <kiln/shader.hpp>

#include "shadergen/passes/legalize/finish.hpp"

namespace kiln {

/// Runs `finish` for `wanted.target`, then reflects the result. A stopwatch also gets the lap "reflect".
/// The diagnostics name no file.
[[nodiscard]] Result<Shader> make_shader(spirv::Module module, const ReflectOptions& wanted,
                                         const FinishOptions& options);

}  // namespace kiln
