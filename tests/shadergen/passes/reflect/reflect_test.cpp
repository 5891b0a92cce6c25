#include <algorithm>
#include <random>

#include <fmt/core.h>

#include <kiln/pipeline_layout.hpp>

#include "shadergen/spirv/module.hpp"
#include "tests/support/memory_files.hpp"
#include "tests/support/results.hpp"

namespace kiln::test {
namespace {

using Sizes = std::array<std::uint32_t, 3>;

Shader glsl(const std::string& stage, const std::string& text, const CompileOptions& options = {}) {
  const std::string main = contains(text, "void main") ? "" : "\nvoid main() {}";
  return must(compile_text("a." + stage, "#version 460\n" + text + main, options));
}

/// "name:type[length/stride]@offset+size{members}"
std::string summary(const std::vector<Member>& members) {
  std::string text;
  for (const Member& member : members) {
    text += fmt::format("{}{}:{}", text.empty() ? "" : " ", member.name, member.type.name);
    for (const ArrayDimension& dimension : member.array)
      text += fmt::format("[{}/{}]", dimension.length, dimension.stride);
    if (member.matrix_stride != 0)
      text += fmt::format("({}{})", member.row_major ? 'r' : 'c', member.matrix_stride);
    text += fmt::format("@{}+{}", member.offset, member.size);
    if (!member.members.empty()) text += "{" + summary(member.members) + "}";
  }
  return text;
}

std::string summary(const std::vector<Binding>& bindings) {
  std::string text;
  for (const Binding& b : bindings) {
    text += fmt::format("{}.{} {} {} x{} {}{}{}\n", b.set, b.binding, b.name, to_string(b.type), b.count,
                        b.readable ? "r" : "", b.writable ? "w" : "", b.used ? " used" : "");
  }
  return text;
}

std::string summary(const std::vector<InterfaceVariable>& variables) {
  std::string text;
  for (const InterfaceVariable& v : variables) {
    text += v.location ? fmt::format("{}.{}", *v.location, v.component) : v.built_in;
    text += fmt::format(" {} {}", v.type.name, v.name);
    for (const std::uint32_t length : v.array_lengths) text += fmt::format("[{}]", length);
    text += "; ";
  }
  return text;
}

const Target vulkan_1_0{.vulkan = {1, 0}};

TEST(Reflect, LaysOutBlocks) {
  const std::tuple<const char*, const char*, std::uint32_t> cases[] = {
      {"layout(binding = 0, std140) uniform B { float a[2][3]; bool b; };",
       "a:float[2/48][3/16]@0+96 b:uint@96+4", 100},
      {"layout(binding = 0, std430, row_major) buffer B { mat2x3 a[2]; layout(column_major) dmat3 b; };",
       "a:mat2x3[2/24](r8)@0+48 b:dmat3(c32)@64+96", 160},
      {"struct S { vec3 v; mat3x2 m; }; layout(binding = 0, std430) buffer B { int n; layout(row_major) S "
       "s[][2]; };",
       "n:int@0+4 s:S[0/96][2/48]@16+0{v:vec3@0+12 m:mat3x2(r16)@16+32}", 16},
      {"layout(binding = 0) uniform B { layout(offset = 32) vec2 late; layout(offset = 0) ivec3 early; };",
       "late:vec2@32+8 early:ivec3@0+12", 40},
      {"#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
       "layout(binding = 0) buffer B { u8vec3 a; f16vec2 b; int16_t c; uint64_t d; };",
       "a:u8vec3@0+3 b:f16vec2@4+4 c:int16_t@8+2 d:uint64_t@16+8", 24},
      {"#extension GL_EXT_buffer_reference : require\nlayout(buffer_reference) buffer Node;\n"
       "layout(buffer_reference) buffer Node { Node next[2]; }; layout(binding = 0) buffer B { int n; Node "
       "roots[3]; Node last; };",
       "n:int@0+4 roots:Node[3/8]@8+24 last:Node@32+8", 40},
  };
  for (const auto& [source, members, size] : cases) {
    const Binding binding = glsl("comp", source).reflection.bindings.at(0);
    EXPECT_EQ(binding.name, "B");
    EXPECT_EQ(summary(binding.members), members);
    EXPECT_EQ(binding.size, size) << source;
  }
}

TEST(Reflect, TellsEveryDescriptorApartInOldAndNewSpirv) {
  const std::string source = R"(
      layout(set = 1, binding = 0) uniform sampler s;
      layout(binding = 0) uniform samplerCubeArrayShadow combined[6];
      layout(binding = 1) uniform itexture2DMS sampled;
      layout(binding = 2, rg16f) uniform writeonly image3D stored;
      layout(binding = 3) uniform samplerBuffer texels;
      layout(binding = 4, r32ui) uniform uimageBuffer counters;
      layout(binding = 5) uniform U { int u; } uniforms[4];
      layout(binding = 6) readonly buffer R { int r; };
      layout(binding = 7, input_attachment_index = 0) uniform subpassInput earlier;
      layout(binding = 8) readonly buffer Words { uint words[]; };
      layout(binding = 8) writeonly buffer Header { uvec4 header; };
      void unused() { imageStore(stored, ivec3(0), vec4(0)); }
      int f() { return r; }
      void main() { header.x = f(); })";
  for (const Target& target : {vulkan_1_0, Target{}}) {
    const std::vector<Binding> bindings = glsl("frag", source, {.target = target}).reflection.bindings;
    EXPECT_EQ(summary(bindings),
              "0.0 combined combined_image_sampler x6 r\n0.1 sampled sampled_image x1 r\n0.2 stored "
              "storage_image x1 w\n"
              "0.3 texels uniform_texel_buffer x1 r\n0.4 counters storage_texel_buffer x1 rw\n0.5 uniforms "
              "uniform_buffer x4 r\n"
              "0.6 R storage_buffer x1 r used\n0.7 earlier input_attachment x1 r\n0.8 Header storage_buffer "
              "x1 rw used\n"
              "1.0 s sampler x1 r\n");
    EXPECT_EQ(bindings[0].image,
              (ImageType{.dimension = ImageDimension::cube, .arrayed = true, .depth = true}));
    EXPECT_EQ(bindings[1].image, (ImageType{.texel = BaseType::signed_integer, .multisampled = true}));
    EXPECT_EQ(bindings[2].image, (ImageType{.dimension = ImageDimension::d3, .format = "rg16f"}));
  }
}

TEST(Reflect, ListsTheInterfaceByLocation) {
  const Reflection reflection = glsl("geom", R"(
      layout(lines) in;
      layout(points, max_vertices = 2) out;
      in gl_PerVertex { vec4 gl_Position; } gl_in[];
      layout(location = 3, component = 2) in vec2 late[];
      layout(location = 0) in mat2 early[];
      out Block { layout(location = 5) float a; layout(location = 1) ivec2 b[2]; };
      void main() { a = gl_in[0].gl_Position.x + late[0].x + early[0][0].x; })")
                                    .reflection;
  EXPECT_EQ(summary(reflection.inputs),
            "0.0 mat2 early[2]; 3.2 vec2 late[2]; Position vec4 gl_Position[2]; ");
  EXPECT_EQ(summary(reflection.outputs), "1.0 ivec2 b[2]; 5.0 float a; ");
  EXPECT_EQ(std::ranges::count(reflection.execution_modes, "OutputVertices 2"), 1);
  EXPECT_EQ(reflection.required_features, std::vector<std::string>{"geometryShader"});
  EXPECT_EQ(reflection.workgroup_size, Sizes{});
}

TEST(Reflect, ListsWhatTheTargetsCoreLacks) {
  const std::string source =
      "#extension GL_EXT_demote_to_helper_invocation : require\nvoid main() { demote; }";
  const Reflection old = glsl("frag", source, {.target = {.vulkan = {1, 1}}}).reflection;
  EXPECT_EQ(old.required_extensions, std::vector<std::string>{"VK_EXT_shader_demote_to_helper_invocation"});
  EXPECT_TRUE(glsl("frag", source).reflection.required_extensions.empty());

  // VK_AMD_gpu_shader_half_float would do as well, and on fewer devices.
  const Reflection halves = glsl("comp",
                                 "#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
                                 "shared float16_t h;\nvoid main() { h *= h; }",
                                 {.target = vulkan_1_0})
                                .reflection;
  EXPECT_EQ(halves.required_extensions, std::vector<std::string>{"VK_KHR_shader_float16_int8"});
  EXPECT_EQ(halves.required_features, std::vector<std::string>{"shaderFloat16"});
}

TEST(Reflect, AppliesGivenValues) {
  const std::string source = R"(
      layout(local_size_x = 8, local_size_y = 2, local_size_x_id = 0) in;
      layout(constant_id = 1) const int COUNT = -3;
      layout(constant_id = 2) const bool WIDE = true;
      layout(constant_id = 3) const double GAIN = 0.5;
      layout(binding = 0) uniform sampler2D maps[WIDE ? 12 / -COUNT : 1];
      layout(binding = 1) buffer B { uint lanes[gl_WorkGroupSize.x * 2]; float after; };
      void main() { after = float(GAIN); })";
  for (const Target& target : {vulkan_1_0, Target{}}) {
    const Shader shader = glsl("comp", source, {.target = target});
    const auto with = [&](std::uint32_t id, std::int64_t value) {
      return reflect(shader.words, {.target = target,
                                    .specialization = {{99, 1}, {id, static_cast<std::uint64_t>(value)}}});
    };
    ASSERT_EQ(shader.reflection.spec_constants.size(), 4);
    EXPECT_EQ(shader.reflection.spec_constants[1].default_bits, 0xFFFFFFFD);
    EXPECT_EQ(shader.reflection.spec_constants[3].default_bits, std::bit_cast<std::uint64_t>(0.5));
    EXPECT_EQ(shader.reflection.workgroup_size, (Sizes{8, 2, 1}));
    EXPECT_EQ(shader.reflection.bindings[0].count, 4);
    EXPECT_EQ(must(with(1, -3)), shader.reflection);
    EXPECT_EQ(must(with(1, -2)).bindings[0].count, 6);
    EXPECT_EQ(must(with(2, 0)).bindings[0].count, 1);

    const Reflection narrow = must(with(0, 3));
    EXPECT_EQ(narrow.workgroup_size, (Sizes{3, 2, 1}));
    EXPECT_EQ(narrow.bindings[1].members[0].array[0].length, 6);
    EXPECT_EQ(must(with(0, 64)).warnings.at(0).code, "array-overlap");
    EXPECT_EQ(error_of(with(0, 0)).code, "workgroup-size");
    EXPECT_EQ(error_of(with(0, 1 << 30)).code, "resource-too-large");
    EXPECT_EQ(error_of(with(1, 0)).code, "array-length");
    EXPECT_EQ(error_of(with(1, 3)).code, "array-length");
  }
}

