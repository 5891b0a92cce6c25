#include <algorithm>
#include <bit>
#include <optional>
#include <set>

#include "engine/scene/planning.hpp"
#include "shadergen/spirv/module.hpp"

namespace kiln::scene {
namespace {

using spirv::Id;
using spirv::Op;

constexpr std::array discarding_ops{Op::Kill, Op::TerminateInvocation, Op::DemoteToHelperInvocation};

/// glslang declares gl_PointSize in every vertex shader, so only an access to that member counts. Each id is
/// defined before it is used here, and one pass is enough.
bool refers_to_point_size(spirv::Instructions code) {
  constexpr spirv::Word built_in = spirv::word(spirv::Decoration::BuiltIn);
  constexpr spirv::Word point_size = spirv::word(spirv::BuiltIn::PointSize);
  Id block = 0;
  Id pointer = 0;
  Id variable = 0;
  std::optional<spirv::Word> member;
  std::vector<Id> member_indices;
  for (const spirv::Instruction at : code) {
    const Op op = at.op();
    if (op == Op::Decorate && at[2] == built_in && at[3] == point_size) return true;
    if (op == Op::MemberDecorate && at[3] == built_in && at[4] == point_size) {
      block = at[1];
      member = at[2];
    }
    if (op == Op::TypePointer && at[3] == block) pointer = at[1];
    if (op == Op::Variable && at[1] == pointer) variable = at[2];
    if (op == Op::Constant && at[3] == member) member_indices.push_back(at[2]);
    if (op == Op::AccessChain && at[3] == variable && std::ranges::count(member_indices, at[4]) != 0)
      return true;
  }
  return false;
}

/// The exponent is 1 / 2.4 in sRGB's own curve, and near 1 / 2.2 in the usual short cuts.
bool encodes_srgb(spirv::Instructions code) {
  std::set<Id> exponents;
  for (const spirv::Instruction at : code) {
    const Op op = at.op();
    if (op == Op::Constant) {
      const auto number = std::bit_cast<float>(at[3]);
      if (number > 0.41F && number < 0.46F) exponents.insert(at[2]);
    }
    if ((op == Op::ConstantComposite || op == Op::CompositeConstruct) && exponents.contains(at[3]))
      exponents.insert(at[2]);
    if (op == Op::ExtInst && at[4] == spirv::word(spirv::GlslStd450::Pow) && exponents.contains(at[6]))
      return true;
  }
  return false;
}

}  // namespace

ShaderTraits traits_of_code(const Shader& shader) {
  const spirv::Instructions code{spirv::Words(shader.words).subspan(spirv::header_words)};
  ShaderTraits traits{
      .refers_to_point_size = shader.reflection.stage == Stage::vertex && refers_to_point_size(code),
      .encodes_srgb = encodes_srgb(code)};
  // The types of depth images, and of their combinations with samplers.
  std::vector<Id> depth_types;
  const auto is_depth = [&](Id type) { return std::ranges::count(depth_types, type) != 0; };
  for (const spirv::Instruction instruction : code) {
    const Op op = instruction.op();
    if ((op == Op::TypeImage && instruction[4] == 1) ||
        (op == Op::TypeSampledImage && is_depth(instruction[2])))
      depth_types.push_back(instruction[1]);
    traits.samples |= op >= Op::ImageSampleImplicitLod && op <= Op::ImageSampleProjDrefExplicitLod;
    traits.discards |= std::ranges::count(discarding_ops, op) != 0;
    traits.compares_with_bare_sampler |= op == Op::SampledImage && is_depth(instruction[1]);
  }
  return traits;
}

}  // namespace kiln::scene
