// `kiln lsp`. docs/editors.md is the manual.
#pragma once

namespace kiln::lsp {

/// Serves the editor on standard input and output, until that says `exit` or closes the input. Returns
/// whether it had asked for `shutdown` first.
[[nodiscard]] bool serve();

}  // namespace kiln::lsp