/// An int expression of A, B and C that is defined for all of their values.
std::string random_expression(std::mt19937& random, int depth) {
  constexpr std::array leaves{"A", "B", "C", "7"};
  if (depth == 0) return leaves[random() % leaves.size()];
  constexpr std::array forms{"({0} + {1})",
                             "({0} - {1})",
                             "({0} * {1})",
                             "({0} / (({1} & 15) + 1))",
                             "(({0} & 1023) % (({1} & 15) + 1))",
                             "({0} << ({1} & 7))",
                             "({0} >> ({1} & 7))",
                             "int(uint({0}) >> ({1} & 7))",
                             "int(uint({0}) / uint({1} | 1))",
                             "(~{0} ^ -{1})",
                             "int({0} < {1})",
                             "int(uint({0}) >= uint({1}))",
                             "int(!({0} == {1}) || B > C)",
                             "ivec2({0}, {1}).yx.x",
                             "(ivec2(A, {0}) * ivec2({1}, C)).y",
                             "int(int64_t({0}) * {1} >> 9)"};
  const char* form = forms[random() % forms.size()];
  const std::string left = random_expression(random, depth - 1);
  return fmt::format(fmt::runtime(form), left, random_expression(random, depth - 1));
}

TEST(Reflect, EvaluatesExpressionsAsGlslangFoldsThem) {
  std::mt19937 random(7);
  std::string arrays;
  for (int binding = 0; binding < 200; ++binding) {
    arrays += fmt::format("layout(binding = {0}) uniform sampler2D s{0}[({1} & 0xFFFF) + 1];\n", binding,
                          random_expression(random, 2));
  }
  const std::string head = "#extension GL_ARB_gpu_shader_int64 : require\n";
  const Shader open =
      glsl("comp", head +
                       "layout(constant_id = 0) const int A = 1; layout(constant_id = 1) const int B = 1;"
                       "layout(constant_id = 2) const int C = 1;\n" +
                       arrays);
  for (int round = 0; round < 4; ++round) {
    std::string constants;
    ReflectOptions options;
    for (std::uint32_t id = 0; id < 3; ++id) {
      const int value = static_cast<int>(random() % 61) - 30;
      constants += fmt::format("const int {} = {};", "ABC"[id], value);
      options.specialization.push_back({id, static_cast<std::uint32_t>(value)});
    }
    EXPECT_EQ(summary(must(reflect(open.words, options)).bindings),
              summary(glsl("comp", fmt::format("{}{}{}", head, constants, arrays)).reflection.bindings))
        << constants;
  }
}

