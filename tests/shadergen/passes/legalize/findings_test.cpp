// What is said of a module is true of the module that was given.
#include <gtest/gtest.h>

#include <kiln/check.hpp>

#include "tests/shadergen/passes/legalize/snippet.hpp"
#include "tests/support/results.hpp"

namespace kiln::test {
namespace {

/// Without the validator's, which differ by release.
std::vector<std::string> codes_found_in(const std::string& instructions, Version spirv) {
  std::vector<std::string> found;
  for (const Finding& finding : check(snippet(instructions, spirv))) {
    if (finding.code != codes::validator) found.push_back(finding.code);
  }
  return found;
}

std::string shared_row(const std::string& length) {
  return "%n = " + length + R"( %uint 2; %Row = OpTypeArray %uint %n; OpDecorate %Row ArrayStride 4
    %pRow = OpTypePointer Workgroup %Row; %row = OpVariable %pRow Workgroup; )";
}

TEST(Findings, NoneIsAboutTheConversionThatARepairAdds) {
  for (const char* access : {"%x = OpLoad %Row %row", "%x = OpConstantNull %Row; OpStore %row %x"}) {
    EXPECT_EQ(codes_found_in(shared_row("OpConstant") + access, {1, 3}),
              std::vector<std::string>{"explicit-layout"});
  }
}

TEST(Findings, ARepairThatCannotBeMadeSaysSo) {
  const std::string said =
      to_string(error_of(fix(snippet(shared_row("OpSpecConstant") + "%x = OpLoad %Row %row", {1, 3}))));
  EXPECT_TRUE(contains(said, "a repair")) << said;
  EXPECT_FALSE(contains(said, "OpCopyLogical")) << said;
}

TEST(Findings, NoneIsAboutTheExtensionOfAReplacedCapability) {
  // ShaderLayer, which an old assembler takes only for SPIR-V 1.5.
  EXPECT_EQ(codes_found_in("OpCapability !69", {1, 3}), std::vector<std::string>{"capability-replaced"});
}

}  // namespace
}  // namespace kiln::test
