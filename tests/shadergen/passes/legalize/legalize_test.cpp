#include <algorithm>
#include <random>
#include <span>

#include <gtest/gtest.h>

#include <kiln/check.hpp>

#include "shadergen/base/files.hpp"
#include "shadergen/passes/finish.hpp"
#include "shadergen/target/requirements.hpp"
#include "tests/shadergen/passes/legalize/examples.hpp"
#include "tests/shadergen/passes/legalize/fuzzing.hpp"
#include "tests/shadergen/passes/legalize/snippet.hpp"
#include "tests/support/modules.hpp"
#include "tests/support/results.hpp"
#include "tests/support/temp_dir.hpp"

namespace kiln::test {
namespace {

using namespace spirv;
using Names = std::vector<std::string>;

void expect_shown(const std::string& text, const Names& shows) {
  for (const std::string& part : shows) {
    const bool wanted = !part.starts_with('!');
    EXPECT_EQ(contains(text, part.substr(wanted ? 0 : 1)), wanted) << part << " in\n" << text;
  }
}

bool has_code(const auto& findings, const std::string& code) {
  return std::ranges::any_of(findings, [&](const auto& finding) { return finding.code == code; });
}

TEST(Examples, CheckAndFixGiveTheOutcome) {
  const std::string manual = must(read_file(source_path("docs/diagnostics.md")));
  for (const Example& example : examples()) {
    SCOPED_TRACE(example.name);
    const std::vector<Word> given = snippet(example.instructions, {1, example.spirv});
    const std::vector<Finding> findings = check(given, example.target);
    const Result<Fixed> fixed = fix(given, example.target);
    const std::string said = to_string(fixed ? fixed->notes : fixed.error());
    EXPECT_EQ(fixed.has_value(), example.outcome != Outcome::refused) << said;
    EXPECT_EQ(fixed.has_value(), std::ranges::none_of(findings, is_refusal));
    EXPECT_TRUE(example.outcome == Outcome::clean ? findings.empty() : has_code(findings, example.code))
        << said;
    for (const Finding& finding : findings)
      EXPECT_TRUE(contains(manual, '`' + finding.code + '`')) << finding.code;
    expect_shown(fixed ? text_of(fixed->words) : said, example.shows);
    if (!fixed) continue;

    EXPECT_EQ(fixed->words == given, example.outcome == Outcome::clean);
    // The plain validator knows nothing of a device's extra layouts.
    if (!example.target.device || example.outcome == Outcome::repaired) {
      EXPECT_TRUE(is_valid(fixed->words, example.target));
    }
    EXPECT_TRUE(check(fixed->words, example.target).empty());
  }
}

TEST(Check, NamesTheObjectTheRuleAndTheRepair) {
  const std::vector<Finding> findings =
      check(snippet(R"(OpEntryPoint Fragment %main "shade"; OpName %id "material"
    %p = OpTypePointer Input %int; %id = OpVariable %p Input; OpDecorate %id Location 0; %x = OpLoad %int %id)",
                    {1, 3}));
  ASSERT_EQ(findings.size(), 4U);
  EXPECT_EQ(findings[0].object, "entry point 'shade'");
  EXPECT_EQ(findings[1].code, "interface-missing");
  EXPECT_TRUE(findings[2].object.starts_with("'material'"));
  EXPECT_EQ(findings[2].rule, "VUID-StandaloneSpirv-Flat-04744");
  EXPECT_EQ(findings[2].repair, "add Flat");
  EXPECT_EQ(findings[3].code, "validator");
  EXPECT_FALSE(findings[3].repair.empty());
}

TEST(Check, ShowsTheFaultThatARepairUncovers) {
  const std::vector<Finding> findings =
      check(snippet("OpCapability Kernel; %x = OpIAdd %float %u1 %u1", {1, 3}), {.vulkan = {1, 1}});
  EXPECT_TRUE(contains(findings.back().message, "after the repairs"));
  EXPECT_TRUE(is_refusal(findings.back()));
}

TEST(Check, CountsWhatItDoesNotList) {
  std::string hints;
  for (int i = 0; i < 150; ++i) hints += "OpDecorate %u1 Constant;";
  const std::vector<Finding> findings = check(snippet(hints, {1, 3}));
  ASSERT_EQ(findings.size(), 102U);
  EXPECT_EQ(findings[100].message, "and 50 more of this kind");
}

TEST(Fix, KeepsTheOtherByteOrderOfACleanModule) {
  std::vector<Word> words = snippet("", {1, 3});
  for (Word& value : words) std::ranges::reverse(std::as_writable_bytes(std::span(&value, 1)));
  EXPECT_TRUE(check(words).empty());
  EXPECT_EQ(must(fix(words)).words, words);
}

TEST(Fix, PassesWhatIsNewerThanItKnowsWithAWarning) {
  Module module = must(parse(snippet(R"(OpExtension "SPV_KHR_next_year")", {1, 6})));
  module[Section::globals].emit(static_cast<Op>(60000), 1, 2, 3);
  module[Section::capabilities].emit(Op::Capability, 60000);
  const Fixed fixed = must(fix(module.words()));
  EXPECT_EQ(fixed.words, module.words());
  expect_shown(to_string(fixed.notes),
               {"opcode 60000", "Capability 60000", "SPV_KHR_next_year", "not validated", "!error"});
  EXPECT_EQ(error_of(fix(module.words(), {.vulkan = {1, 1}})).code, "version-unreachable");
}

TEST(Fix, RefusesAnUnknownOpcodeThatNothingDeclares) {
  Module module = must(parse(snippet("", {1, 6})));
  module[Section::globals].emit(static_cast<Op>(60000));
  EXPECT_EQ(error_of(fix(module.words())).code, "validator");
}

TEST(Fix, ValidatesAModuleInAnUnknownSourceLanguage) {
  const auto in_language = [](const std::string& body) {
    Module module = must(parse(snippet(body, {1, 3})));
    module[Section::sources].emit(Op::Source, 999, 1);
    return module.words();
  };
  EXPECT_TRUE(check(in_language("")).empty());
  EXPECT_TRUE(contains(text_of(in_language("")), "OpSource"));
  EXPECT_TRUE(contains(error_of(fix(in_language("%x = OpIAdd %float %u1 %u1"))).message, "IAdd"));
}

TEST(Fix, InfersTheEnvironmentWithoutEntryPoints) {
  for (const auto& [text, code] : std::vector<std::pair<std::string, std::string>>{
           {"OpCapability Shader\nOpMemoryModel Logical GLSL450", "entry-point-missing"},
           {"OpCapability Shader\nOpMemoryModel Logical OpenCL", "environment-kernel"},
           {"OpCapability Shader\nOpMemoryModel Physical32 GLSL450", "environment-kernel"},
           {"OpCapability Kernel\nOpMemoryModel Logical GLSL450", "environment-kernel"},
           {"OpCapability Linkage\nOpMemoryModel Logical GLSL450", "environment-unknown"}}) {
    EXPECT_EQ(error_of(fix(assemble(text, {1, 0}))).code, code) << text;
  }
}

/// As the builder gives it: with nothing that can be derived.
Module built(const std::string& instructions) {
  Module module = must(parse(snippet(instructions, {1, 3})));
  for (const Section section : {Section::capabilities, Section::extensions, Section::memory_model})
    module[section].clear();
  return module;
}

TEST(Built, TakesTheTargetsVersionAndDerivesItsHeader) {
  const std::string shader =
      R"(OpEntryPoint Fragment %main "main"; OpName %io "io"; OpName %in "in"; %p = OpTypePointer Input %uint
    %in = OpVariable %p Input; OpDecorate %in Location 0; %x = OpLoad %uint %in; %result = OpIAdd %uint %x %input
    OpDecorate %result NoSignedWrap)";
  for (std::uint8_t minor = 0; minor <= 6; ++minor) {
    const Target target{.spirv = Version{1, minor}};
    const Shader finished = must(finish(built(shader), target, {.provenance = Provenance::built}));
    EXPECT_TRUE(is_valid(finished.words, target));
    EXPECT_TRUE(finished.warnings.empty());
    expect_shown(text_of(finished.words),
                 {"Version: 1." + std::to_string(minor), "OriginUpperLeft", "%in Flat",
                  minor < 4 ? "\"main\" %in\n" : "\"main\" %io %in\n",
                  minor < 4 ? "!NoSignedWrap" : "NoSignedWrap", minor < 3 ? "OpExtension" : "!OpExtension"});
  }
}

