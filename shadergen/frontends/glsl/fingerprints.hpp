// Tells when glslang's verdict on a declaration in one shader holds for a declaration in another.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "shadergen/frontends/glsl/declarations.hpp"
#include "shadergen/frontends/glsl/token_stream.hpp"

namespace kiln::glsl {

using Fingerprint = std::uint64_t;

/// Whether it changes how other code is judged even if that names nothing which it declares, as `precision`,
/// #extension and `layout(...) in;` do.
[[nodiscard]] bool changes_rules(const Declaration& declaration);

/// One for each declaration. It covers its tokens, the earlier declarations of each name in it and theirs in
/// turn, the settings, and all that changes the rules. It leaves out places and the bodies of callees. There
/// is none for a function with a prototype, which may be part of a recursion.
[[nodiscard]] std::vector<std::optional<Fingerprint>> fingerprints_of(
    std::span<const Declaration> declarations, const GlslangSettings& settings);

}  // namespace kiln::glsl
