// Finds which of a twin's numbers each literal of a GLSL source makes.
#pragma once

#include "shadergen/frontends/glsl/token_stream.hpp"
#include "shadergen/passes/instrument/twin/literal_map.hpp"

namespace kiln::literals {

/// `words` are what the tokens compiled to for the target, and `plan` is that module's. It costs one more run
/// of glslang. Gives nothing if the module cannot be matched to the source, as after optimizing.
[[nodiscard]] std::optional<instrument::LiteralMap> map_literals(const glsl::TokenStream& stream,
                                                                 const Target& target, spirv::Words words,
                                                                 const instrument::LiftPlan& plan);

}  // namespace kiln::literals
