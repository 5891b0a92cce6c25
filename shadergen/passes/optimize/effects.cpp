#include "shadergen/passes/optimize/effects.hpp"

#include "shadergen/spirv/module.hpp"

namespace kiln::ssa {
namespace {

using spirv::GlslStd450;
using spirv::StorageClass;

template <class Enum>
constexpr bool is_between(Enum value, Enum first, Enum last) {
  return value >= first && value <= last;
}

Effect effect_of_load(const Function& function, const Node& load) {
  const Globals& globals = function.globals;
  if (!is_ordinary_access(load)) return Effect::side_effect;
  const Id id = variable_of(function, load[0]);
  const StorageClass storage = storage_of(function, load[0]);
  if (id == 0) {
    const bool may_be_volatile = globals.has_volatile_memory && storage != StorageClass::Function;
    return may_be_volatile ? Effect::side_effect : Effect::reads_memory;
  }
  const Node& variable = function[id];
  const Id type = globals.pointee(variable.type);
  // What is coherent about an image is its texels, and not its descriptor.
  if (storage == StorageClass::UniformConstant) return Effect::none;
  if (globals.has_trait(variable, changes_unseen) || globals.shape(type).is_volatile)
    return Effect::side_effect;
  const bool is_read_only = storage == StorageClass::Input || storage == StorageClass::PushConstant ||
                            (storage == StorageClass::Uniform &&
                             !globals.has_trait(globals[globals.without_arrays(type)], buffer_block));
  return is_read_only ? Effect::none : Effect::reads_memory;
}

Effect effect_of_image_read(const Globals& globals, const Node& read) {
  std::size_t mask = 2;
  while (mask < read.operands.size() && !read.is_literal(mask)) ++mask;
  using enum spirv::ImageOperands;
  if ((read[mask] & (word(MakeTexelVisible) | word(NonPrivateTexel) | word(VolatileTexel))) != 0)
    return Effect::side_effect;
  if (read.op != Op::ImageRead) return Effect::reads_neighbours;
  return globals.has_volatile_memory ? Effect::side_effect : Effect::reads_memory;
}

Effect effect_of_glsl(GlslStd450 op) {
  using enum GlslStd450;
  // These two write through a pointer.
  if (op == Modf || op == Frexp || !is_between(op, Round, NClamp)) return Effect::side_effect;
  return is_between(op, InterpolateAtCentroid, InterpolateAtOffset) ? Effect::reads_neighbours : Effect::none;
}

}  // namespace

Effect effect_of(const Function& function, const Node& node) {
  const Globals& globals = function.globals;
  const Op op = node.op;
  if (op == Op::Load) return effect_of_load(function, node);
  const bool computes = is_between(op, Op::VectorExtractDynamic, Op::Transpose) ||
                        is_between(op, Op::ConvertFToU, Op::BitCount) ||
                        is_between(op, Op::SDot, Op::SUDotAccSat) || op == Op::CopyLogical || op == Op::Phi;
  // Other types, such as cooperative matrices, are shared between invocations.
  if (computes) return globals.shape(node.type).is_data ? Effect::none : Effect::reads_memory;
  if (is_access_chain(op) || op == Op::ArrayLength || op == Op::ImageTexelPointer || op == Op::SampledImage ||
      op == Op::Image ||
      (is_between(op, Op::ImageQuerySizeLod, Op::ImageQuerySamples) && op != Op::ImageQueryLod))
    return Effect::none;
  if (is_between(op, Op::ImageSampleImplicitLod, Op::ImageRead)) return effect_of_image_read(globals, node);
  if (is_between(op, Op::DPdx, Op::FwidthCoarse) || op == Op::ImageQueryLod) return Effect::reads_neighbours;
  const std::optional<GlslStd450> glsl = glsl_op(globals, node);
  return glsl ? effect_of_glsl(*glsl) : Effect::side_effect;
}

bool is_componentwise(const Globals& globals, const Node& node) {
  if (const std::optional<GlslStd450> glsl = glsl_op(globals, node)) {
    using enum GlslStd450;
    return is_between(*glsl, Round, InverseSqrt) || is_between(*glsl, FMin, Fma) ||
           is_between(*glsl, NMin, NClamp);
  }
  const Op op = node.op;
  return is_between(op, Op::ConvertFToU, Op::QuantizeToF16) || is_between(op, Op::Bitcast, Op::FMul) ||
         op == Op::FDiv || is_between(op, Op::FRem, Op::VectorTimesScalar) ||
         is_between(op, Op::IsNan, Op::Not);
}

bool is_ordinary_access(const Node& node) {
  constexpr Word hints = word(spirv::MemoryAccess::Aligned) | word(spirv::MemoryAccess::Nontemporal);
  return (node.op == Op::Load && (node[1] & ~hints) == 0) ||
         (node.op == Op::Store && (node[2] & ~hints) == 0);
}

Id variable_of(const Function& function, Id pointer) {
  for (std::uint32_t depth = 0; depth < spirv::max_type_depth && is_access_chain(function[pointer].op);
       ++depth)
    pointer = function[pointer][0];
  return function[pointer].op == Op::Variable ? pointer : 0;
}

}  // namespace kiln::ssa
