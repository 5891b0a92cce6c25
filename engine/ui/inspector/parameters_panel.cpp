// A widget for each member of a uniform block or of the push constants.
#include <algorithm>
#include <array>

#include "panels.hpp"
#include "value_widgets.hpp"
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

using Widget = ParameterHint::Widget;

/// The hint's if that suits the type. With no hint of a widget or a range, the name may suggest one.
Widget widget_for(const Member& member, const ParameterHint& hint) {
  const DataType& type = member.type;
  if (type.columns != 1) return Widget::numbers;
  if (type.rows == 1)
    return hint.widget == Widget::toggle || hint.widget == Widget::enumeration ? hint.widget
                                                                               : Widget::numbers;
  if (type.base != BaseType::floating) return Widget::numbers;
  if (hint.widget == Widget::direction || (hint.widget == Widget::colour && type.rows >= 3))
    return hint.widget;
  if (hint.range) return Widget::numbers;
  const std::string name = in_lower_case(member.name);
  const auto has = [&](const char* word) { return name.find(word) != std::string::npos; };
  if (type.rows >= 3 && std::ranges::any_of(std::array{"colour", "color", "tint", "albedo"}, has))
    return Widget::colour;
  return name.ends_with("direction") || name.ends_with("dir") ? Widget::direction : Widget::numbers;
}

float least_ems_for(Widget widget, const DataType& type) {
  if (widget == Widget::toggle) return 0;
  if (widget == Widget::colour || widget == Widget::direction) return 7.5F;
  return 3.6F * static_cast<float>(type.rows);
}

/// Those of a block's members that stand together in the panel.
struct MemberGroup {
  const BlockView* block = nullptr;
  std::vector<const Member*> members;
};

class BlockEditor {
 public:
  BlockEditor(const View& view, const BlockView& block, std::span<const BlockView> all)
      : view_(view), block_(block), all_(all) {}

  void draw(std::span<const Member* const> members) {
    if (!parameters_.is_applied(block_.name)) return list_members(members);
    for (const Member* member : members) {
      const ParameterHint* hint = find_hint(shaders_, block_.name, member->name);
      hint_ = hint != nullptr ? *hint : ParameterHint{};
      draw_member(*member, member->name, member->name, 0);
    }
  }

  [[nodiscard]] bool is_set(const Member& member) const {
    return parameters_.values().contains(key_of(member.name));
  }

 private:
  static void list_members(std::span<const Member* const> members) {
    remark(
        "The host does not call Parameters::apply for this block, so its values cannot be shown or edited.");
    for (const Member* member : members)
      ImGui::TextDisabled("%s %s", member->type.name.c_str(), member->name.c_str());
  }

