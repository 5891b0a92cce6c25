#include "engine/layer/sources/decompile.hpp"

#include "tests/engine/sources/project.hpp"
#include "tests/support/modules.hpp"

namespace kiln::test {
namespace {

using testing::HasSubstr;

class Decompiling : public ShaderProject {
 protected:
  /// The assembly of what glslc makes of the decompiled text.
  std::string round_trip(const ModuleDesc& module, const char* name) {
    const ModuleDesc again = module_from(must(layer::decompile(module)), {}, name);
    EXPECT_TRUE(is_valid(again.words));
    return must(disassemble(again.words));
  }
};

TEST_F(Decompiling, KeepsSpecializationConstantsAndAliasedBindings) {
  const std::string assembly = round_trip(module_from(R"(#version 450
layout(local_size_x_id = 3) in;
layout(constant_id = 7) const float gain = 2.0;
layout(binding = 5) buffer Floats { float floats[]; };
layout(binding = 5) buffer Pairs { uvec2 pairs[]; };
void main() { floats[pairs[0].x] = gain * gl_WorkGroupSize.x; })",
                                                      {"-O"}, "a.comp"),
                                          "b.comp");
  EXPECT_THAT(assembly, testing::AllOf(HasSubstr("SpecId 3"), HasSubstr("SpecId 7")));
  EXPECT_NE(assembly.find("Binding 5"), assembly.rfind("Binding 5"));
}

TEST_F(Decompiling, KeepsTransformFeedback) {
  const std::string assembly = round_trip(module_from(R"(#version 450
layout(location = 0, xfb_buffer = 1, xfb_stride = 32, xfb_offset = 16) out vec4 kept;
void main() { kept = gl_Position = vec4(gl_VertexIndex); })",
                                                      {}, "a.vert"),
                                          "b.vert");
  EXPECT_THAT(assembly,
              testing::AllOf(HasSubstr("XfbBuffer 1"), HasSubstr("XfbStride 32"), HasSubstr("Offset 16")));
}

TEST_F(Decompiling, NamesVariablesAndWritesNumbersAsPeopleDo) {
  const std::string text =
      must(layer::decompile(module_from(shader_with("colour = vec4(uv * 0.1, 0.2, 1);"), {"-O"})));
  EXPECT_THAT(text, HasSubstr("out_0 = vec4(in_0 * 0.1, 0.2, 1.0);"));
}

TEST_F(Decompiling, DropsNamesThatAreKeywords) {
  ModuleDesc module = module_from(
      shader_with("colour = texture(picture, uv);", "layout(binding = 2) uniform sampler2D picture;"));
  std::string bytes(spirv::to_bytes(module.words));
  module.words = must(spirv::to_words(bytes.replace(bytes.find("picture"), 7, "sampler")));
  EXPECT_THAT(round_trip(module, "a.frag"), HasSubstr("Binding 2"));
}

TEST_F(Decompiling, TurnsBitsBackIntoNumbers) {
  const ModuleDesc module = module_of(assemble(R"(
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "shade" %in %out
OpExecutionMode %main OriginUpperLeft
OpName %out "gl_FragColor"
OpDecorate %in Location 0
OpDecorate %out Location 0
%void = OpTypeVoid
%function = OpTypeFunction %void
%float = OpTypeFloat 32
%uint = OpTypeInt 32 0
%vec2 = OpTypeVector %float 2
%uvec2 = OpTypeVector %uint 2
%input = OpTypePointer Input %float
%output = OpTypePointer Output %vec2
%in = OpVariable %input Input
%out = OpVariable %output Output
%half = OpConstant %uint 1056964608
%main = OpFunction %void None %function
%start = OpLabel
%x = OpLoad %float %in
%bits = OpBitcast %uint %x
%same = OpBitcast %float %bits
%square = OpFMul %float %same %same
%square_bits = OpBitcast %uint %square
%pair = OpCompositeConstruct %uvec2 %square_bits %half
%result = OpBitcast %vec2 %pair
OpStore %out %result
OpReturn
OpFunctionEnd)",
                                               {1, 0}));
  EXPECT_THAT(must(layer::decompile(module)), HasSubstr("FragColor = vec2(in_0 * in_0, 0.5);"));
}

/// HLSL puts the modes of tessellation in the control stage, and GLSL in the evaluation stage.
ModuleDesc tessellation_module(Stage stage, const std::string& modes) {
  const std::string model =
      stage == Stage::tessellation_control ? "TessellationControl" : "TessellationEvaluation";
  return {assemble("OpCapability Tessellation\nOpMemoryModel Logical GLSL450\nOpEntryPoint " + model +
                       " %main \"main\"\n" + modes + R"(
%void = OpTypeVoid
%function = OpTypeFunction %void
%main = OpFunction %void None %function
%start = OpLabel
OpReturn
OpFunctionEnd)",
                   {1, 0}),
          stage};
}

TEST_F(Decompiling, StatesTheModesThatGlslHasNoWordFor) {
  const ModuleDesc module =
      tessellation_module(Stage::tessellation_control,
                          "OpExecutionMode %main OutputVertices 3\nOpExecutionMode %main VertexOrderCw");
  EXPECT_THAT(round_trip(module, "a.tesc"), HasSubstr("VertexOrderCw"));
}

TEST_F(Decompiling, RefusesGlslThatWouldAddAMode) {
  const ModuleDesc module =
      tessellation_module(Stage::tessellation_evaluation, "OpExecutionMode %main Triangles");
  EXPECT_THAT(error_of(layer::decompile(module)).message, HasSubstr("would change the execution mode"));
}

}  // namespace
}  // namespace kiln::test
