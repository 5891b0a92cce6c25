// One module's reflection and disassembly.
#include <initializer_list>
#include <sstream>

#include <imgui.h>

#include "panels.hpp"

namespace kiln::inspector {
namespace {

using std::to_string;

bool begin_table(std::initializer_list<const char*> headings) {
  constexpr ImGuiTableFlags flags =
      ImGuiTableFlags_RowBg | ImGuiTableFlags_BordersInnerV | ImGuiTableFlags_SizingStretchProp;
  if (!ImGui::BeginTable("table", static_cast<int>(headings.size()), flags)) return false;
  for (const char* heading : headings) ImGui::TableSetupColumn(heading);
  ImGui::TableHeadersRow();
  return true;
}

void row(std::initializer_list<std::string> cells) {
  for (const std::string& cell : cells) {
    ImGui::TableNextColumn();
    ImGui::TextUnformatted(cell.c_str());
  }
}

std::string subscript(std::uint32_t length) { return length == 0 ? "[]" : '[' + to_string(length) + ']'; }

void draw_list(const char* title, const std::vector<std::string>& items) {
  std::string text;
  for (const std::string& item : items) text += (text.empty() ? "" : ", ") + item;
  if (!text.empty()) ImGui::TextWrapped("%s: %s", title, text.c_str());
}

void interface_rows(const char* direction, const std::vector<InterfaceVariable>& variables) {
  for (const InterfaceVariable& variable : variables) {
    std::string type = variable.type.name;
    for (const std::uint32_t length : variable.array_lengths) type += subscript(length);
    row({direction, variable.location ? to_string(*variable.location) : variable.built_in, type,
         variable.name});
  }
}

/// Offsets count from the start of the block, and of the first element within an array.
void member_rows(std::span<const Member> members, std::uint32_t base, const std::string& indent) {
  for (const Member& member : members) {
    std::string type = member.type.name;
    for (const ArrayDimension& dimension : member.array) type += subscript(dimension.length);
    row({to_string(base + member.offset), to_string(member.size), type, indent + member.name});
    member_rows(member.members, base + member.offset, indent + "  ");
  }
}

/// A line that opens into a table if there are members.
void draw_resource(const std::string& title, std::span<const Member> members) {
  const ImGuiTreeNodeFlags flags =
      members.empty() ? ImGuiTreeNodeFlags_Leaf | ImGuiTreeNodeFlags_Bullet : ImGuiTreeNodeFlags_DefaultOpen;
  if (!ImGui::TreeNodeEx(title.c_str(), flags, "%s", title.c_str())) return;
  if (!members.empty() && begin_table({"offset", "size", "type", "member"})) {
    member_rows(members, 0, "");
    ImGui::EndTable();
  }
  ImGui::TreePop();
}

void draw_bindings(const Reflection& reflection) {
  for (const Binding& binding : reflection.bindings) {
    draw_resource(to_string(binding.set) + '.' + to_string(binding.binding) + ' ' +
                      std::string(kiln::to_string(binding.type)) + ' ' + binding.name +
                      (binding.count == 1 ? "" : subscript(binding.count)) +
                      (binding.used ? "" : " (unused)"),
                  binding.members);
  }
  if (const auto& push = reflection.push_constants)
    draw_resource("push constants " + push->name, push->members);
  for (const SpecConstant& constant : reflection.spec_constants) {
    draw_resource("constant " + to_string(constant.id) + ' ' + constant.type.name + ' ' + constant.name, {});
  }
}

std::vector<std::string> listing_of(const Shader& shader) {
  const Result<std::string> assembly = disassemble(shader.words);
  std::istringstream text(assembly ? *assembly : kiln::to_string(assembly.error()));
  std::vector<std::string> lines;
  for (std::string line; std::getline(text >> std::ws, line);) lines.push_back(line);
  return lines;
}

void draw_listing(const std::vector<std::string>& lines) {
  if (ImGui::BeginChild("listing", {0, 24 * ImGui::GetTextLineHeightWithSpacing()}, true,
                        ImGuiWindowFlags_HorizontalScrollbar)) {
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(lines.size()));
    while (clipper.Step()) {
      for (int line = clipper.DisplayStart; line < clipper.DisplayEnd; ++line) {
        ImGui::TextUnformatted(lines[static_cast<std::size_t>(line)].c_str());
      }
    }
  }
  ImGui::EndChild();
}

}  // namespace

void draw_module(const Shader& shader, Listings& listings) {
  const Reflection& reflection = shader.reflection;
  ImGui::TextWrapped("Entry point %s, SPIR-V %s, %zu words", reflection.entry_point.c_str(),
                     kiln::to_string(reflection.spirv).c_str(), shader.words.size());
  draw_list("Execution modes", reflection.execution_modes);
  draw_list("Features", reflection.required_features);
  draw_list("Extensions", reflection.required_extensions);

  if (ImGui::TreeNodeEx("Interface", ImGuiTreeNodeFlags_DefaultOpen)) {
    if (begin_table({"", "location", "type", "name"})) {
      interface_rows("in", reflection.inputs);
      interface_rows("out", reflection.outputs);
      ImGui::EndTable();
    }
    ImGui::TreePop();
  }
  if (ImGui::TreeNodeEx("Bindings", ImGuiTreeNodeFlags_DefaultOpen)) {
    draw_bindings(reflection);
    ImGui::TreePop();
  }
  if (ImGui::TreeNode("Disassembly")) {
    const auto [listing, is_new] = listings.try_emplace(&shader);
    if (is_new) listing->second = listing_of(shader);
    draw_listing(listing->second);
    ImGui::TreePop();
  }
}

}  // namespace kiln::inspector
