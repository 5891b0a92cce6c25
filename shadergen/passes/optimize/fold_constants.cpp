#include <algorithm>

#include "shadergen/passes/optimize/effects.hpp"
#include "shadergen/passes/optimize/fold.hpp"

namespace kiln::ssa {
namespace {

Id fold_any_or_all(Globals& globals, const Node& node) {
  const bool deciding = node.op == Op::Any;
  for (Word index = 0; index < globals.lanes(globals[node[0]].type); ++index) {
    const std::optional<spirv::Scalar> part = globals.scalar(globals.constant_part(node[0], index));
    if (!part) return 0;
    if ((part->bits != 0) == deciding) return globals.constant(node.type, word(deciding));
  }
  return globals.lanes(globals[node[0]].type) != 0 ? globals.constant(node.type, word(!deciding)) : 0;
}

/// A scalar operand counts for every component.
Id fold_component(Globals& globals, const Node& node, Words arguments, Id type, Word index) {
  const std::optional<spirv::ScalarType> result = globals.scalar_type(type);
  if (!result) return 0;
  std::array<spirv::Scalar, 3> scalars;
  for (std::size_t at = 0; at < arguments.size(); ++at) {
    const Id argument = arguments[at];
    const bool is_vector = globals.lanes(globals[argument].type) != 0;
    const std::optional<spirv::Scalar> scalar =
        globals.scalar(is_vector ? globals.constant_part(argument, index) : argument);
    if (!scalar) return 0;
    const bool has_floats =
        scalar->type.kind == spirv::ScalarKind::floating || result->kind == spirv::ScalarKind::floating;
    if (has_floats && globals.has_float_controls) return 0;
    scalars[at] = *scalar;
  }
  const auto operands = std::span(scalars).first(arguments.size());
  const std::optional<spirv::GlslStd450> glsl = glsl_op(globals, node);
  const std::optional<std::uint64_t> bits =
      glsl ? evaluate(*glsl, *result, operands) : evaluate(node.op, *result, operands);
  return bits ? globals.constant(type, *bits) : 0;
}

}  // namespace

Id fold_constants(Function& function, const Node& node) {
  Globals& globals = function.globals;
  const Words arguments = node.from(node.op == Op::ExtInst ? 2 : 0);
  const auto is_constant = [&](Id argument) { return globals.is_constant(argument); };
  const bool has_literals = node.op != Op::ExtInst && node.is_literal(arguments.size() - 1);
  if (arguments.size() > 3 || has_literals || !std::ranges::all_of(arguments, is_constant)) return 0;
  if (node.op == Op::Any || node.op == Op::All)
    return globals.scalar_type(node.type) ? fold_any_or_all(globals, node) : 0;
  const std::uint32_t lanes = globals.lanes(node.type);
  if (lanes == 0) return fold_component(globals, node, arguments, node.type, 0);
  std::array<Id, 4> parts{};
  for (Word index = 0; index < lanes; ++index) {
    parts[index] = fold_component(globals, node, arguments, globals.part_type(node.type, 0), index);
    if (parts[index] == 0) return 0;
  }
  return globals.declare(Op::ConstantComposite, node.type, Words(parts).first(lanes));
}

}  // namespace kiln::ssa
