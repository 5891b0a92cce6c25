// A widget for each member of a uniform block or of the push constants.
#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>

#include <imgui.h>

#include "panels.hpp"

namespace kiln::inspector {
namespace {

struct BlockView {
  std::string_view name;
  std::span<const Member> members;
};

/// A block that several stages declare is listed once, with the most members that any of them gives it.
std::vector<BlockView> blocks_of(std::span<const Shader> shaders) {
  std::vector<BlockView> blocks;
  const auto add = [&](BlockView block) {
    const auto same = std::ranges::find(blocks, block.name, &BlockView::name);
    if (same == blocks.end()) {
      blocks.push_back(block);
    } else if (same->members.size() < block.members.size()) {
      *same = block;
    }
  };
  for (const Shader& shader : shaders) {
    if (const auto& push = shader.reflection.push_constants) add({push->name, push->members});
    for (const Binding& binding : shader.reflection.bindings) {
      if (binding.type == DescriptorType::uniform_buffer) add({binding.name, binding.members});
    }
  }
  return blocks;
}

bool is_colour(const Member& member) {
  if (member.type.base != BaseType::floating || member.type.rows < 3 || member.type.columns != 1)
    return false;
  std::string name = member.name;
  std::ranges::transform(name, name.begin(),
                         [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  return std::ranges::any_of(std::array{"colour", "color", "tint", "albedo"},
                             [&](const char* word) { return name.find(word) != std::string::npos; });
}

bool edit_colour(Parameters::Value& value) {
  std::array<float, 4> colour{};
  std::ranges::transform(value, colour.begin(),
                         [](double component) { return static_cast<float>(component); });
  const ImGuiColorEditFlags flags = ImGuiColorEditFlags_Float | ImGuiColorEditFlags_HDR |
                                    (value.size() == 3 ? ImGuiColorEditFlags_NoAlpha : 0);
  if (!ImGui::ColorEdit4("##colour", colour.data(), flags)) return false;
  std::copy_n(colour.begin(), value.size(), value.begin());
  return true;
}

/// One row to each column of a matrix.
bool edit_numbers(const DataType& type, Parameters::Value& value) {
  const bool is_float = type.base == BaseType::floating;
  bool edited = false;
  for (std::uint32_t column = 0; column < type.columns; ++column) {
    double* first = &value[column * type.rows];
    const auto speed = static_cast<float>(std::max(is_float ? 0.005 : 0.1, std::abs(*first) * 0.002));
    ImGui::PushID(static_cast<int>(column));
    edited |= ImGui::DragScalarN("##value", ImGuiDataType_Double, first, static_cast<int>(type.rows), speed,
                                 nullptr, nullptr, is_float ? "%.4g" : "%.0f",
                                 is_float ? ImGuiSliderFlags_NoRoundToFormat : 0);
    ImGui::PopID();
  }
  return edited;
}

class BlockEditor {
 public:
  BlockEditor(const BlockView& block, std::span<const BlockView> all, Parameters& parameters)
      : block_(block), all_(all), parameters_(parameters) {}

  void draw() {
    for (const Member& member : block_.members) draw_member(member, member.name, member.name, 0);
  }

 private:
  /// `path` has subscripts for the first `depth` dimensions.
  void draw_member(const Member& member, const std::string& path, const std::string& label,
                   std::size_t depth) {
    if (member.type.base == BaseType::address || member.name.empty()) return;
    const bool is_array = depth < member.array.size();
    if (!is_array && member.type.base != BaseType::structure) return draw_value(member, path, label);

    constexpr std::uint32_t most_elements = 256;
    if (!ImGui::TreeNode(path.c_str(), "%s", label.c_str())) return;
    if (is_array) {
      const std::uint32_t length = member.array[depth].length;
      for (std::uint32_t element = 0; element < std::min(length, most_elements); ++element) {
        const std::string subscript = '[' + std::to_string(element) + ']';
        draw_member(member, path + subscript, subscript, depth + 1);
      }
      if (length > most_elements) ImGui::TextDisabled("and %u more", length - most_elements);
    } else {
      for (const Member& inner : member.members) draw_member(inner, path + '.' + inner.name, inner.name, 0);
    }
    ImGui::TreePop();
  }

  void draw_value(const Member& member, const std::string& path, const std::string& label) {
    const std::string key = key_of(path);
    const auto set = parameters_.values().find(key);
    const bool is_set = set != parameters_.values().end();
    Parameters::Value value = parameters_.applied(block_.name, block_.members, path);
    value.resize(member.type.rows * member.type.columns);
    if (is_set) std::copy_n(set->second.begin(), std::min(value.size(), set->second.size()), value.begin());

    ImGui::PushID(path.c_str());
    ImGui::PushItemWidth(-11 * ImGui::GetFontSize());
    ImGui::BeginGroup();
    if (is_colour(member) ? edit_colour(value) : edit_numbers(member.type, value))
      parameters_.set(key, std::move(value));
    ImGui::EndGroup();
    ImGui::PopItemWidth();
    ImGui::SameLine();
    if (is_set) {
      if (ImGui::Button("x")) parameters_.reset(key);
      if (ImGui::IsItemHovered()) ImGui::SetTooltip("Go back to the host's value");
      ImGui::SameLine();
    }
    ImGui::TextUnformatted(label.c_str());
    ImGui::PopID();
  }

  /// The block's name is left out where it can be, so that a value follows its member to another block.
  [[nodiscard]] std::string key_of(const std::string& path) const {
    const std::string root = path.substr(0, path.find_first_of(".["));
    const auto has_root = [&](const BlockView& block) {
      return std::ranges::count(block.members, root, &Member::name) != 0;
    };
    std::string qualified = std::string(block_.name) + '.' + path;
    return std::ranges::count_if(all_, has_root) > 1 || parameters_.values().contains(qualified) ? qualified
                                                                                                 : path;
  }

  const BlockView& block_;
  std::span<const BlockView> all_;
  Parameters& parameters_;
};

}  // namespace

void draw_parameters(std::span<const Shader> shaders, Parameters& parameters) {
  const std::vector<BlockView> blocks = blocks_of(shaders);
  if (blocks.empty()) ImGui::TextDisabled("No uniform block or push constants.");
  for (const BlockView& block : blocks) {
    const std::string name(block.name.empty() ? "(unnamed)" : block.name);
    if (!ImGui::TreeNodeEx(name.c_str(), ImGuiTreeNodeFlags_DefaultOpen, "%s", name.c_str())) continue;
    BlockEditor(block, blocks, parameters).draw();
    ImGui::TreePop();
  }
}

}  // namespace kiln::inspector
