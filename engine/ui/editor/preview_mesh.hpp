// The mesh that a surface graph is shown on. The choice is the graph's setting "preview".
#pragma once

#include <kiln/graph_editor.hpp>

#include "document.hpp"

namespace kiln::editor {

/// Whether there is such a choice.
[[nodiscard]] bool has_preview_mesh(const Document& document, const GraphEditorDesc& desc);
/// As GraphEditor::preview_mesh.
[[nodiscard]] std::filesystem::path preview_mesh_of(const Document& document, const GraphEditorDesc& desc);

/// A drop-down list, as wide as the current item width.
void choose_preview_mesh(Document& document, const GraphEditorDesc& desc);
/// The file keeps its path from the graph's folder, so that the two can move together.
void preview_on_model(Document& document, const GraphEditorDesc& desc, const std::filesystem::path& model);

}  // namespace kiln::editor