/// As DXC makes them: two entry points, and a texture and a sampler on one binding. It has no names.
const std::string two_entry_points = R"(
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %fill "fill"
    OpEntryPoint Fragment %shade "shade"
    OpExecutionMode %fill LocalSize 4 2 1
    OpExecutionMode %shade OriginUpperLeft
    OpDecorate %group DescriptorSet 2
    OpDecorate %group Binding 5
    %group = OpDecorationGroup
    OpGroupDecorate %group %texture %sampler %buffer
    OpDecorate %Buffer BufferBlock
    OpMemberDecorate %Buffer 0 Offset 8
    %void = OpTypeVoid
    %Main = OpTypeFunction %void
    %float = OpTypeFloat 32
    %Buffer = OpTypeStruct %float
    %Texture = OpTypeImage %float 2D 2 0 0 1 Unknown
    %Sampler = OpTypeSampler
    %BufferPointer = OpTypePointer Uniform %Buffer
    %TexturePointer = OpTypePointer UniformConstant %Texture
    %SamplerPointer = OpTypePointer UniformConstant %Sampler
    %sampler = OpVariable %SamplerPointer UniformConstant
    %texture = OpVariable %TexturePointer UniformConstant
    %buffer = OpVariable %BufferPointer Uniform
    %fill = OpFunction %void None %Main
    %1 = OpLabel
    %2 = OpLoad %Buffer %buffer
    OpReturn
    OpFunctionEnd
    %shade = OpFunction %void None %Main
    %3 = OpLabel
    %4 = OpLoad %Texture %texture
    %5 = OpLoad %Sampler %sampler
    OpReturn
    OpFunctionEnd)";

