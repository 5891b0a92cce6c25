// Modules that are newer than an old SPIRV-Tools. They are made from words, as its assembler cannot read
// them.
#include <gtest/gtest.h>

#include <kiln/check.hpp>
#include <kiln/reflection.hpp>

#include "shadergen/passes/finish.hpp"
#include "shadergen/spirv/index.hpp"
#include "tests/shadergen/passes/legalize/snippet.hpp"
#include "tests/support/modules.hpp"
#include "tests/support/results.hpp"

namespace kiln::test {
namespace {

using namespace spirv;

const std::string wrong_sum = "%x = OpIAdd %float %u1 %u1;";

Module declaring(Capability capability, std::string_view extension, const std::string& body = {}) {
  Module module = must(parse(snippet(body, {1, 6})));
  module[Section::capabilities].emit(Op::Capability, capability);
  module[Section::extensions].emit(Op::Extension, extension);
  return module;
}

std::vector<Word> with_quad_vote(const std::string& body) {
  Module module =
      declaring(Capability::QuadControlKHR, "SPV_KHR_quad_control", body + "%all = OpLogicalNot %bool %true");
  Code functions;
  for (const Instruction instruction : module[Section::functions])
    functions.emit(instruction.op() == Op::LogicalNot ? Op::GroupNonUniformQuadAllKHR : instruction.op(),
                   instruction.words(1));
  module[Section::functions] = std::move(functions);
  return module.words();
}

std::vector<Word> with_derivatives(const std::string& size, const std::string& body = {}) {
  return declaring(Capability::ComputeDerivativeGroupQuadsKHR, "SPV_KHR_compute_shader_derivatives",
                   "OpExecutionMode %main DerivativeGroupQuadsNV; OpExecutionMode %main LocalSize " + size +
                       "; %slope = OpDPdx %float %f1;" + body)
      .words();
}

TEST(Verdict, AnUnusedNewCapabilityIsLegal) {
  EXPECT_TRUE(check(declaring(Capability::QuadControlKHR, "SPV_KHR_quad_control").words()).empty());
}

TEST(Verdict, AnUnusedNewCapabilityHidesNoFault) {
  const std::vector<Word> words =
      declaring(Capability::QuadControlKHR, "SPV_KHR_quad_control", wrong_sum).words();
  EXPECT_EQ(verdict_of(check(words)), Verdict::faulty);
  EXPECT_TRUE(contains(error_of(fix(words)).message, "IAdd"));
}

TEST(Verdict, ACapabilityThatNeedsAnotherIsNotLegalAlone) {
  const Module module = declaring(Capability::CooperativeMatrixKHR, "SPV_KHR_cooperative_matrix");
  EXPECT_NE(verdict_of(check(module.words())), Verdict::legal);
}

TEST(Verdict, ANewOperationHidesNoFaultElsewhere) {
  EXPECT_EQ(verdict_of(check(with_quad_vote(wrong_sum))), Verdict::faulty);
}

TEST(Verdict, ANewOperationIsLegalOnlyIfTheValidatorKnowsIt) {
  const std::vector<Word> words = with_quad_vote("");
  const Verdict expected = is_valid(words) ? Verdict::legal : Verdict::unchecked;
  const std::vector<Finding> findings = check(words);
  EXPECT_EQ(verdict_of(findings), expected);
  EXPECT_EQ(verdict_of(must(fix(words)).notes), expected);
  for (const Finding& finding : findings) EXPECT_TRUE(contains(finding.message, "v2026.2 or newer"));
}

TEST(Verdict, ARenamedExtensionIsCheckedInFull) {
  EXPECT_TRUE(check(with_derivatives("2 2 1")).empty());
  EXPECT_EQ(verdict_of(check(with_derivatives("2 2 1", wrong_sum))), Verdict::faulty);
  EXPECT_EQ(error_of(fix(with_derivatives("4 1 1"))).code, "workgroup-size-derivatives");
}

TEST(Verdict, AReplicatedWorkgroupSizeHoldsForEachAxis) {
  const auto with_side = [](const std::string& side) {
    Module module = declaring(Capability::ReplicatedCompositesEXT, "SPV_EXT_replicated_composites",
                              "%uvec3 = OpTypeVector %uint 3; OpDecorate %size BuiltIn WorkgroupSize;"
                              "%size = OpConstantComposite %uvec3 " +
                                  side);
    Code globals;
    for (const Instruction global : module[Section::globals])
      globals.emit(global.op() == Op::ConstantComposite ? Op::ConstantCompositeReplicateEXT : global.op(),
                   global.words(1));
    module[Section::globals] = std::move(globals);
    return module.words();
  };
  EXPECT_EQ(must(reflect(must(fix(with_side("%u2"))).words)).workgroup_size, (std::array<Word, 3>{2, 2, 2}));
  EXPECT_TRUE(contains(error_of(fix(with_side("%u0"))).message, "empty workgroup"));
}

TEST(Verdict, BanksAllowASecondBlockOfPushConstants) {
  const Module module = declaring(Capability::PushConstantBanksNV, "SPV_NV_push_constant_bank", R"(
    OpEntryPoint GLCompute %main "main" %a %b; OpExecutionMode %main LocalSize 1 1 1
    %P = OpTypeStruct %uint; OpDecorate %P Block; OpMemberDecorate %P 0 Offset 0; %pP = OpTypePointer PushConstant %P
    %a = OpVariable %pP PushConstant; %b = OpVariable %pP PushConstant; %x = OpLoad %P %a; %y = OpLoad %P %b)");
  EXPECT_EQ(verdict_of(check(module.words())),
            is_valid(module.words()) ? Verdict::legal : Verdict::unchecked);
}

TEST(Verdict, WhatANewCapabilityAllowsIsNoFault) {
  const std::vector<Word> words =
      declaring(Capability::LongVectorEXT, "SPV_EXT_long_vector", "%vec5 = OpTypeVector %float 5").words();
  EXPECT_EQ(verdict_of(check(words)), is_valid(words) ? Verdict::legal : Verdict::unchecked);
}

TEST(Verdict, ACapabilityThatNobodyKnowsLeavesItOpen) {
  for (const std::string& body : {std::string(), wrong_sum}) {
    const Module module = declaring(static_cast<Capability>(60000), "SPV_KHR_next_year", body);
    EXPECT_EQ(verdict_of(check(module.words())), Verdict::unchecked) << body;
  }
}

TEST(Verdict, IsToldEvenIfValidationIsLeftForLater) {
  const FinishOptions late{.provenance = Provenance::compiled, .validate = false};
  const Shader shader =
      must(finish(declaring(static_cast<Capability>(60000), "SPV_KHR_next_year"), {}, late));
  EXPECT_TRUE(contains(to_string(shader.warnings), "not validated"));
}

}  // namespace
}  // namespace kiln::test
