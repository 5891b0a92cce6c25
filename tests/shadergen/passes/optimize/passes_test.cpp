// What each pass does and what it must leave, seen in the code and checked by running it.
#include <bit>
#include <numbers>

#include "shadergen/passes/finish.hpp"
#include "shadergen/passes/optimize/evaluate.hpp"
#include "tests/shadergen/passes/optimize/execution.hpp"

namespace kiln::test {
namespace {

using spirv::Op;

/// Optimizes a compute shader, and checks that it gives what it does unoptimized. Each of its invocations has
/// the inputs `x` and `y`, and sets `r`.
Module checked(const std::string& body, const std::string& declarations = "",
               const CompileOptions& options = {}) {
  const std::string source = R"(#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 8) in;
layout(binding = 0) buffer Words { uint words[]; };
)" + declarations + "\nvoid main() { uint x = gl_LocalInvocationIndex, y = words[x], r = 0u;\n" +
                             body + "\nwords[x] = r; }";
  const std::vector<std::uint32_t> input{3, 0, 7, 1, 2, 9, 4, 4};
  Module module = optimized("a.comp", source, options);
  EXPECT_EQ(results_of(module, input),
            results_of(must(compile_text("a.comp", source, options)).words, input));
  return module;
}

Module fragment(const std::string& code, const CompileOptions& options = {}) {
  return optimized("a.frag", R"(#version 450
#extension GL_EXT_nonuniform_qualifier : enable
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 colour;
)" + code,
                   options);
}

std::size_t local_variables(const Module& module) {
  std::size_t found = 0;
  for (const spirv::Instruction instruction : spirv::instructions_of(module)) {
    const auto storage = instruction.as<spirv::StorageClass>(3);
    if (instruction.op() == Op::Variable &&
        (storage == spirv::StorageClass::Function || storage == spirv::StorageClass::Private))
      ++found;
  }
  return found;
}

std::string optimized_snippet(const std::string& instructions) {
  const Shader shader = must(finish(snippet(instructions, {1, 3}), {}, {.optimize = true}));
  EXPECT_TRUE(shader.warnings.empty()) << to_string(shader.warnings);
  EXPECT_TRUE(is_valid(shader.words));
  return text_of(shader.words);
}

TEST(MergeReturns, LeavesNestedLoopsAndSwitches) {
  const Module module = checked("r = find(x, y) + find(y, 2u);", R"(uint find(uint a, uint b) {
    for (uint i = 0u; i < a; ++i) {
      for (uint j = 0u; j < b; ++j) switch (i + j) { case 4u: return i * 10u + j; case 1u: continue; default: a ^= 1u; }
      if (i == 5u) return 77u;
    }
    return a; })");
  EXPECT_EQ(count(module, Op::FunctionCall), 0);
}

TEST(MergeReturns, LeavesACallWhoseValuesABreakWouldBypass) {
  const std::string text = optimized_snippet(R"(%result = OpFunctionCall %uint %find %input
    %signature = OpTypeFunction %uint %uint
    %find = OpFunction %uint None %signature; %n = OpFunctionParameter %uint; %start = OpLabel; OpBranch %head
    %head = OpLabel; %i = OpPhi %uint %u0 %start %next %latch; OpLoopMerge %done %latch None; OpBranch %body
    %body = OpLabel; %hit = OpIEqual %bool %i %n; OpSelectionMerge %on None; OpBranchConditional %hit %out %on
    %out = OpLabel; OpReturnValue %u1
    %on = OpLabel; %next = OpIAdd %uint %i %u1; %more = OpULessThan %bool %next %u3; OpBranchConditional %more %latch %done
    %latch = OpLabel; OpBranch %head
    %done = OpLabel; OpReturnValue %next; OpFunctionEnd)");
  EXPECT_TRUE(contains(text, "OpFunctionCall"));
}

TEST(InlineCalls, PassesOutParametersThroughNestedCalls) {
  const Module module = checked("outer(x, r); outer(y, r);",
                                "void inner(uint a, out uint b) { b = a * 3u; }\n"
                                "void outer(uint a, inout uint b) { uint c; inner(a + b, c); b += c; }");
  EXPECT_EQ(count(module, Op::Function), 1);
  EXPECT_EQ(local_variables(module), 0);
}