TEST(Reflect, DescribesOneEntryPoint) {
  const std::vector<std::uint32_t> words = assemble(two_entry_points, {1, 0});
  ASSERT_TRUE(is_valid(words));
  const Reflection fill = must(reflect(words));
  EXPECT_EQ(summary(fill.bindings), "2.5  storage_buffer x1 rw used\n");
  EXPECT_EQ(summary(fill.bindings[0].members), ":float@8+4");
  EXPECT_EQ(fill.execution_modes, std::vector<std::string>{"LocalSize 4 2 1"});

  const Reflection shade = must(reflect(words, {.entry_point = "shade"}));
  EXPECT_EQ(summary(shade.bindings), "2.5  combined_image_sampler x1 r used\n");
  EXPECT_EQ(shade.bindings[0].image, ImageType{});
  EXPECT_EQ(must(reflect(words, {.stage = Stage::fragment})), shade);
  EXPECT_EQ(error_of(reflect(words, {.entry_point = "main"})).message,
            "the module has no entry point 'main'; it has 'fill' (compute), 'shade' (fragment)");
}

TEST(Reflect, PassesOverWhatIsNewerThanSpirvCross) {
  spirv::Module module = must(spirv::parse(assemble(two_entry_points, {1, 0})));
  spirv::Code& globals = module[spirv::Section::globals];
  const spirv::Id element = globals.at(0)[1];
  const spirv::Id tensor = module.new_id();
  const spirv::Id pointer = module.new_id();
  globals.emit(spirv::Op::TypeTensorARM, tensor, element);
  globals.emit(spirv::Op::TypePointer, pointer, spirv::StorageClass::UniformConstant, tensor);
  globals.emit(spirv::Op::Variable, pointer, module.new_id(), spirv::StorageClass::UniformConstant);
  const Reflection reflection = must(reflect(module.words()));
  EXPECT_EQ(reflection.bindings.size(), 1);
  EXPECT_EQ(reflection.warnings.at(0).code, "not-reflected");
  EXPECT_TRUE(contains(reflection.warnings[0].message, "OpTypeTensorARM"));
}

