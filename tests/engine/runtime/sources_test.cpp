// What a ShaderSource can be, and which stages come of it.
#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/spirv/module.hpp"
#include "tests/engine/runtime/host.hpp"
#include "tests/support/modules.hpp"

namespace kiln::test {
namespace {

/// The vertex shader 'cover', and fragment shaders of these names whose reds count from 1. They come first.
std::string module_with(const std::vector<std::string>& fragments) {
  std::string entries, modes, constants, functions;
  for (std::size_t at = 0; at < fragments.size(); ++at) {
    const std::string id = '%' + fragments[at];
    entries += fmt::format("OpEntryPoint Fragment {} \"{}\" %colour\n", id, fragments[at]);
    modes += "OpExecutionMode " + id + " OriginUpperLeft\n";
    constants += id + "_red = OpConstant %float " + std::to_string(at + 1) + '\n';
    functions += fmt::format(
        "{0} = OpFunction %void None %call\n{0}_start = OpLabel\nOpStore %colour "
        "{0}_red\nOpReturn\nOpFunctionEnd\n",
        id);
  }
  const std::vector<std::uint32_t> words = assemble(R"(OpCapability Shader
    OpMemoryModel Logical GLSL450
    )" + entries + R"(OpEntryPoint Vertex %cover "cover" %index %position
    )" + modes + R"(OpDecorate %colour Location 0
    OpDecorate %index BuiltIn VertexIndex
    OpDecorate %position BuiltIn Position
    %void = OpTypeVoid
    %call = OpTypeFunction %void
    %int = OpTypeInt 32 1
    %bool = OpTypeBool
    %float = OpTypeFloat 32
    %vec4 = OpTypeVector %float 4
    %int_in = OpTypePointer Input %int
    %float_out = OpTypePointer Output %float
    %vec4_out = OpTypePointer Output %vec4
    %index = OpVariable %int_in Input
    %colour = OpVariable %float_out Output
    %position = OpVariable %vec4_out Output
    %i1 = OpConstant %int 1
    %i2 = OpConstant %int 2
    %near = OpConstant %float -1
    %far = OpConstant %float 3
    %half = OpConstant %float 0.5
    )" + constants + functions + R"(%cover = OpFunction %void None %call
    %start = OpLabel
    %vertex = OpLoad %int %index
    %is_1 = OpIEqual %bool %vertex %i1
    %is_2 = OpIEqual %bool %vertex %i2
    %x = OpSelect %float %is_1 %far %near
    %y = OpSelect %float %is_2 %far %near
    %corner = OpCompositeConstruct %vec4 %x %y %half %half
    OpStore %position %corner
    OpReturn
    OpFunctionEnd)",
                                                    {1, 3});
  return std::string(spirv::to_bytes(words));
}

class Sources : public testing::Test {
 protected:
  Pipeline load(std::vector<ShaderSource> stages, PipelineOptions options = {}) {
    const Pipeline pipeline = host_.runtime.graphics(
        {.stages = std::move(stages), .colour_formats = {Host::format}, .options = std::move(options)});
    host_.runtime.wait();
    return pipeline;
  }
  std::string entry_points(Pipeline pipeline) {
    std::string names = to_string(host_.status(pipeline).diagnostics);
    for (const Shader& shader : host_.status(pipeline).shaders) names += shader.reflection.entry_point + ' ';
    return names;
  }

