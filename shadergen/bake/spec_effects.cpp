#include <algorithm>

#include "shadergen/bake/variant_compiler.hpp"

namespace kiln::bake {
namespace {

bool has_same_layout(const Reflection& one, const Reflection& other) {
  const auto push_size = [](const Reflection& reflection) {
    return reflection.push_constants ? reflection.push_constants->size : 0;
  };
  return push_size(one) == push_size(other) &&
         std::ranges::equal(one.bindings, other.bindings, {}, &Binding::count, &Binding::count);
}

}  // namespace

std::vector<pack::SpecEffect> find_spec_effects(const Shader& shader, const Target& target) {
  const auto reflect_with = [&](std::vector<SpecValue> values) {
    return reflect(shader.words,
                   {target, shader.reflection.entry_point, shader.reflection.stage, std::move(values)});
  };
  if (shader.reflection.spec_constants.empty()) return {};
  // The words may have lost bindings that the shader's own reflection still lists.
  const Reflection plain = reflect_with({}).value_or(shader.reflection);
  std::vector<pack::SpecEffect> effects;
  for (const SpecConstant& constant : plain.spec_constants) {
    if (constant.type.base == BaseType::floating) continue;
    // Far enough from the default to show through a division.
    const std::uint64_t probe =
        constant.type.base == BaseType::boolean ? constant.default_bits ^ 1 : constant.default_bits + 101;
    const Result<Reflection> moved = reflect_with({{constant.id, probe}});
    pack::SpecEffect effect{.id = constant.id, .needs_reflection = !moved || !has_same_layout(plain, *moved)};
    for (std::size_t axis = 0; moved && axis < plain.workgroup_size.size(); ++axis) {
      if (moved->workgroup_size[axis] == plain.workgroup_size[axis]) continue;
      effect.workgroup_axes |= static_cast<std::uint8_t>(1 << axis);
      effect.needs_reflection |= moved->workgroup_size[axis] != probe;
    }
    if (effect.needs_reflection || effect.workgroup_axes != 0) effects.push_back(effect);
  }
  return effects;
}

}  // namespace kiln::bake
