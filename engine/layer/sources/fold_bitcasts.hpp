// Some compilers, such as zink's, keep every value as unsigned bits. Decompiled, that is a thicket of
// uintBitsToFloat in which no number can be read.
#pragma once

#include <vector>

#include "shadergen/spirv/instruction.hpp"

namespace kiln::layer {

/// Gives constants and vectors the type that they are used as. Other modules come back as they were.
[[nodiscard]] std::vector<spirv::Word> with_bitcasts_folded(spirv::Words words);

}  // namespace kiln::layer