  Host host_;
};

TEST_F(Sources, AModuleGivesAllItsStagesHoweverOftenItIsNamed) {
  const std::filesystem::path file = host_.dir.write("both.spv", module_with({"shade"}));
  for (const Pipeline pipeline : {load({file}), load({file, file}), load({{file, Stage::vertex}, file}),
                                  load({must(compile(file).shader)})}) {
    EXPECT_EQ(entry_points(pipeline), "cover shade ");
    EXPECT_EQ(host_.red(pipeline), 1);
  }
}

TEST_F(Sources, AModuleGivesWayToAnotherSourceOfAStage) {
  EXPECT_EQ(host_.red(load({host_.dir.write("both.spv", module_with({"shade"})),
                            host_.dir.write("a.frag", red_shader("7.0"))})),
            7);
}

TEST_F(Sources, TwoEntryPointsOfAStageNeedAChoice) {
  const std::filesystem::path file = host_.dir.write("three.spv", module_with({"lit", "flat"}));
  const Diagnostic error = host_.complaint(load({file}));
  EXPECT_EQ(error.code, "pipeline-stages");
  EXPECT_TRUE(contains(error.message, "'lit' (fragment), 'flat' (fragment)")) << error.message;
  EXPECT_EQ(host_.red(load({file, {file, Stage::fragment, "flat"}})), 2);
}

TEST_F(Sources, TextInMemoryHasIncludesThatReloadAndErrorsAtItsLines) {
  host_.dir.write("value.glsl", "#define VALUE 1.0\n");
  const std::filesystem::path name = host_.dir / "never-written.frag";
  const Pipeline pipeline =
      load({ShaderSource::from_text(name, red_shader("VALUE", "#include \"value.glsl\""))});
  EXPECT_EQ(host_.red(pipeline), 1);
  host_.dir.write("value.glsl", "#define VALUE 2.0\n");
  EXPECT_TRUE(host_.shows(pipeline, 2));

  const Diagnostic error = host_.complaint(load({ShaderSource::from_text(name, red_shader("oops"))}));
  EXPECT_EQ(error.file, to_utf8(name));
  EXPECT_EQ(error.line, 4);
}

TEST_F(Sources, TextInMemoryIsNoFileToEdit) {
  const std::filesystem::path include = host_.dir.write("value.glsl", "#define VALUE 1.0\n");
  const Pipeline pipeline =
      load({ShaderSource::from_text(host_.dir / "a.frag", red_shader("VALUE", "#include \"value.glsl\""))});
  EXPECT_EQ(host_.status(pipeline).files, std::vector{include});
}

TEST_F(Sources, OneFileServesTwoStagesWithTheirOwnDefinesAndConstants) {
  const std::filesystem::path file = host_.dir.write("both.glsl", R"(#version 450
    layout(constant_id = 0) const int n = 0;
    #if STAGE == 0
    layout(location = 0) flat out int given;
    void main() { given = n; gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1); }
    #else
    layout(location = 0) flat in int given;
    layout(location = 0) out vec4 colour;
    void main() { colour = vec4(given + n); }
    #endif
  )");
  ShaderSource fragment(file, Stage::fragment);
  fragment.defines = {{"STAGE", "1"}};
  fragment.specialization = {{0, 20}};
  EXPECT_EQ(host_.red(load({{file, Stage::vertex}, fragment},
                           {.defines = {{"STAGE", "0"}}, .specialization = {{0, 3}}})),
            23);
}

TEST_F(Sources, EachHasItsOwnPreambleAndKeepsItsLineNumbers) {
  ShaderSource source(host_.dir.write("a.frag", red_shader("value()")));
  EXPECT_EQ(host_.complaint(load({source})).line, 4);
  source.preamble = "float value() {\n  return 5.0;\n}\n";
  EXPECT_EQ(host_.red(load({source})), 5);
  source.preamble = "float other() {\n  return 5.0;\n}\n";
  EXPECT_EQ(host_.complaint(load({source})).line, 4);
}

TEST_F(Sources, APreamblesFileIsFollowed) {
  ShaderSource source(host_.dir.write("a.frag", red_shader("VALUE")));
  source.preamble_file = host_.dir.write("common.glsl", "#define VALUE 1.0\n");
  const Pipeline pipeline = load({source});
  host_.dir.write("common.glsl", "#define VALUE 2.0\n");
  EXPECT_TRUE(host_.shows(pipeline, 2));
}