TEST(InlineCalls, KeepsADiscardOutOfAContinueConstruct) {
  const std::string step = "float next(float x) { if (x > v.y) discard; return x + 1.0; }\n";
  EXPECT_EQ(count(fragment(step + "void main() { colour = vec4(next(v.x)); }"), Op::FunctionCall), 0);
  EXPECT_EQ(count(fragment(step + "void main() { for (float x = 0.0; x < v.x; x = next(x)) colour += x; }"),
                  Op::FunctionCall),
            1);
}

TEST(InlineCalls, ObeysDontInline) {
  EXPECT_TRUE(
      contains(optimized_snippet(R"(%result = OpFunctionCall %uint %one; %signature = OpTypeFunction %uint
    %one = OpFunction %uint DontInline %signature; %start = OpLabel; OpReturnValue %u1; OpFunctionEnd)"),
               "OpFunctionCall"));
}

TEST(InlineCalls, RunsAnInitializerAtEachCall) {
  const Shader shader = must(finish(snippet(R"(OpBranch %head
    %head = OpLabel; %sum = OpPhi %uint %u0 %entry %more %latch; OpLoopMerge %done %latch None; OpBranch %latch
    %latch = OpLabel; %got = OpFunctionCall %uint %bump; %more = OpIAdd %uint %sum %got
    %again = OpULessThan %bool %more %input; OpBranchConditional %again %head %done
    %done = OpLabel; %result = OpCopyObject %uint %more
    %signature = OpTypeFunction %uint; %local = OpTypePointer Function %uint
    %bump = OpFunction %uint None %signature; %start = OpLabel; %n = OpVariable %local Function %u1
    %old = OpLoad %uint %n; %new = OpIAdd %uint %old %u1; OpStore %n %new; OpReturnValue %new; OpFunctionEnd)",
                                            {1, 3}),
                                    {}, {.optimize = true}));
  EXPECT_EQ(count(shader.words, Op::FunctionCall), 0);
  EXPECT_EQ(results_of(shader.words, {7, 0})[1], 8);
}

TEST(PropagatePrivates, DropsTheCodeThatASettingSwitchesOff) {
  const Module module = checked(
      "r = f(y);", "uint mode = 2u; uint f(uint a) { if (mode == 1u) return a / 3u; return a + 1u; }");
  EXPECT_EQ(count(module, Op::UDiv) + local_variables(module), 0);
}

TEST(PropagatePrivates, LeavesAFlagThatOnlyABranchRaises) {
  const Module module = fragment(
      "bool hit; void test() { if (v.x > 0.0) hit = true; }"
      "void main() { test(); colour = v; if (hit) colour = dFdx(v); }");
  EXPECT_EQ(count(module, Op::BranchConditional), 1);
}

TEST(LocalizePrivates, PromotesAGlobalThatCallsChange) {
  EXPECT_EQ(local_variables(checked("seed = y; r = next() * next();",
                                    "uint seed; uint next() { return seed = seed * 5u + 1u; }")),
            0);
}

TEST(SplitAggregates, LeavesOnlyTheDynamicallyIndexedMemberInMemory) {
  const Module module = checked(
      "S s = S(x, uint[](1u, y, 3u), mat2(1.0)); s.list[x % 3u] += s.n; s.m[1].x = 4.0; if (y > 2u) s.n = 8u;"
      "r = s.n + s.list[y % 3u] + uint(s.m[1][0]);",
      "struct S { uint n; uint list[3]; mat2 m; };");
  EXPECT_EQ(local_variables(module), 1);
  EXPECT_EQ(count(module, Op::TypeStruct), 1);
}

TEST(SplitAggregates, TakesBufferReferencesOnEveryVulkanVersion) {
  for (std::uint8_t minor = 0; minor <= 3; ++minor) {
    const Module module = optimized("a.comp", R"(#version 450
      #extension GL_EXT_buffer_reference : require
      layout(buffer_reference, std430) buffer Cells { float heat[]; };
      layout(push_constant) uniform Push { Cells front, back; int which; };
      struct Grids { Cells pair[2]; Cells spare; };
      Cells choose(Grids grids) { if (which > 2) return grids.spare; return grids.pair[which]; }
      void main() { Grids grids = Grids(Cells[2](front, back), back); grids.pair[1].heat[0] = choose(grids).heat[1]; })",
                                    {.target = {.vulkan = {1, minor}}});
    EXPECT_EQ(count(module, Op::FunctionCall), 0);
  }
}

