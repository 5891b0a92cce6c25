// Files that are dropped on the canvas.
#pragma once

#include <kiln/graph_editor.hpp>

#include "geometry.hpp"

namespace kiln::editor {

/// A picture goes to the image node that it falls on, or else to a new one. A model becomes the preview mesh.
/// Other files are left for the host.
void take_drops(const GraphEditorDesc& desc, const Viewport& view, Document& document, Selection& selection);

}  // namespace kiln::editor