TEST(Built, DeclaresExactlyTheCapabilitiesAndFeaturesThatItUses) {
  const std::string halves =
      R"(%half = OpTypeFloat 16; %B = OpTypeStruct %half; OpDecorate %B Block; OpMemberDecorate %B 0 Offset 0
    %pB = OpTypePointer PushConstant %B; %pH = OpTypePointer PushConstant %half; %b = OpVariable %pB PushConstant
    %at = OpAccessChain %pH %b %u0; %h = OpLoad %half %at; )";
  const std::string textures =
      R"(%T = OpTypeImage %float 2D 0 0 0 1 Unknown; %A = OpTypeRuntimeArray %T; %pA = OpTypePointer UniformConstant %A
    %pT = OpTypePointer UniformConstant %T; %t = OpVariable %pA UniformConstant; OpDecorate %t DescriptorSet 0; OpDecorate %t Binding 1
    %result = OpCopyObject %uint %input; %at = OpAccessChain %pT %t %result; OpDecorate %at NonUniform)";
  struct Row {
    std::string instructions;
    Names shows;
    Names features;
  };
  for (const Row& row :
       std::vector<Row>{{halves + "%f = OpFConvert %float %h",
                         {"StoragePushConstant16", "!Capability Float16"},
                         {"storagePushConstant16"}},
                        {halves + "%sum = OpFAdd %half %h %h",
                         {"Capability Float16"},
                         {"shaderFloat16", "storagePushConstant16"}},
                        {"%byte = OpTypeInt 8 0; %b = OpUConvert %byte %u1", {"Int8"}, {"shaderInt8"}},
                        {"%x = OpGroupNonUniformIAdd %uint %u3 ClusteredReduce %u1 %u2",
                         {"!Arithmetic"},
                         {"VK_SUBGROUP_FEATURE_CLUSTERED_BIT"}},
                        {"%T = OpTypeImage %float Cube 0 1 0 2 Rg16f",
                         {"ImageCubeArray", "ExtendedFormats"},
                         {"imageCubeArray"}},
                        {textures,
                         {"SampledImageArrayNonUniformIndexing"},
                         {"runtimeDescriptorArray", "shaderSampledImageArrayDynamicIndexing",
                          "shaderSampledImageArrayNonUniformIndexing"}},
                        {"%p = OpTypePointer PhysicalStorageBuffer %uint",
                         {"PhysicalStorageBuffer64"},
                         {"bufferDeviceAddress"}},
                        {"%p = OpTypePointer Workgroup %float; %w = OpVariable %p Workgroup; %x = "
                         "OpAtomicFAddEXT %float %w %u2 %u0 %f1",
                         {"AtomicFloat32AddEXT", "SPV_EXT_shader_atomic_float_add"},
                         {"shaderSharedFloat32AtomicAdd"}}}) {
    SCOPED_TRACE(row.instructions);
    const FinishOptions options{.provenance = Provenance::built};
    const Shader finished = must(finish(built(row.instructions), {}, options));
    EXPECT_TRUE(is_valid(finished.words));
    expect_shown(text_of(finished.words), row.shows);
    const Module module = must(parse(finished.words));
    const Requirements needed = requirements_of(Index(module), {});
    EXPECT_EQ(needed.features, row.features);

    Names enabled = needed.extensions;
    enabled.insert(enabled.end(), needed.features.begin(), needed.features.end());
    EXPECT_TRUE(finish(built(row.instructions), device_with({1, 3}, enabled), options));
    enabled.pop_back();
    expect_shown(to_string(error_of(finish(built(row.instructions), device_with({1, 3}, enabled), options))),
                 {needed.features.back(), "Op"});
  }
}

