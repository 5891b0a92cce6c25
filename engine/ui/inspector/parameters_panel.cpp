// A widget for each member of a uniform block or of the push constants.
#include <algorithm>
#include <array>
#include <cctype>

#include "panels.hpp"
#include "widgets.hpp"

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

bool is_colour(const Member& member, const ParameterHint& hint) {
  if (member.type.base != BaseType::floating || member.type.rows < 3 || member.type.columns != 1)
    return false;
  if (hint.widget == ParameterHint::Widget::colour || hint.range)
    return hint.widget == ParameterHint::Widget::colour;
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

bool edit_value(const Member& member, const ParameterHint& hint, Parameters::Value& value) {
  if (hint.widget == ParameterHint::Widget::toggle && value.size() == 1) return edit_toggle(value);
  return is_colour(member, hint) ? edit_colour(value) : edit_numbers(member.type, hint.range, value);
}

class BlockEditor {
 public:
  BlockEditor(const BlockView& block, std::span<const BlockView> all, std::span<const Shader> shaders,
              Parameters& parameters)
      : block_(block), all_(all), shaders_(shaders), parameters_(parameters) {}

  void draw() {
    if (!parameters_.is_applied(block_.name)) return list_members();
    for (const Member& member : block_.members) {
      // A graph's own numbers are edited in the graph.
      if (member.name.starts_with('_')) continue;
      const ParameterHint* hint = find_hint(shaders_, block_.name, member.name);
      hint_ = hint != nullptr ? *hint : ParameterHint{};
      draw_member(member, member.name, member.name, 0);
    }
  }

 private:
  void list_members() const {
    remark(
        "The host does not call Parameters::apply for this block, so its values cannot be shown or edited.");
    for (const Member& member : block_.members)
      ImGui::TextDisabled("%s %s", member.type.name.c_str(), member.name.c_str());
  }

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
    const auto edit = [&] {
      if (edit_value(member, hint_, value)) parameters_.set(key, std::move(value));
    };
    if (setting(label,
                member.type.name + ' ' + path + (hint_.description.empty() ? "" : "\n") + hint_.description,
                is_set, edit))
      parameters_.reset(key);
    ImGui::PopID();
  }

  /// The block's name is left out where it can be, so that a value follows its member to another block.
  [[nodiscard]] std::string key_of(const std::string& path) const {
    const std::string root = path.substr(0, path.find_first_of(".["));
    const auto has_root = [&](const BlockView& block) {
      return std::ranges::count(block.members, root, &Member::name) != 0;
    };
    std::string qualified = std::string(block_.name) + '.' + path;
    // In OpenGL, the stages that declare a uniform share it.
    const bool is_ambiguous = std::ranges::count_if(all_, has_root) > 1 && !shaders_.front().opengl;
    return is_ambiguous || parameters_.values().contains(qualified) ? qualified : path;
  }

  const BlockView& block_;
  std::span<const BlockView> all_;
  std::span<const Shader> shaders_;
  Parameters& parameters_;
  /// Of the top-level member being drawn.
  ParameterHint hint_;
};

}  // namespace

void draw_parameters(const View& view) {
  Parameters& parameters = view.runtime.parameters(view.memory.selected);
  ImGui::BeginDisabled(parameters.values().empty() &&
                       view.runtime.choices(view.memory.selected) == Choices{});
  if (ImGui::Button("Reset all")) {
    view.runtime.choose(view.memory.selected, {});
    while (!parameters.values().empty()) parameters.reset(parameters.values().begin()->first);
  }
  tip("Go back to the shader's and the host's values");
  ImGui::EndDisabled();
  if (view.host.save_parameters) {
    ImGui::SameLine();
    if (ImGui::Button("Save")) view.host.save_parameters();
    tip("Keep these values for the next run");
  }
  draw_variants(view);

  const std::span<const Shader> shaders = view.status().shaders;
  const std::vector<BlockView> blocks = blocks_of(shaders);
  if (blocks.empty()) remark("No uniform block or push constants.");
  for (const BlockView& block : blocks) {
    const std::string name(block.name.empty() ? "(unnamed)" : block.name);
    ImGui::PushID(name.c_str());
    if (ImGui::TreeNodeEx("block", ImGuiTreeNodeFlags_CollapsingHeader | ImGuiTreeNodeFlags_DefaultOpen, "%s",
                          name.c_str()))
      BlockEditor(block, blocks, shaders, parameters).draw();
    ImGui::PopID();
  }
}

}  // namespace kiln::inspector