TEST(PromoteVariables, SwapsValuesAroundALoop) {
  const Module module = checked(
      "uint a = x, b = y; for (uint i = 0u; i < y; ++i) { uint t = a; a = b; b = t; } r = a * 16u + b;");
  EXPECT_EQ(local_variables(module), 0);
  EXPECT_EQ(count(module, Op::Phi), 3);
}

TEST(PromoteVariables, LeavesAVariableWhoseAddressAnInstructionTakes) {
  EXPECT_TRUE(contains(
      optimized_snippet(R"(%glsl = OpExtInstImport "GLSL.std.450"; %result = OpFunctionCall %uint %whole
    %signature = OpTypeFunction %uint; %local = OpTypePointer Function %float
    %whole = OpFunction %uint None %signature; %start = OpLabel; %part = OpVariable %local Function
    %fraction = OpExtInst %float %glsl Modf %f1 %part; %got = OpLoad %float %part; %bits = OpBitcast %uint %got
    OpReturnValue %bits; OpFunctionEnd)"),
      "Modf"));
}

TEST(ShareConstantTables, KeepsOneCopy) {
  const Module module =
      checked("r = look(x) + look(y);",
              "const uint table[3] = uint[](5u, 6u, 9u); uint look(uint i) { return table[i % 3u]; }",
              {.target = {.vulkan = {1, 0}}});
  EXPECT_EQ(local_variables(module), 1);
  EXPECT_EQ(count(module, Op::Store), 1);
}

TEST(FoldConstants, ComputesThroughVariables) {
  const Module module = checked(
      "int a = -7; vec2 v = vec2(1.5, 8.0); r = uint(a / 2 * -3 + (a >> 1)) + uint(max(v * 2.0, v.yx).x / "
      "4.0);");
  EXPECT_EQ(count(module, Op::SDiv) + count(module, Op::FDiv) + count(module, Op::ExtInst) +
                count(module, Op::IAdd),
            0);
}

TEST(FoldConstants, LeavesWhatIsUndefinedOrApproximate) {
  using namespace spirv;
  constexpr ScalarType integer{ScalarKind::integer, 32};
  constexpr ScalarType real{ScalarKind::floating, 32};
  const auto of = [](auto op, ScalarType type, Word a, Word b) {
    return evaluate(op, type, std::array{Scalar{type, a}, Scalar{type, b}});
  };
  constexpr Word one = 0x3F800000;
  constexpr Word three = 0x40400000;
  EXPECT_EQ(of(Op::FDiv, real, one, three), 0x3EAAAAABU);
  EXPECT_EQ(of(Op::ISub, integer, 1, 2), 0xFFFFFFFFU);
  EXPECT_FALSE(of(Op::UDiv, integer, 1, 0));
  EXPECT_FALSE(of(Op::SDiv, integer, 0x80000000, 0xFFFFFFFF));
  EXPECT_FALSE(of(Op::ShiftLeftLogical, integer, 1, 32));
  EXPECT_FALSE(of(Op::FAdd, real, 1, one));
  EXPECT_FALSE(of(Op::FMul, real, 0x7F000000, three));
  EXPECT_FALSE(of(GlslStd450::Pow, real, three, three));
  EXPECT_FALSE(evaluate(Op::ConvertFToS, integer, std::array{Scalar{real, 0x7F000000}}));
}

TEST(FoldConstants, RoundsExponentialsAndRootsToTheNearest) {
  using namespace spirv;
  constexpr ScalarType real{ScalarKind::floating, 32};
  const auto of = [&](GlslStd450 op, float x) {
    return evaluate(op, real, std::array{Scalar{real, std::bit_cast<Word>(x)}});
  };
  EXPECT_EQ(of(GlslStd450::Exp, 1), std::bit_cast<Word>(std::numbers::e_v<float>));
  EXPECT_EQ(of(GlslStd450::Sqrt, 2), std::bit_cast<Word>(std::numbers::sqrt2_v<float>));
  EXPECT_FALSE(of(GlslStd450::Exp, 89));
  EXPECT_FALSE(of(GlslStd450::Exp, -100));
  EXPECT_FALSE(of(GlslStd450::Sqrt, -1));
}

