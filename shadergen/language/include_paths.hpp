#pragma once

#include "shadergen/language/language.hpp"

namespace kiln::language {

/// The sources and folders that could come next in an #include of `file`. `typed` runs from the quote or the
/// `<` to the cursor, and only its folders count.
[[nodiscard]] std::vector<Completion> list_include_paths(std::string_view typed,
                                                         const std::filesystem::path& file,
                                                         const CompileOptions& options);

}  // namespace kiln::language