TEST(Finish, OptimizesOnlyWhenAsked) {
  const std::vector<Word> words = snippet("%result = OpIAdd %uint %u1 %u2", {1, 3});
  EXPECT_EQ(must(finish(words, {}, {})).words, words);
  const Shader optimized = must(finish(words, {}, {.optimize = true}));
  EXPECT_TRUE(is_valid(optimized.words));
  expect_shown(text_of(optimized.words), {"!OpIAdd", "Version: 1.3"});
}

TEST(Target, ReadsGlslcsSpellings) {
  Names highest;
  for (const char* name :
       {"vulkan1.0", "vulkan1.1", "vulkan1.1spv1.4", "vulkan1.2", "vulkan1.3", "vulkan1.4"}) {
    highest.push_back(to_string(must(parse_target(name)).highest_spirv()));
  }
  EXPECT_EQ(highest, (Names{"1.0", "1.3", "1.4", "1.5", "1.6", "1.6"}));
  EXPECT_EQ(device_with({1, 1}, {"VK_KHR_spirv_1_4"}).highest_spirv(), (Version{1, 4}));
  EXPECT_EQ(error_of(parse_target("opengl")).code, "target-unknown");
  EXPECT_EQ(error_of(parse_target("vulkan1.3", "spv1.7")).code, "target-unknown");
  EXPECT_EQ(error_of(parse_target("vulkan1.2", "spv1.6")).code, "target-version");
}

TEST(Fuzzing, MutantsAreRefusedOrComeOutValid) {
  std::minstd_rand random(4);
  int accepted = 0;
  for (const Example& example : examples()) {
    const std::vector<Word> original = snippet(example.instructions, {1, example.spirv});
    for (int round = 0; round < 10; ++round) {
      std::vector<Word> mutant = original;
      mutate(mutant, random);
      const Result<Fixed> fixed = fix(mutant, example.target);
      if (!fixed) continue;
      ++accepted;
      EXPECT_EQ(must(fix(fixed->words, example.target)).words, fixed->words) << example.name;
    }
  }
  EXPECT_GT(accepted, 50);
}

}  // namespace
}  // namespace kiln::test