TEST(FoldIdentities, DropsNeutralOperandsButNotAFloatsZero) {
  const Module module = fragment(
      "void main() { float one = 1.0, zero = 0.0; int none = 0; colour = v * one + zero + float(int(v.x) + "
      "none); }");
  EXPECT_EQ(count(module, Op::VectorTimesScalar) + count(module, Op::IAdd), 0);
  EXPECT_EQ(count(module, Op::FAdd), 2);
}

TEST(FoldComposites, FindsWhatWasPutIn) {
  const Module module =
      checked("S s = S(uvec3(x, 2u, y), x); uvec4 v = uvec4(s.v, s.n).wzyx; v.z = 5u; r = v.y * v.z + v.x;",
              "struct S { uvec3 v; uint n; };");
  EXPECT_EQ(count(module, Op::CompositeExtract) + count(module, Op::CompositeConstruct), 0);
}

TEST(DeadBranches, FollowsAConstantThroughSwitchesAndLoops) {
  const Module module = checked(
      "uint k = 2u; switch (k) { case 1u: r = y / 3u; case 2u: r += x; case 3u: r += 4u; break; default: r = "
      "9u; }"
      "while (k < 2u) r /= y;");
  EXPECT_EQ(count(module, Op::Label), 1);
}

TEST(DeadBranches, KeepsBothSidesOfASpecializationConstant) {
  const Module module = checked(
      "if (fancy) r = y / 3u;",
      "layout(constant_id = 0) const bool fancy = false; layout(constant_id = 1) const int unused = 1;");
  EXPECT_EQ(count(module, Op::UDiv), 1);
  EXPECT_EQ(count(module, Op::SpecConstant), 1);
}

TEST(FlattenElses, UnnestsAChainOfReturns) {
  const Module module = checked("r = f(y);",
                                "uint f(uint a) { if (a == 1u) return a / 3u; else if (a == 4u) return 9u; "
                                "else if (a > 5u) return 2u; else return a; }");
  EXPECT_EQ(count(module, Op::Unreachable), 0);
}

TEST(FlattenElses, UnnestsAnArmThatContinuesALoop) {
  const Module module =
      checked("for (uint i = 0u; i < 9u; ++i) { if (i == y) break; else { r += i / 3u; continue; } }");
  EXPECT_EQ(count(module, Op::Unreachable), 0);
}

TEST(DissolveConstructs, MakesOneEarlyReturnAnElse) {
  EXPECT_EQ(count(checked("r = f(x, y);", "uint f(uint a, uint b) { if (b == 0u) return a; return a / b; }"),
                  Op::Switch),
            0);
}

TEST(DissolveConstructs, RemovesADoWhileFalseThatHasNoContinue) {
  const auto loops_left = [](const std::string& jump) {
    return count(checked("do { r = x; if (y > 3u) { " + jump + "; } r /= y + 1u; } while (false);"),
                 Op::LoopMerge);
  };
  EXPECT_EQ(loops_left("r *= 5u"), 0);
  EXPECT_EQ(loops_left("break"), 0);
  EXPECT_EQ(loops_left("continue"), 1);
}

TEST(ConvertIfs, SelectsVectorsBeforeAndAfterSpirv14) {
  for (const std::uint8_t minor : std::array<std::uint8_t, 2>{0, 3}) {
    const Module module =
        checked("uvec2 v = uvec2(x, y); if (x > y) v += v; else v = v.yx; r = v.x * 32u + v.y;", "",
                {.target = {.vulkan = {1, minor}}});
    EXPECT_EQ(count(module, Op::Label), 1);
  }
}

TEST(ConvertIfs, KeepsAGuardedDivisionAndAnUnflattenedBranch) {
  EXPECT_EQ(
      count(checked("if (y != 0u) r = x / y; [[dont_flatten]] if (x > 2u) r += 1u;"), Op::BranchConditional),
      2);
}

