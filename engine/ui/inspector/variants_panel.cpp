// What takes a new pipeline to change: defines and specialization constants.
#include <algorithm>
#include <set>

#include <kiln/member_values.hpp>

#include "panels.hpp"
#include "value_widgets.hpp"
#include "widgets.hpp"

namespace kiln::inspector {
namespace {

void edit_variant(const std::string& name, std::span<const std::optional<std::string>> values,
                  std::span<const Define> defines, Choices& choices) {
  const auto define = std::ranges::find(defines, name, &Define::name);
  const std::optional<std::string> now =
      define != defines.end() ? std::optional(define->value) : std::nullopt;
  std::vector<std::string> names;
  for (const std::optional<std::string>& value : values)
    names.push_back(value == "" ? "(defined)" : value.value_or("(undefined)"));
  auto chosen = static_cast<std::size_t>(std::ranges::find(values, now) - values.begin());
  const auto edit = [&] {
    if (choose("##variant", names, chosen, ImGui::CalcItemWidth())) choices.variants[name] = values[chosen];
  };
  ImGui::PushID(name.c_str());
  if (setting(name, "#define " + name, choices.variants.contains(name), edit)) choices.variants.erase(name);
  ImGui::PopID();
}

void edit_constant(const SpecConstant& constant, const PipelineOptions& options, Choices& choices) {
  const std::string key = Choices::key_of(constant);
  const auto given = options.specialization.find(constant.id);
  const bool is_chosen = choices.constants.contains(key);
  std::vector value{is_chosen ? choices.constants[key]
                              : decode_scalar(constant.type, given != options.specialization.end()
                                                                 ? given->second
                                                                 : constant.default_bits)};
  const auto edit = [&] {
    if (constant.type.base == BaseType::boolean ? edit_toggle(value) : edit_numbers(constant.type, {}, value))
      choices.constants[key] = value[0];
  };
  ImGui::PushID(static_cast<int>(constant.id));
  if (setting(constant.name.empty() ? "constant " + key : key,
              constant.type.name + ", constant_id " + std::to_string(constant.id), is_chosen, edit))
    choices.constants.erase(key);
  ImGui::PopID();
}

}  // namespace

void draw_variants(const View& view) {
  const Pipeline pipeline = view.memory.selected;
  const PipelineOptions& options = view.runtime.options(pipeline);
  const std::span<const Shader> shaders = view.status().shaders;
  const bool has_constants = std::ranges::any_of(
      shaders, [](const Shader& shader) { return !shader.reflection.spec_constants.empty(); });
  if ((options.variants.empty() && !has_constants) ||
      !ImGui::CollapsingHeader("Variants and constants", ImGuiTreeNodeFlags_DefaultOpen))
    return;

  Choices choices = view.runtime.choices(pipeline);
  const std::vector<Define> defines = view.runtime.defines(pipeline);
  for (const auto& [name, values] : options.variants) edit_variant(name, values, defines, choices);
  std::set<std::uint32_t> drawn;
  for (const Shader& shader : shaders) {
    for (const SpecConstant& constant : shader.reflection.spec_constants) {
      if (drawn.insert(constant.id).second) edit_constant(constant, options, choices);
    }
  }
  view.runtime.choose(pipeline, std::move(choices));
}

}  // namespace kiln::inspector
