#include "preview_mesh.hpp"

#include <kiln/utf8_path.hpp>

#include "widgets.hpp"

namespace kiln::editor {
namespace {

constexpr const char* preview_setting = "preview";

std::string stored_preview(const Document& document) {
  const graph::Property* setting = graph::find(document.graph().settings, preview_setting);
  return setting != nullptr && setting->form == graph::Property::Form::text ? setting->text : "";
}

void store_preview(Document& document, std::string mesh) {
  document.set_graph_setting({preview_setting, graph::Property::Form::text, {}, std::move(mesh)});
}

}  // namespace

bool has_preview_mesh(const Document& document, const GraphEditorDesc& desc) {
  return document.graph().kind == graph::Kind::surface && !desc.meshes.shapes.empty();
}

std::filesystem::path preview_mesh_of(const Document& document, const GraphEditorDesc& desc) {
  if (!has_preview_mesh(document, desc)) return {};
  std::filesystem::path mesh = utf8_path(stored_preview(document));
  return mesh.has_extension() ? desc.file.parent_path() / mesh : mesh;
}

void choose_preview_mesh(Document& document, const GraphEditorDesc& desc) {
  const std::string current = stored_preview(document);
  const std::string label = "Mesh: " + (current.empty() ? "default" : to_utf8(utf8_path(current).filename()));
  if (!ImGui::BeginCombo("##mesh", label.c_str(), ImGuiComboFlags_HeightLarge)) return;
  if (ImGui::Selectable("default", current.empty())) store_preview(document, "");
  for (const std::string& shape : desc.meshes.shapes) {
    if (ImGui::Selectable(shape.c_str(), shape == current)) store_preview(document, shape);
  }
  if (desc.meshes.is_model) {
    ImGui::Separator();
    std::string model = utf8_path(current).has_extension() ? current : "";
    ImGui::SetNextItemWidth(16 * ImGui::GetFontSize());
    if (edit_text(model, "A model's path, from the graph's", ImGuiInputTextFlags_EnterReturnsTrue)) {
      store_preview(document, std::move(model));
      ImGui::CloseCurrentPopup();
    }
    if (desc.drop != nullptr) ImGui::TextDisabled("Or drop a model on the canvas.");
  }
  ImGui::EndCombo();
}

void preview_on_model(Document& document, const GraphEditorDesc& desc, const std::filesystem::path& model) {
  std::error_code error;
  const std::filesystem::path folder = std::filesystem::absolute(desc.file, error).parent_path();
  const std::filesystem::path from_folder = std::filesystem::proximate(model, folder, error);
  store_preview(document, to_utf8(error ? model : from_folder));
}

}  // namespace kiln::editor
