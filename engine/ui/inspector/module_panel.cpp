// What is known of each of a pipeline's modules.
#include <kiln/utf8_path.hpp>

#include "panels.hpp"
#include "widgets.hpp"

namespace kiln::inspector {
namespace {

void draw_property(const char* title, const std::vector<std::string>& items, const char* if_none = "none") {
  std::string text;
  for (const std::string& item : items) text += (text.empty() ? "" : ", ") + item;
  ImGui::TextDisabled("%s", title);
  ImGui::SameLine(ems(8));
  ImGui::TextWrapped("%s", items.empty() ? if_none : text.c_str());
}

void interface_rows(const char* direction, const std::vector<InterfaceVariable>& variables) {
  for (const InterfaceVariable& variable : variables)
    row({direction, variable.location ? std::to_string(*variable.location) : variable.built_in,
         type_name(variable), variable.name});
}

/// Offsets count from the start of the block, and of the first element within an array.
void member_rows(std::span<const Member> members, std::uint32_t base, const std::string& indent) {
  for (const Member& member : members) {
    row({std::to_string(base + member.offset), std::to_string(member.size),
         type_name(member) + (member.row_major ? " row-major" : ""), indent + member.name});
    member_rows(member.members, base + member.offset, indent + "  ");
  }
}

void draw_resource(const std::string& title, const std::string& details, std::span<const Member> members) {
  ImGui::Spacing();
  ImGui::TextWrapped("%s", title.c_str());
  if (!details.empty()) remark(details);
  ImGui::PushID(title.c_str());
  if (!members.empty() && begin_table("members", {"offset", "size", "type", "member"})) {
    member_rows(members, 0, "");
    ImGui::EndTable();
  }
  ImGui::PopID();
}

std::string details_of(const Binding& binding) {
  std::string text = binding.used ? "" : "unused, ";
  if (const auto& image = binding.image) {
    constexpr std::array dimensions{"1D", "2D", "3D", "cube", "buffer", "subpass"};
    text += dimensions[static_cast<std::size_t>(image->dimension)];
    text += std::string(image->arrayed ? " array" : "") + (image->multisampled ? " multisampled" : "") +
            (image->depth ? " depth" : "");
    text += (image->format.empty() ? "" : " ") + image->format + ", ";
  }
  if (!binding.writable) return text + "read-only";
  return text + (binding.readable ? "read and written" : "write-only");
}

void draw_module(const Shader& shader) {
  const Reflection& reflection = shader.reflection;
  draw_property("Entry point", {reflection.entry_point});
  draw_property("SPIR-V", {to_string(reflection.spirv), std::to_string(shader.words.size()) + " words"});
  draw_property("Modes", reflection.execution_modes);
  draw_property("Features", reflection.required_features, "only the core");
  draw_property("Extensions", reflection.required_extensions);
  std::vector<std::string> repairs;
  for (const Diagnostic& diagnostic : shader.warnings) {
    if (diagnostic.severity == Severity::note) repairs.push_back(diagnostic.message);
  }
  draw_property("Repairs", repairs, "none was needed");
  tip("What Kiln changed to make the module legal for this device");

  if (reflection.inputs.size() + reflection.outputs.size() != 0 &&
      begin_table("interface", {"", "location", "type", "name"})) {
    interface_rows("in", reflection.inputs);
    interface_rows("out", reflection.outputs);
    ImGui::EndTable();
  }
  for (const Binding& binding : reflection.bindings)
    draw_resource(title_of(binding), details_of(binding), binding.members);
  if (const auto& push = reflection.push_constants)
    draw_resource("push constants " + push->name, "", push->members);
  for (const SpecConstant& constant : reflection.spec_constants)
    draw_resource("constant " + std::to_string(constant.id) + ": " + constant.type.name + ' ' + constant.name,
                  "", {});
}

void draw_changes(const View& view) {
  const std::span<const Shader> before = view.status().previous_shaders;
  if (before.empty() ||
      !ImGui::CollapsingHeader("Changed by the last reload", ImGuiTreeNodeFlags_DefaultOpen))
    return;
  const std::vector<std::string>& changes =
      view.memory.changes.get(view.memory.selected, view.status().revision, 0,
                              [&] { return interface_changes(before, view.status().shaders); });
  if (changes.empty()) remark("Nothing in the interface.");
  for (const std::string& change : changes)
    coloured(change.starts_with('+') ? good_colour : error_colour, change);
}

}  // namespace

void draw_modules(const View& view) {
  draw_cost(view);
  draw_changes(view);
  if (ImGui::CollapsingHeader("Files", ImGuiTreeNodeFlags_DefaultOpen)) {
    const std::span<const std::filesystem::path> files = view.status().files;
    if (files.empty()) remark("None.");
    for (const std::filesystem::path& file : files) {
      if (link(ImGui::GetColorU32(ImGuiCol_Text), to_utf8(file))) view.go_to(to_utf8(file), 1);
    }
  }
  const std::span<const Shader> shaders = view.status().shaders;
  for (const Shader& shader : shaders) {
    const std::string title = "The " + std::string(to_string(shader.reflection.stage)) + " stage";
    ImGui::PushID(title.c_str());
    if (ImGui::CollapsingHeader(title.c_str(),
                                &shader == &shaders.back() ? ImGuiTreeNodeFlags_DefaultOpen : 0))
      draw_module(shader);
    ImGui::PopID();
  }
}

}  // namespace kiln::inspector