TEST(Reflect, AnswersForAnyDamagedWord) {
  const std::vector<std::uint32_t> words = glsl("comp", R"(
      layout(local_size_x_id = 0) in;
      struct S { mat2 m[2]; };
      layout(binding = 0) buffer B { S s[gl_WorkGroupSize.x + 1]; };
      layout(binding = 1) uniform sampler2D maps[2];
      layout(push_constant) uniform P { uvec2 p; };
      void main() { s[gl_LocalInvocationIndex].m[0][0].x = p.x; })")
                                               .words;
  std::mt19937 random(11);
  int described = 0;
  for (int round = 0; round < 2000; ++round) {
    std::vector<std::uint32_t> damaged = words;
    damaged[random() % damaged.size()] = round % 8 == 0 ? random() : random() % words[3];
    const Result<Reflection> reflection = reflect(damaged);
    described += reflection.has_value();
    EXPECT_TRUE(reflection || !error_of(reflection).message.empty());
  }
  EXPECT_GT(described, 200);
}

TEST(PipelineLayout, MergesStages) {
  const std::vector stages{
      glsl("vert", R"(
      layout(binding = 0) uniform Camera { mat4 view; };
      layout(binding = 1) uniform Stale { int stale; };
      layout(set = 2, binding = 0) uniform sampler2D maps[2];
      layout(push_constant) uniform P { mat4 model; };)")
          .reflection,
      glsl("frag", R"(
      layout(binding = 0) uniform Camera { mat4 view; vec4 eye; };
      layout(binding = 1) buffer Live { int live; };
      layout(set = 2, binding = 0) uniform sampler2D maps[5];
      layout(push_constant) uniform P { layout(offset = 64) vec3 tint; };
      void main() { live = 1; })")
          .reflection,
      glsl("tese", "layout(quads) in; layout(push_constant) uniform P { mat4 model; };").reflection};
  const PipelineLayout layout = must(merge_layouts(stages));
  EXPECT_EQ(layout.bindings,
            (std::vector<LayoutBinding>{{0, 0, "Camera", DescriptorType::uniform_buffer, 1, 80, 0x11},
                                        {0, 1, "Live", DescriptorType::storage_buffer, 1, 4, 0x11},
                                        {2, 0, "maps", DescriptorType::combined_image_sampler, 5, 0, 0x11}}));
  EXPECT_EQ(layout.push_ranges, (std::vector<PushRange>{{0x5, 0, 64}, {0x10, 64, 12}}));
}

TEST(PipelineLayout, GivesAStageOneRangeOfWholeWords) {
  const std::vector<Reflection> stages{
      {.stage = Stage::miss, .push_constants = PushConstants{.offset = 6, .size = 2}},
      {.stage = Stage::miss, .push_constants = PushConstants{.offset = 16, .size = 1}}};
  EXPECT_EQ(must(merge_layouts(stages)).push_ranges, (std::vector<PushRange>{{0x800, 4, 16}}));
}

TEST(PipelineLayout, NamesAClash) {
  const std::vector stages{
      glsl("vert", "layout(binding = 3) uniform Camera { vec4 eye; }; void main() { gl_Position = eye; }")
          .reflection,
      glsl("frag", "layout(binding = 3) uniform sampler2D albedo; void main() { textureSize(albedo, 0); }")
          .reflection};
  const Diagnostic clash = error_of(merge_layouts(stages));
  EXPECT_EQ(clash.code, "layout-clash");
  EXPECT_EQ(clash.message,
            "set 0, binding 3 is uniform_buffer 'Camera' in the vertex stage, but combined_image_sampler "
            "'albedo' in the fragment stage");
}

}  // namespace
}  // namespace kiln::test
