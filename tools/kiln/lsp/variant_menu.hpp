// Lists and chooses the shader and the variant through which a document is seen.
#pragma once

#include "tools/kiln/lsp/json.hpp"
#include "tools/kiln/lsp/workspace/workspace.hpp"

namespace kiln::lsp {

inline constexpr const char* select_command = "kiln.select";

/// The members `shader`, `shaders` and `axes` of kiln/documentState.
[[nodiscard]] Json variant_menu(const Document& document, const Workspace& workspace);

/// A code action for each other shader, and for each other value of each axis.
[[nodiscard]] Json variant_actions(const Document& document, const Workspace& workspace);

/// Runs `select_command`. It throws as Json does if the argument is malformed.
[[nodiscard]] Result<void> select_variant(const Json& argument, Workspace& workspace);

}  // namespace kiln::lsp
