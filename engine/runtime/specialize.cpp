#include "engine/runtime/specialize.hpp"

#include <algorithm>

#include "engine/runtime/toolchain.hpp"
#include "shadergen/base/try.hpp"

namespace kiln::runtime {
namespace {

void copy_names(std::span<const Member> from, std::span<Member> to) {
  for (std::size_t at = 0; at < std::min(from.size(), to.size()); ++at) {
    to[at].name = from[at].name;
    copy_names(from[at].members, to[at].members);
  }
}

/// Optimized words lack what is unused, and stripped ones have no names. The host's layout and parameters
/// must not depend on either, so only the sizes are taken from `sized`.
Reflection with_sizes_of(Reflection whole, Reflection sized) {
  const auto slot = [](const Binding& binding) { return std::pair(binding.set, binding.binding); };
  for (Binding& binding : whole.bindings) {
    const auto same = std::ranges::find(sized.bindings, slot(binding), slot);
    if (same == sized.bindings.end()) continue;
    same->name = binding.name;
    copy_names(binding.members, same->members);
    binding = std::move(*same);
  }
  sized.bindings = std::move(whole.bindings);
  if (whole.push_constants && sized.push_constants) {
    sized.push_constants->name = whole.push_constants->name;
    copy_names(whole.push_constants->members, sized.push_constants->members);
  } else {
    sized.push_constants = std::move(whole.push_constants);
  }
  for (const auto variables : {&Reflection::inputs, &Reflection::outputs}) {
    for (InterfaceVariable& variable : whole.*variables) {
      const auto same = std::ranges::find_if(sized.*variables, [&](const InterfaceVariable& other) {
        return other.location == variable.location && other.component == variable.component &&
               other.built_in == variable.built_in;
      });
      if (same != (sized.*variables).end()) variable.array_lengths = same->array_lengths;
    }
    sized.*variables = std::move(whole.*variables);
  }
  sized.spec_constants = std::move(whole.spec_constants);
  return sized;
}

}  // namespace

Result<Shader> specialized(Shader shader, const EntryPointName& entry_point, std::vector<SpecValue> values,
                           const Target& target) {
  const bool is_same_entry =
      entry_point == EntryPointName{shader.reflection.entry_point, shader.reflection.stage};
  if (is_same_entry && values.empty()) return shader;
  KILN_TRY(Reflection sized, toolchain::reflect(shader.words, {.target = target,
                                                               .entry_point = entry_point.name,
                                                               .stage = entry_point.stage,
                                                               .specialization = std::move(values)}));
  const auto overlap = std::ranges::find(sized.warnings, codes::array_overlap, &Diagnostic::code);
  if (overlap != sized.warnings.end()) return fail(overlap->code, overlap->message);
  shader.reflection =
      is_same_entry ? with_sizes_of(std::move(shader.reflection), std::move(sized)) : std::move(sized);
  return shader;
}

}  // namespace kiln::runtime
