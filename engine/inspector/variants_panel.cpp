// What takes a new pipeline to change: defines and specialization constants.
#include <algorithm>
#include <bit>
#include <set>

#include "panels.hpp"
#include "widgets.hpp"

namespace kiln::inspector {
namespace {

void label_before(const std::string& name) {
  ImGui::AlignTextToFramePadding();
  ImGui::TextUnformatted(name.c_str());
  ImGui::SameLine();
  ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), ems(10)));
}

bool edit_variant(const std::string& name, std::span<const std::optional<std::string>> values,
                  std::vector<Define>& defines) {
  const auto define = std::ranges::find(defines, name, &Define::name);
  const std::optional<std::string> now =
      define != defines.end() ? std::optional(define->value) : std::nullopt;
  std::vector<std::string> names;
  for (const std::optional<std::string>& value : values)
    names.push_back(value == "" ? "(defined)" : value.value_or("(undefined)"));
  auto chosen = static_cast<std::size_t>(std::ranges::find(values, now) - values.begin());
  label_before(name);
  if (!choose(("##" + name).c_str(), names, chosen)) return false;
  std::erase_if(defines, [&](const Define& other) { return other.name == name; });
  if (values[chosen]) defines.push_back({name, *values[chosen]});
  return true;
}

/// ImGui edits the low bytes in place. It has no 16-bit float, so one of those is edited as its bits.
ImGuiDataType imgui_type(const DataType& type) {
  if (type.base == BaseType::floating && type.bits > 16)
    return type.bits == 32 ? ImGuiDataType_Float : ImGuiDataType_Double;
  constexpr std::array signed_types{ImGuiDataType_S8, ImGuiDataType_S16, ImGuiDataType_S32,
                                    ImGuiDataType_S64};
  constexpr std::array unsigned_types{ImGuiDataType_U8, ImGuiDataType_U16, ImGuiDataType_U32,
                                      ImGuiDataType_U64};
  return (type.base == BaseType::signed_integer ? signed_types
                                                : unsigned_types)[std::countr_zero(type.bits / 8)];
}

bool edit_constant(const SpecConstant& constant, std::map<std::uint32_t, std::uint64_t>& values) {
  std::uint64_t bits = values.contains(constant.id) ? values[constant.id] : constant.default_bits;
  label_before(constant.name.empty() ? "constant " + std::to_string(constant.id) : constant.name);
  ImGui::PushID(static_cast<int>(constant.id));
  bool edited = false;
  if (constant.type.base == BaseType::boolean) {
    edited = ImGui::CheckboxFlags("##constant", reinterpret_cast<unsigned int*>(&bits), 1);
  } else {
    ImGui::SetNextItemWidth(-FLT_MIN);
    edited = ImGui::DragScalar("##constant", imgui_type(constant.type), &bits,
                               constant.type.base == BaseType::floating ? 0.01F : 0.1F);
  }
  ImGui::PopID();
  if (edited) values[constant.id] = bits;
  return edited;
}

}  // namespace

void draw_variants(const View& view) {
  const Pipeline pipeline = view.memory.selected;
  const PipelineOptions& original = view.debugger.original_options(pipeline);
  std::vector<Define> defines = view.debugger.options(pipeline).defines;
  std::map<std::uint32_t, std::uint64_t> constants = view.debugger.options(pipeline).specialization;
  const std::span<const Shader> shaders = view.status().shaders;
  const bool has_constants = std::ranges::any_of(
      shaders, [](const Shader& shader) { return !shader.reflection.spec_constants.empty(); });
  if ((original.variants.empty() && !has_constants) ||
      !ImGui::CollapsingHeader("Variants and constants", ImGuiTreeNodeFlags_DefaultOpen))
    return;

  bool edited = false;
  for (const auto& [name, values] : original.variants) edited |= edit_variant(name, values, defines);
  std::set<std::uint32_t> drawn;
  for (const Shader& shader : shaders) {
    for (const SpecConstant& constant : shader.reflection.spec_constants) {
      if (drawn.insert(constant.id).second) edited |= edit_constant(constant, constants);
    }
  }
  if (edited) view.debugger.reconfigure(pipeline, defines, constants);
  if ((defines != original.defines || constants != original.specialization) && ImGui::Button("Reset these"))
    view.debugger.reconfigure(pipeline, original.defines, original.specialization);
}

}  // namespace kiln::inspector
