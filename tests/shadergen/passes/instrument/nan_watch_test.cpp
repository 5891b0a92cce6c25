#include "shadergen/passes/instrument/nan_watch.hpp"

#include <bit>
#include <set>

#include <fmt/core.h>

#include "shadergen/passes/instrument/probe.hpp"
#include "tests/shadergen/passes/instrument/source.hpp"
#include "tests/support/gpu.hpp"

namespace kiln::test {
namespace {

using Lines = std::set<std::uint32_t>;

struct Traced {
  std::vector<std::uint32_t> trace;
  std::vector<std::uint32_t> data;
};

/// `data` starts as -1, a NaN with a payload, and zeros.
Traced run_traced(spirv::Module module) {
  std::vector<std::uint32_t> data(16);
  data[0] = std::bit_cast<std::uint32_t>(-1.0F);
  data[1] = 0x7FC12345;
  const std::vector<Bytes> results =
      run_compute(finished(std::move(module)),
                  {.resources = {{.binding = 0, .bytes = to_bytes(data)},
                                 {.binding = instrument::report_binding,
                                  .bytes = Bytes(instrument::trace_words * sizeof(std::uint32_t))}}});
  return {from_bytes<std::uint32_t>(results[1]), from_bytes<std::uint32_t>(results[0])};
}

struct Blame {
  Lines lines;
  std::vector<std::uint32_t> data;
};

Blame blame(spirv::Module module, std::uint32_t shared_memory_bytes = 16384) {
  const std::vector<instrument::Site> sites =
      must(instrument::watch_for_nans(module, {.entry_point = "main", .stage = Stage::compute},
                                      {.shared_memory_bytes = shared_memory_bytes}));
  const Traced traced = run_traced(std::move(module));
  Blame found{.data = traced.data};
  for (const NanSource& source : instrument::read_nans(sites, traced.trace)) found.lines.insert(source.line);
  return found;
}

/// The code starts on line 10. `bad` is negative, so its root is a NaN.
spirv::Module with_data(const std::string& code, CompileOptions options = {}) {
  return module_of("a.comp",
                   "#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require\n"
                   "layout(local_size_x = 4) in;\nstruct S { float f; int n; vec2 v[2]; };\n"
                   "layout(binding = 0) buffer Data { float bad, given, result, other; S s; };\n#line 10\n" +
                       code,
                   std::move(options));
}

TEST(NanOrigins, AreThoseOfTheNansThatAreWritten) {
  const std::pair<const char*, Lines> cases[] = {
      {"void main() { float a = sqrt(bad);\nfloat b = log(bad);\nif (isnan(a)) a = 1;\nresult = a + b; }",
       {11}},
      {"void main() { vec2 v = vec2(sqrt(bad), bad);\nv = sqrt(v);\nresult = (2 * v.yx).x; }", {11}},
      {"void main() { vec3 v = vec3(sqrt(bad), 1, 1);\nresult = cross(v, vec3(2)).y; }", {10}},
      {"void main() { mat2 m = mat2(1);\nm[1].x = sqrt(bad);\nresult = (transpose(m) * vec2(1)).y; }", {11}},
      {"void main() { float a = sqrt(bad);\nresult = log(bad);\nother = a; }", {10, 11}},
      {"float f(float x, out float y) { y = log(x);\nreturn sqrt(x); }\n"
       "void main() { float y; float x = f(bad, y); result = given > 0 ? x : y; }",
       {10}},
      {"float pick(vec2 v) { return v.y; }\nvoid main() { float a = sqrt(bad);\nfloat b = log(bad);\n"
       "other = float(isnan(pick(a.xx))); result = pick(vec2(a, b)); }",
       {12}},
      {"float g[3];\nvoid main() { g[0] = sqrt(bad);\ng[1] = log(bad);\nS t = S(0, 1, vec2[](vec2(0), "
       "vec2(g[int(-bad)])));"
       "\nif (gl_LocalInvocationIndex == 0) s = t; }",
       {12}},
      {"void main() { float sum = 0;\nfor (int i = 0; i < 3; ++i) {\nfloat term = sqrt(i + bad);\n"
       "if (i > 0) sum += term + log(1.5 - i); }\nresult = sum; }",
       {13}},
      {"void main() { float whole; float a = sqrt(bad);\nmodf(a, whole);\nresult = whole; }", {10}},
      {"void main() { double d = sqrt(bad);\nfloat16_t h = float16_t(d * 2);\nresult = float(h + h); }",
       {10}},
      {"void main() { float a = 0.0 / 0.0;\nresult = a; }", {10}},
      {"void main() { float a = sqrt(bad);\nfloat b = given;\nother = float(isnan(a)); result = 2 * b; }",
       {11}},
      {"void main() { result = isnan(sqrt(bad)) ? 1.0 : 2.0; }", {}},
  };
  for (const auto& [code, lines] : cases) EXPECT_EQ(blame(with_data(code)).lines, lines) << code;
}

TEST(NanOrigins, FollowPhisAndEitherKindOfLine) {
  for (const bool is_debug_line : {false, true}) {
    const auto line = [&](const std::string& number) {
      return is_debug_line
                 ? fmt::format("%l{0} = OpExtInst %void %debug 103 %source %u{0} %u{0} %u0 %u0\n", number)
                 : fmt::format("OpLine %file {} 0\n", number);
    };
    const spirv::Module module = must(spirv::parse(assemble(R"(OpCapability Shader
      OpExtension "SPV_KHR_non_semantic_info"
      %glsl = OpExtInstImport "GLSL.std.450"
      %debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
      OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %main "main"
      OpExecutionMode %main LocalSize 1 1 1
      %file = OpString "a.slang"
      OpDecorate %Data Block
      OpMemberDecorate %Data 0 Offset 0
      OpDecorate %data DescriptorSet 0
      OpDecorate %data Binding 0
      %void = OpTypeVoid
      %signature = OpTypeFunction %void
      %bool = OpTypeBool
      %float = OpTypeFloat 32
      %uint = OpTypeInt 32 0
      %zero = OpConstant %float 0
      %u0 = OpConstant %uint 0
      %u7 = OpConstant %uint 7
      %u8 = OpConstant %uint 8
      %u9 = OpConstant %uint 9
      %Data = OpTypeStruct %float
      %to_data = OpTypePointer StorageBuffer %Data
      %to_float = OpTypePointer StorageBuffer %float
      %data = OpVariable %to_data StorageBuffer
      %source = OpExtInst %void %debug 35 %file
      %main = OpFunction %void None %signature
      %start = OpLabel
      )" + line("7") + R"(%first = OpAccessChain %to_float %data %u0
      %bad = OpLoad %float %first
      %root = OpExtInst %float %glsl Sqrt %bad
      %negative = OpFOrdLessThan %bool %bad %zero
      OpSelectionMerge %end None
      OpBranchConditional %negative %then %end
      %then = OpLabel
      )" + line("8") + R"(%log = OpExtInst %float %glsl Log %bad
      OpBranch %end
      %end = OpLabel
      %chosen = OpPhi %float %root %start %log %then
      )" + line("9") + R"(OpStore %first %chosen
      OpReturn
      OpFunctionEnd)",
                                                            {1, 3})));
    EXPECT_EQ(blame(module).lines, Lines{8});

    spirv::Module probed = module;
    const instrument::ProbeMap map =
        must(instrument::add_probe(probed, {.entry_point = "main", .stage = Stage::compute}, {}));
    Lines lines;
    for (const auto& value : instrument::read_probe(map, run_traced(std::move(probed)).trace).trace.values) {
      EXPECT_EQ(value.file, "a.slang");
      lines.insert(value.line);
    }
    EXPECT_EQ(lines, (Lines{7, 8, 9}));
  }
}

TEST(NanOrigins, PassThroughSharedMemoryWhileItsCopyFits) {
  const spirv::Module module = with_data(
      "layout(constant_id = 0) const int n = 2; shared vec3 tile[2 * n];\n"
      "void main() { uint i = gl_LocalInvocationIndex; tile[i] = vec3(1);\nif (i == 3) tile[i].y = "
      "sqrt(bad);\n"
      "barrier(); if (i == 0) result = tile[3].y; }");
  EXPECT_EQ(blame(module, 128).lines, Lines{12});
  EXPECT_EQ(blame(module, 127).lines, Lines{13});
}

TEST(NanOrigins, KeepAnotherEntryPointValid) {
  spirv::Module module = must(spirv::parse(assemble(R"(OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Fragment %main "main"
    OpEntryPoint Fragment %other "other" %colour
    OpExecutionMode %main OriginUpperLeft
    OpExecutionMode %other OriginUpperLeft
    OpDecorate %colour Location 0
    %void = OpTypeVoid
    %float = OpTypeFloat 32
    %one = OpConstant %float 1
    %output = OpTypePointer Output %float
    %colour = OpVariable %output Output
    %entry = OpTypeFunction %void
    %unary = OpTypeFunction %float %float
    %same = OpFunction %float None %unary
    %x = OpFunctionParameter %float
    %1 = OpLabel
    OpReturnValue %x
    OpFunctionEnd
    %main = OpFunction %void None %entry
    %2 = OpLabel
    %3 = OpFunctionCall %float %same %one
    OpReturn
    OpFunctionEnd
    %other = OpFunction %void None %entry
    %4 = OpLabel
    %5 = OpFunctionCall %float %same %one
    OpStore %colour %5
    OpReturn
    OpFunctionEnd)",
                                                    {1, 3})));
  must(instrument::watch_for_nans(module, {.entry_point = "main"}, {}));
  EXPECT_TRUE(is_valid(finished(std::move(module))));
}

TEST(NanOrigins, LeaveTheBitsOfANanAlone) {
  const Blame found =
      blame(with_data("void main() { float packed = given;\ns.n = floatBitsToInt(packed); }"));
  EXPECT_EQ(found.lines, Lines{});
  EXPECT_EQ(found.data[5], 0x7FC12345);
}

}  // namespace
}  // namespace kiln::test
