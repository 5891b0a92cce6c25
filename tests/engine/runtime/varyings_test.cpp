// Inputs and outputs are held to the device's limits, and to each other, location by location.
#include <gtest/gtest.h>

#include <kiln/compile.hpp>

#include "engine/runtime/stage_checks.hpp"
#include "engine/runtime/stage_limits.hpp"
#include "tests/support/results.hpp"
#include "tests/support/temp_dir.hpp"

namespace kiln::test {
namespace {

/// Each stage gets the layout that it must have, and `main` does nothing.
Shader declaring(const std::string& extension, const std::string& declarations) {
  std::string head = "#version 460\n";
  if (extension == "tesc") head += "layout(vertices = 3) out;\n";
  if (extension == "tese") head += "layout(triangles) in;\n";
  if (extension == "geom") head += "layout(triangles) in; layout(points, max_vertices = 1) out;\n";
  if (extension == "mesh")
    head +=
        "#extension GL_EXT_mesh_shader : require\nlayout(points, max_vertices = 64, max_primitives = 1) "
        "out;\n";
  const TempDir folder;
  return must(compile(folder.write("a." + extension, head + declarations + "\nvoid main() {}")).shader);
}

/// On a device with 16 locations everywhere.
std::string limit_verdict(const std::string& extension, const std::string& declarations,
                          const std::vector<SpecValue>& values = {}) {
  gpu::Vulkan small;
  small.properties.limits = {.maxVertexInputAttributes = 16,
                             .maxVertexOutputComponents = 64,
                             .maxTessellationPatchSize = 32,
                             .maxTessellationControlPerVertexInputComponents = 64,
                             .maxTessellationControlPerVertexOutputComponents = 64,
                             .maxTessellationEvaluationInputComponents = 64,
                             .maxTessellationEvaluationOutputComponents = 64,
                             .maxGeometryShaderInvocations = 1,
                             .maxGeometryInputComponents = 64,
                             .maxGeometryOutputComponents = 64,
                             .maxGeometryOutputVertices = 1,
                             .maxFragmentInputComponents = 64};
  const Result<void> checked = runtime::check_stage_limits(small, declaring(extension, declarations), values);
  return checked ? "" : checked.error().front().message;
}

TEST(Varyings, EveryKindCountsAgainstTheLimit) {
  struct Row {
    const char* extension;
    /// It takes 8 locations.
    std::string declaration;
  };
  for (const auto& [extension, declaration] :
       std::vector<Row>{{"vert", "out V { vec4 a[5]; mat3 b; };"},
                        {"vert", "out S s[2];"},
                        {"vert", "out V { S s; } v[2];"},
                        {"vert", "in dmat4 m;"},
                        {"tesc", "in V { S s[2]; } v[];"},
                        {"tesc", "out S s[][2];"},
                        {"tesc", "patch out vec4 p[8];"},
                        {"tese", "in V { S s[2]; } v[];"},
                        {"tese", "patch in P { vec4 p[4]; } p[2];"},
                        {"geom", "in dvec3 d[][4];"},
                        {"geom", "out V { S s[2]; };"},
                        {"mesh", "out V { S s[2]; } v[];"},
                        {"frag", "in V { flat dvec2 a[2][2]; S s; };"}}) {
    SCOPED_TRACE(declaration);
    const std::string head = "struct S { mat3 m; float f; }; layout(location = ";
    EXPECT_EQ(limit_verdict(extension, (head + "8) ").append(declaration)), "");
    EXPECT_TRUE(contains(limit_verdict(extension, (head + "9) ").append(declaration)), "needs 17 "));
  }
}

TEST(Varyings, AMembersOwnLocationCountsAgainstTheLimit) {
  EXPECT_TRUE(
      contains(limit_verdict("vert", "out V { layout(location = 0) vec4 a; layout(location = 15) mat2 b; };"),
               "17 output locations"));
}

TEST(Varyings, BuiltInsFromAnEarlierStageCountAgainstTheLimit) {
  const std::string built_ins =
      "in float gl_ClipDistance[5]; float sum = gl_ClipDistance[4] + gl_PrimitiveID;";
  EXPECT_EQ(limit_verdict("frag", built_ins + "layout(location = 3) in vec4 a[13];"), "");
  EXPECT_TRUE(
      contains(limit_verdict("frag", built_ins + "layout(location = 0) in vec4 a[14];"), "needs 17 "));
}

TEST(Varyings, ASpecializedLengthCountsAgainstTheLimit) {
  const std::string block =
      "layout(constant_id = 0) const int n = 1; layout(location = 0) out V { vec4 a[n]; };";
  EXPECT_EQ(limit_verdict("vert", block, {{0, 16}}), "");
  EXPECT_TRUE(contains(limit_verdict("vert", block, {{0, 100'000'000}}), "100000000 output locations"));
}

std::string interface_verdict(const std::vector<Shader>& shaders) {
  runtime::PipelineInputs inputs{std::make_shared<const runtime::PipelineConfig>(runtime::PipelineConfig{
                                     .kind = runtime::PipelineConfig::Kind::graphics}),
                                 shaders};
  inputs.specialization.resize(shaders.size());
  inputs.originals.resize(shaders.size());
  const Result<void> checked = runtime::check_stages(inputs, {});
  return checked ? "" : checked.error().front().message;
}

std::string interface_verdict(const std::string& outputs, const std::string& inputs) {
  return interface_verdict(std::vector{declaring("vert", outputs), declaring("frag", inputs)});
}

TEST(Varyings, AnInputAfterAnArrayIsNotWritten) {
  EXPECT_EQ(interface_verdict("layout(location = 0) out vec4 a[2];", "layout(location = 2) in vec4 b;"),
            "the fragment stage reads 'vec4 b' at location 2, which the vertex stage does not write");
}

TEST(Varyings, TheEndOfALongerArrayIsNotWritten) {
  EXPECT_TRUE(
      contains(interface_verdict("layout(location = 0) out vec4 a[2];", "layout(location = 0) in vec4 a[3];"),
               "location 2"));
}

TEST(Varyings, AnExtraMemberOfABlockIsNotWritten) {
  EXPECT_TRUE(contains(interface_verdict("layout(location = 0) out V { mat2 a; };",
                                         "layout(location = 0) in V { mat2 a; vec4 b; };"),
                       "location 2"));
}

TEST(Varyings, AMemberOfAnotherTypeIsNotWritten) {
  EXPECT_TRUE(contains(interface_verdict("layout(location = 0) out V { vec4 a; ivec2 b; };",
                                         "layout(location = 0) in V { vec4 a; vec2 b; };"),
                       "location 1"));
}

TEST(Varyings, EqualBlocksAndPackedComponentsMatch) {
  const auto declared = [](const std::string& way) {
    return "layout(location = 0) " + way + " V { vec4 a[2]; mat3 b; }; layout(location = 5) " + way +
           " vec2 c[2]; layout(location = 5, component = 2) " + way + " float d[2];";
  };
  EXPECT_EQ(interface_verdict(declared("out"), declared("in")), "");
}

TEST(Varyings, ArraysOfVerticesCountAsOneElement) {
  const auto with_evaluation = [](const std::string& inputs) {
    return interface_verdict(
        std::vector{declaring("vert", "layout(location = 0) out vec4 a;"),
                    declaring("tesc",
                              "layout(location = 0) in vec4 a[]; layout(location = 0) out vec4 b[];"
                              "layout(location = 4) patch out vec4 p[2];"),
                    declaring("tese", inputs)});
  };
  EXPECT_EQ(with_evaluation("layout(location = 0) in vec4 b[]; layout(location = 4) patch in vec4 p[2];"),
            "");
  EXPECT_TRUE(contains(with_evaluation("layout(location = 1) in vec4 b[];"), "does not write"));
  EXPECT_TRUE(contains(with_evaluation("layout(location = 0) patch in vec4 b;"), "does not write"));
}

}  // namespace
}  // namespace kiln::test
