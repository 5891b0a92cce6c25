// glslang sets no limit on what macros make and cannot be interrupted, so a few lines can take all memory.
// This preprocesses the source first, only to measure it. What glslang compiles never comes from here.
#pragma once

#include <functional>
#include <optional>

#include "shadergen/frontends/glsl/glslang.hpp"
#include "shadergen/frontends/glsl/macros.hpp"

namespace kiln::glsl {

/// The number that a macro of glslang's own, such as GL_ES, stands for. Nothing if it is undefined.
using Predefined = std::function<std::optional<std::string>(std::string_view name)>;

/// Fails with "source-limit", or "glsl-error" for a fault that glslang would not survive. Every other fault
/// is glslang's to report.
[[nodiscard]] Result<void> check_limits(const Input& input, const Predefined& predefined);

/// Shows `visit` the tokens that preprocessing leaves, which last only for the call. None of glslang's macros
/// is defined, so this serves HLSL and Slang too. Fails with "source-limit".
[[nodiscard]] Result<void> visit_expansion(const Input& input,
                                           const std::function<void(const Tokens&)>& visit);

}  // namespace kiln::glsl