TEST(ValueNumbering, SharesArithmeticAndLoadsOfReadOnlyMemory) {
  const Module module = fragment(
      "layout(binding = 0) uniform U { float gain; };"
      "void main() { colour = sin(v * gain); if (v.x > 0.0) colour = cos(v * gain); }");
  EXPECT_EQ(count(module, Op::VectorTimesScalar), 1);
}

TEST(ValueNumbering, LoadsAgainAfterAStoreOrABarrier) {
  checked(
      "words[x] = y + 1u; r = words[x]; tile[x] = r; barrier(); r += tile[7u - x]; barrier(); tile[x] = 1u; "
      "barrier(); r += tile[7u - x];",
      "shared uint tile[8];");
}

TEST(ValueNumbering, TakesADerivativeAgainAfterALoop) {
  const Module module = fragment(
      "void main() { float d; int i = 0; do { d = dFdx(v.x); colour += d; } while (++i < int(v.y)); colour.x "
      "+= dFdx(v.x); }");
  EXPECT_EQ(count(module, Op::DPdx), 2);
}

TEST(ValueNumbering, KeepsSubgroupOperationsApart) {
  const Module module = fragment(
      "#extension GL_KHR_shader_subgroup_arithmetic : require\n"
      "void main() { colour = subgroupAdd(v); if (v.x > 0.0) colour += subgroupAdd(v); }");
  EXPECT_EQ(count(module, Op::GroupNonUniformFAdd), 2);
}

TEST(ValueNumbering, KeepsPreciseArithmeticApart) {
  const Module module = fragment(
      "void main() { precise float a = v.x * v.y + v.z; float b = v.x * v.y + v.z; colour = vec4(a, b, a, "
      "b); }");
  EXPECT_EQ(count(module, Op::FMul), 2);
}

TEST(DeadCode, RemovesLoopsAndStoresThatNothingReads) {
  const Module module = checked(
      "uint list[4], sum = 0u; for (uint i = 0u; i < y; ++i) { list[i & 3u] = i; if (i == x) break; sum += "
      "i; } r = x;");
  EXPECT_EQ(count(module, Op::Label), 1);
  EXPECT_EQ(local_variables(module), 0);
}

TEST(DeadCode, KeepsTheBreaksAndContinuesOfALiveLoop) {
  checked(
      "for (uint i = 0u; i < 9u; ++i) { if (i == x) continue; if (i > 2u) { if (i == y) break; } r += i; }");
}

TEST(DeadCode, KeepsALoopThatWaitsOnVolatileMemory) {
  const Module module = fragment(
      "layout(binding = 0) volatile buffer Flag { uint ready; }; void main() { while (ready == 0u); colour = "
      "v; }");
  EXPECT_EQ(count(module, Op::LoopMerge), 1);
}

TEST(DeadComponents, DropsWhatOnlyAnUnreadComponentNeeds) {
  EXPECT_EQ(
      count(checked("uvec3 v = uvec3(x, y / 3u, y); for (uint i = 0u; i < x; ++i) v += v; r = v.x + v.z;"),
            Op::UDiv),
      0);
}

TEST(CombineVectors, MakesAnAssignedSwizzleOneShuffle) {
  const Module module = fragment("void main() { vec4 c = v; c.zxy = sin(v.xyz); colour = c; }");
  EXPECT_EQ(count(module, Op::CompositeInsert) + count(module, Op::CompositeExtract), 0);
}

TEST(MergeBlocks, LeavesALoopAHeaderAndABody) {
  EXPECT_EQ(count(checked("for (uint i = 0u; i < y; ++i) r += i * x;"), Op::Label), 4);
}

/// Mesa 22 gets each of these wrong in the form that `spirv-opt -O` gives it, or with its phis in another
/// order.
TEST(LoopShapes, VectorsTradeComponentsAroundALoop) {
  for (const std::string step :
       {"p = p.yx;", "if (i != 1u) p = q; q += 1.0;", "p = q; q += 1.0;", "vec2 t = p; p = q; q = t;",
        "mat2 m = transpose(mat2(p, q)); p = m[0]; q = m[1];"}) {
    SCOPED_TRACE(step);
    checked("vec2 p = vec2(1.0, x), q = vec2(3.0, 4.0); for (uint i = 0u; i < y; ++i) { " + step +
            " } r = uint(p.x + 16.0 * p.y + 256.0 * q.x + 4096.0 * q.y);");
  }
}

