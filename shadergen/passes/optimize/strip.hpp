#pragma once

#include <vector>

#include "shadergen/spirv/instruction.hpp"

namespace kiln {

/// A valid module without its names, source text, lines and debug information. The strings that debugPrintf
/// needs stay.
[[nodiscard]] std::vector<spirv::Word> without_debug_text(spirv::Words words, bool keep_names = false);

}  // namespace kiln