TEST_F(Sources, TheIncludesOfAnotherCompilerAreFollowed) {
  host_.dir.write("value.glsl", "#define VALUE 1.0\n");
  ShaderSource source(host_.dir.write("a.frag", red_shader("VALUE", "#include \"value.glsl\"")));
  source.compiler.command = {"glslc", "{input}", "-o", "{output}"};
  const Pipeline pipeline = load({source});
  EXPECT_EQ(host_.red(pipeline), 1);
  host_.dir.write("value.glsl", "#define VALUE 2.0\n");
  EXPECT_TRUE(host_.shows(pipeline, 2));
}

TEST(EnabledFeatures, AWiderOutputThanItsInputNeedsMaintenance4) {
  Host host([](RuntimeDesc& desc) { std::erase(desc.target->device->enabled, "maintenance4"); });
  const Pipeline pipeline = host.runtime.graphics(
      {.stages = {ShaderSource::from_text(
                      "a.vert",
                      "#version 450\nlayout(location = 0) out vec3 v;\nvoid main() { v = vec3(0); }"),
                  ShaderSource::from_text("a.frag", red_shader("v.x", "layout(location = 0) in vec2 v;"))},
       .colour_formats = {Host::format}});
  EXPECT_TRUE(contains(host.complaint(pipeline).message, "enable maintenance4"));
}

TEST(EnabledFeatures, NoRenderPassNeedsDynamicRendering) {
  Host host([](RuntimeDesc& desc) { std::erase(desc.target->device->enabled, "dynamicRendering"); });
  EXPECT_TRUE(contains(host.complaint(host.load("a.frag", red_shader("1.0"))).message, "dynamicRendering"));
}

TEST(EnabledFeatures, AFinishedShaderIsHeldToThemWithoutInstantNumbers) {
  Host host([](RuntimeDesc& desc) {
    desc.instant_numbers = false;
    std::erase(desc.target->device->enabled, "shaderFloat64");
  });
  const Shader shader =
      must(compile(host.dir.write("a.frag", red_shader("float(sqrt(double(gl_FragCoord.x)))"))).shader);
  const Pipeline pipeline = host.runtime.graphics({.stages = {shader}, .colour_formats = {Host::format}});
  host.runtime.wait();
  EXPECT_TRUE(contains(to_string(host.status(pipeline).diagnostics), "shaderFloat64"));
}

TEST(Names, StayInAnOptimizedTwinIfTheHostAsks) {
  Host host([](RuntimeDesc& desc) { desc.optimize = desc.keep_names = true; });
  const auto disassembled = [](const PipelineRequest& request) {
    return disassemble(request.code[0]).map([](const std::string& text) {
      return PipelineObject{.data = text};
    });
  };
  const Pipeline pipeline = host.runtime.custom(
      {.stages = {ShaderSource::from_text(
           "a.frag", red_shader("gain * 2.0", "layout(binding = 0) uniform Material { float gain; };"))},
       .create = disassembled,
       .options = {.prerecorded = true}});
  host.runtime.wait();
  EXPECT_TRUE(contains(std::any_cast<std::string>(host.runtime.current(pipeline)->data),
                       "OpMemberName %Material 0 \"gain\""));
}

TEST(HostFiles, AreSavedThroughTheHostAndReloaded) {
  std::string text = red_shader("1.0");
  Host host([&](RuntimeDesc& desc) {
    desc.watch_files = false;
    desc.read_file = [&](const std::filesystem::path&) { return text; };
    desc.write_file = [&](const std::filesystem::path&, std::string_view bytes) -> Result<void> {
      text = bytes;
      return {};
    };
  });
  const Pipeline pipeline = host.load("a.frag");
  must(host.runtime.files().write(host.dir / "a.frag", red_shader("2.0")));
  EXPECT_TRUE(host.shows(pipeline, 2));
}

}  // namespace
}  // namespace kiln::test
