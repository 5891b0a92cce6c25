// Describes a module's variables, with SPIRV-Cross reading their types.
#pragma once

#include <kiln/reflection.hpp>

#include "shadergen/passes/reflect/declarations.hpp"

namespace kiln::reflection {

/// Fills in the inputs, outputs, bindings and push constants. Aliased bindings are still apart.
[[nodiscard]] Result<void> describe_resources(const spirv::Index& index, ReflectableModule declarations,
                                              Reflection& reflection);

/// A scalar, vector or matrix type.
[[nodiscard]] DataType numeric_type(const spirv::Index& index, spirv::Id id);

}  // namespace kiln::reflection