  bool edit_value(Widget widget, const DataType& type, Parameters::Value& value) const {
    switch (widget) {
      case Widget::toggle:
        return edit_toggle(value);
      case Widget::enumeration:
        return edit_enumeration(hint_.enumerators, value[0]);
      case Widget::direction:
        return edit_direction(type, value);
      case Widget::colour:
        return edit_colour(type, value, works_in_linear_light(view_));
      default:
        return edit_numbers(type, hint_.range, value);
    }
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
    const Widget widget = widget_for(member, hint_);
    const auto edit = [&] {
      if (edit_value(widget, member.type, value)) parameters_.set(key, std::move(value));
    };
    if (setting(label,
                member.type.name + ' ' + path + (hint_.description.empty() ? "" : "\n") + hint_.description,
                is_set, edit, least_ems_for(widget, member.type)))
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

  const View& view_;
  const BlockView& block_;
  std::span<const BlockView> all_;
  std::span<const Shader> shaders_ = view_.status().shaders;
  Parameters& parameters_ = view_.runtime.parameters(view_.memory.selected);
  /// Of the top-level member being drawn.
  ParameterHint hint_;
};

/// The members that the host fills, or those that it does not.
std::vector<MemberGroup> groups_of(const View& view, std::span<const BlockView> blocks, bool built_in) {
  std::vector<MemberGroup> groups;
  for (const BlockView& block : blocks) {
    MemberGroup group{&block};
    for (const Member& member : block.members) {
      // A graph's own numbers are edited in the graph.
      if (member.name.starts_with('_')) continue;
      if (built_in == (view.host.fills && view.host.fills(view.memory.selected, block.name, member)))
        group.members.push_back(&member);
    }
    if (!group.members.empty()) groups.push_back(std::move(group));
  }
  return groups;
}

/// A block's name is worth a line only where there are several.
void draw_groups(const View& view, std::span<const MemberGroup> groups, std::span<const BlockView> blocks) {
  for (const auto& [block, members] : groups) {
    const std::string name(block->name.empty() ? "(unnamed)" : block->name);
    ImGui::PushID(name.c_str());
    if (groups.size() == 1 ||
        ImGui::TreeNodeEx("block",
                          ImGuiTreeNodeFlags_NoTreePushOnOpen | ImGuiTreeNodeFlags_DefaultOpen |
                              ImGuiTreeNodeFlags_SpanAvailWidth,
                          "%s", name.c_str()))
      BlockEditor(view, *block, blocks).draw(members);
    ImGui::PopID();
  }
}

void draw_built_in(const View& view, std::span<const BlockView> blocks) {
  const std::vector<MemberGroup> groups = groups_of(view, blocks, true);
  if (groups.empty()) return;
  // One that is set no longer follows the clock or the camera, which must not stay hidden.
  std::size_t set = 0;
  for (const auto& [block, members] : groups) {
    const BlockEditor editor(view, *block, blocks);
    set += std::ranges::count_if(members, [&](const Member* member) { return editor.is_set(*member); });
  }
  const std::string title = set == 0 ? "Built in" : "Built in (" + std::to_string(set) + " set)";
  if (!ImGui::CollapsingHeader((title + "###built in").c_str())) return;
  ImGui::PushID("built in");
  draw_groups(view, groups, blocks);
  ImGui::PopID();
}

void draw_sampler(const View& view, const InspectorHost::Sampler& sampler) {
  const InspectorHost::Textures& textures = *view.host.textures;
  const Pipeline pipeline = view.memory.selected;
  TextureField& field = view.memory.texture_field;
  const TextureField::Choose choose_picture = std::bind_front(textures.choose, pipeline, sampler.name);
  const auto edit = [&] {
    const bool has_thumbnail = textures.thumbnail && ImGui::IsRectVisible({1, ImGui::GetFrameHeight()});
    field.draw(sampler, has_thumbnail ? textures.thumbnail(pipeline, sampler.name) : ImTextureID{},
               textures.folder, choose_picture);
  };
  ImGui::PushID(sampler.name.c_str());
  ImGui::BeginGroup();
  if (setting(sampler.name, "", !sampler.picture.empty(), edit, sampler.picture.empty() ? 7 : 12))
    field.offer(sampler, {}, choose_picture);
  ImGui::EndGroup();
  ImGui::PopID();
  if (view.host.drop == nullptr) return;
  // Down to the next row, so that no drop falls between two.
  const ImVec2 end{ImGui::GetWindowPos().x + ImGui::GetWindowWidth(), ImGui::GetCursorScreenPos().y};
  if (const auto picture = view.host.drop->take_within(ImGui::GetItemRectMin(), end, detail::is_picture_file))
    field.offer(sampler, *picture, choose_picture);
}

void draw_reset_and_save(const View& view, std::span<const InspectorHost::Sampler> samplers) {
  const Pipeline pipeline = view.memory.selected;
  Parameters& parameters = view.runtime.parameters(pipeline);
  const auto is_chosen = [](const InspectorHost::Sampler& sampler) { return !sampler.picture.empty(); };
  ImGui::BeginDisabled(parameters.values().empty() && view.runtime.choices(pipeline) == Choices{} &&
                       std::ranges::none_of(samplers, is_chosen));
  if (ImGui::Button("Reset all")) {
    view.runtime.choose(pipeline, {});
    while (!parameters.values().empty()) parameters.reset(parameters.values().begin()->first);
    for (const InspectorHost::Sampler& sampler : samplers) {
      if (is_chosen(sampler)) (void)view.host.textures->choose(pipeline, sampler.name, {}, {});
    }
  }
  tip("Go back to the shader's and the host's values");
  ImGui::EndDisabled();
  if (!view.host.save_parameters) return;
  ImGui::SameLine();
  if (ImGui::Button("Save")) view.host.save_parameters();
  tip("Keep these values for the next run");
}

}  // namespace

bool works_in_linear_light(const View& view) {
  const auto pass = std::ranges::find(view.host.passes, view.memory.selected, &InspectorHost::Pass::pipeline);
  return pass != view.host.passes.end() && pass->linear_light;
}

void draw_parameters(const View& view) {
  const std::vector<InspectorHost::Sampler> samplers =
      view.host.textures ? view.host.textures->samplers(view.memory.selected)
                         : std::vector<InspectorHost::Sampler>();
  draw_reset_and_save(view, samplers);

  const std::vector<BlockView> blocks = blocks_of(view.status().shaders);
  const std::vector<MemberGroup> own = groups_of(view, blocks, false);
  if (own.empty() && samplers.empty()) remark("A uniform of your own gets a widget here.");
  draw_groups(view, own, blocks);
  if (!samplers.empty() && ImGui::CollapsingHeader("Textures", ImGuiTreeNodeFlags_DefaultOpen)) {
    for (const InspectorHost::Sampler& sampler : samplers) draw_sampler(view, sampler);
  }
  draw_variants(view);
  draw_built_in(view, blocks);
}

}  // namespace kiln::inspector
