// Asks Vulkan's layout rules about a block's member as soon as it is declared, so that the error can name it.
#include <array>

#include "shadergen/base/refusal.hpp"
#include "shadergen/frontends/builder/declarations.hpp"
#include "shadergen/target/block_layout.hpp"

namespace kiln::emit {
namespace {

/// Offsets that Kiln chose, by a rule that the target takes, need no check.
bool is_legal_by_construction(const TypeTable& types, const Field& field, AlignmentRule block,
                              bool is_uniform, LayoutRules rules) {
  const bool has_own_offsets = field.options.offset != MemberOptions::next_offset ||
                               (field.type.composite != 0 && types[field.type].has_own_offsets);
  return !has_own_offsets && !block.scalar && (!block.relaxed || rules.relaxed) &&
         (block.extended || !is_uniform || rules.std430_uniforms);
}

/// As "lights[1].colour".
std::string path_name(const TypeTable& types, const Field& field, std::span<const spirv::Word> path) {
  std::string name(field.name);
  Type type = field.type;
  for (const spirv::Word step : path) {
    const Composite& composite = types[type];
    name += composite.is_array() ? fmt::format("[{}]", step) : '.' + composite.fields[step].name;
    type = composite.is_array() ? composite.element : composite.fields[step].type;
  }
  return name;
}

}  // namespace

void check_member(const LayoutTable& layouts, const Field& field, MemberPlacement member,
                  MemberPlacement previous, AlignmentRule block, bool is_uniform, const Target& target) {
  const LayoutRules rules = layout_rules(target);
  if (rules.scalar || (block.scalar && !target.device) ||
      is_legal_by_construction(layouts.types(), field, block, is_uniform, rules))
    return;

  // The rules read SPIR-V, so they are shown a block of this member and the one before it.
  spirv::Module module;
  const spirv::Id id = module.new_id();
  const std::array members{previous, member};
  Declarations(module, layouts, false)
      .declare_struct(id, std::span(members).subspan(previous.layout == 0 ? 1 : 0));
  const spirv::Index index(module);
  const auto fault_under = [&](LayoutRules tried) { return find_layout_fault(index, id, tried, is_uniform); };
  const std::optional<LayoutFault> fault = fault_under(rules);
  if (!fault) return;

  const char* feature = "scalarBlockLayout";
  if (!fault_under({.relaxed = true, .std430_uniforms = rules.std430_uniforms})) {
    feature = "Vulkan 1.1 or VK_KHR_relaxed_block_layout";
  } else if (!fault_under({.relaxed = rules.relaxed, .std430_uniforms = true})) {
    feature = "uniformBufferStandardLayout or scalarBlockLayout";
  }
  refuse(codes::layout_forbidden, "'{}' {}, which needs {}",
         path_name(layouts.types(), field, std::span(fault->path).subspan(1)), fault->symptom, feature);
}

}  // namespace kiln::emit