TEST(UnrollLoops, UnrollsOnlyWhereHinted) {
  const std::string loops =
      "for (uint i = 0u; i < 3u; ++i) { [[unroll]] for (uint j = i; j < 3u; ++j) r = r * y + j; }";
  EXPECT_EQ(count(checked("[[unroll]] " + loops), Op::LoopMerge), 0);
  EXPECT_EQ(count(checked(loops), Op::LoopMerge), 2);
}

TEST(PlaceSampledImages, FollowsAUseIntoAnotherBlock) {
  const Module module = fragment(
      "layout(binding = 0) uniform texture2D t; layout(binding = 1) uniform sampler s;"
      "void main() { colour = texture(sampler2D(t, s), v.xy); if (v.z > 0.0) colour += "
      "textureLod(sampler2D(t, s), v.zw, 0.0); }");
  EXPECT_EQ(count(module, Op::SampledImage), 2);
}

TEST(LiveGlobals, KeepsOutputsAndWhatMakesAShaderRunPerSample) {
  const std::string text =
      text_of(fragment("layout(location = 1) in float ignored; layout(location = 1) out vec4 unwritten;"
                       "void main() { int n = gl_SampleID; colour = v; }"));
  EXPECT_FALSE(contains(text, "%ignored"));
  EXPECT_TRUE(contains(text, "%unwritten"));
  EXPECT_TRUE(contains(text, "BuiltIn SampleId"));
}

TEST(Decorations, NonUniformStaysOnTheDescriptor) {
  const Module module = fragment(
      "layout(binding = 0) uniform sampler2D maps[];"
      "vec4 look(int i) { return texture(maps[nonuniformEXT(i)], v.xy); } void main() { colour = "
      "look(int(v.z)); }");
  std::vector<spirv::Id> non_uniform;
  spirv::Id sampled = 0;
  for (const spirv::Instruction instruction : spirv::instructions_of(module)) {
    if (instruction.op() == Op::Decorate &&
        instruction.as<spirv::Decoration>(2) == spirv::Decoration::NonUniform)
      non_uniform.push_back(instruction[1]);
    if (instruction.op() == Op::ImageSampleImplicitLod) sampled = instruction[3];
  }
  EXPECT_EQ(std::ranges::count(non_uniform, sampled), 1);
}

TEST(DebugInformation, KeepsTheVariableThatItDescribes) {
  const std::string text = optimized_snippet(R"(OpExtension "SPV_KHR_non_semantic_info"
    %notes = OpExtInstImport "NonSemantic.Notes"; %result = OpFunctionCall %uint %sum
    %signature = OpTypeFunction %uint; %local = OpTypePointer Function %uint
    %sum = OpFunction %uint DontInline %signature; %start = OpLabel; %n = OpVariable %local Function
    %note = OpExtInst %void %notes 1 %sum %n; %three = OpIAdd %uint %u1 %u2; OpStore %n %three
    OpReturnValue %three; OpFunctionEnd)");
  EXPECT_TRUE(contains(text, "OpExtInst %void"));
  EXPECT_TRUE(contains(text, "OpTypePointer Function"));
  EXPECT_FALSE(contains(text, "OpIAdd"));
}

TEST(UnknownTypes, CooperativeMatrixArithmeticStaysAsItIs) {
  const Module module = optimized("a.comp", R"(#version 450
    #extension GL_KHR_memory_scope_semantics : require
    #extension GL_NV_cooperative_matrix : require
    layout(local_size_x = 32) in;
    layout(binding = 0) buffer Tiles { float cells[]; };
    #define Tile fcoopmatNV<32, gl_ScopeSubgroup, 16, 16>
    Tile twice(Tile tile) { return tile + tile * 1.0; }
    void main() { Tile tile = Tile(2.0); tile[3] = cells[0]; tile = twice(-tile) - Tile(0.0); coopMatStoreNV(tile, cells, 0, 16, false); })");
  EXPECT_EQ(count(module, Op::FNegate) + count(module, Op::FAdd) + count(module, Op::FSub), 3);
}

}  // namespace
}  // namespace kiln::test
