// Where a block's members lie in memory. Glslang lays the block out and reflection reads the result, so the
// answer is the compiler's own. Only the block and what it names are compiled: other code may be at fault.
#pragma once

#include "shadergen/language/analysis.hpp"

namespace kiln::language {

/// For `Hover::layouts`. None unless the symbol is a uniform or buffer block, or a member within one.
[[nodiscard]] std::vector<std::string> describe_layouts(const Analysis& analysis, const Symbol& symbol);

}  // namespace kiln::language
