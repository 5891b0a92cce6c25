// The features that Vulkan's run-time rules ask for, beyond those of a module's capabilities.
#include <algorithm>

#include <gtest/gtest.h>

#include <kiln/compile.hpp>

#include "tests/shadergen/passes/legalize/snippet.hpp"
#include "tests/support/results.hpp"
#include "tests/support/temp_dir.hpp"

namespace kiln::test {
namespace {

using Features = std::vector<std::string>;

Features features_of(const char* name, const std::string& source, const Target& target = {}) {
  const TempDir folder;
  return must(compile(folder.write(name, "#version 460\n" + source), {.target = target}).shader)
      .reflection.required_features;
}

TEST(Features, ABufferThatMayBeWrittenNeedsItsStagesStores) {
  const std::string pulled = " buffer B { vec4 p[]; }; void main() { gl_Position = p[0]; }";
  for (const Target& target : {Target{}, Target{.vulkan = {1, 0}}}) {
    EXPECT_EQ(features_of("a.vert", "layout(binding = 0)" + pulled, target),
              Features{"vertexPipelineStoresAndAtomics"});
    EXPECT_EQ(features_of("a.vert", "layout(binding = 0) readonly" + pulled, target), Features{});
  }
}

TEST(Features, AnImageThatMayBeWrittenNeedsItsStagesStores) {
  const std::string loaded =
      " uniform image2D i[2]; layout(location = 0) out vec4 c; void main() { c = imageLoad(i[1], ivec2(0)); "
      "}";
  EXPECT_EQ(features_of("a.frag", "layout(binding = 0, rgba8)" + loaded),
            Features{"fragmentStoresAndAtomics"});
  EXPECT_EQ(features_of("a.frag", "layout(binding = 0, rgba8) readonly" + loaded), Features{});
}

TEST(Features, EachClockNeedsItsOwn) {
  const std::string head = R"(#extension GL_EXT_shader_realtime_clock : require
    #extension GL_ARB_shader_clock : require
    layout(binding = 0) buffer B { uvec2 c; }; void main() { c = )";
  EXPECT_EQ(features_of("a.comp", head + "clockRealtime2x32EXT(); }"), Features{"shaderDeviceClock"});
  EXPECT_EQ(features_of("a.comp", head + "clock2x32ARB(); }"), Features{"shaderSubgroupClock"});
}

TEST(Features, ABroadcastFromAComputedLaneNeedsDynamicIds) {
  const auto needs_it = [](const std::string& lane) {
    const Features found = features_of("a.comp", R"(#extension GL_KHR_shader_subgroup_ballot : require
      layout(binding = 0) buffer B { uint n; }; void main() { n = subgroupBroadcast(n, )" +
                                                     lane + "); }");
    return std::ranges::count(found, "subgroupBroadcastDynamicId") != 0;
  };
  EXPECT_TRUE(needs_it("n"));
  EXPECT_FALSE(needs_it("1u"));
}

TEST(Features, UniformControlFlowNeedsItsFeature) {
  EXPECT_EQ(features_of("a.comp", R"(#extension GL_EXT_subgroup_uniform_control_flow : require
                void main() [[subgroup_uniform_control_flow]] {})"),
            Features{"shaderSubgroupUniformControlFlow"});
}

TEST(Features, ATaskShaderNeedsItsStage) {
  EXPECT_EQ(
      features_of("a.task",
                  "#extension GL_EXT_mesh_shader : require\nvoid main() { EmitMeshTasksEXT(1, 1, 1); }"),
      Features{"taskShader"});
}

TEST(Features, HalvesInABufferNeedStorageThoughOnlyArithmeticIsDeclared) {
  const Reflection reflection = must(reflect(snippet(R"(OpCapability Float16; %half = OpTypeFloat 16
    %B = OpTypeStruct %half; OpDecorate %B Block; OpMemberDecorate %B 0 Offset 0; %pB = OpTypePointer StorageBuffer %B
    %b = OpVariable %pB StorageBuffer; OpDecorate %b DescriptorSet 0; OpDecorate %b Binding 0)",
                                                     {1, 3})));
  EXPECT_EQ(reflection.required_features, (Features{"shaderFloat16", "storageBuffer16BitAccess"}));
}

TEST(Features, AnImageWithoutAFormatNeedsWhatItsDeclarationAllows) {
  const std::string stored = " uniform image2D i; void main() { imageStore(i, ivec2(0), vec4(1)); }";
  EXPECT_EQ(
      features_of("a.comp",
                  "#extension GL_EXT_shader_image_load_formatted : require\nlayout(binding = 0)" + stored,
                  {.vulkan = {1, 2}}),
      (Features{"shaderStorageImageReadWithoutFormat", "shaderStorageImageWriteWithoutFormat"}));
  EXPECT_EQ(features_of("a.comp", "layout(binding = 0) writeonly" + stored, {.vulkan = {1, 2}}),
            Features{"shaderStorageImageWriteWithoutFormat"});
}

}  // namespace
}  // namespace kiln::test
