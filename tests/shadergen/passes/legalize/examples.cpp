#include "tests/shadergen/passes/legalize/examples.hpp"

#include "tests/shadergen/passes/legalize/snippet.hpp"

// A table reads best as it is laid out here.
// clang-format off
namespace kiln::test {
namespace {

using enum Outcome;
using Examples = std::vector<Example>;

Target vulkan(std::uint8_t minor) { return {.vulkan = {1, minor}}; }
Target spv(std::uint8_t minor) { return {.spirv = Version{1, minor}}; }
Target bare(std::uint8_t minor) { return device_with({1, minor}, {}); }

const std::string fragment = R"(OpEntryPoint Fragment %main "main"; )";
const std::string upper_left = fragment + "OpExecutionMode %main OriginUpperLeft; ";
const std::string second_function = "%other = OpFunction %void None %fn; %o = OpLabel; OpReturn; OpFunctionEnd; ";
const std::string private_word = "%pPrivate = OpTypePointer Private %uint; %g = OpVariable %pPrivate Private; OpName %g \"g\"; ";
const std::string loop_start = "OpBranch %head; %head = OpLabel; OpLoopMerge %exit %next ";
const std::string loop_end = "OpBranch %next; %next = OpLabel; OpBranchConditional %true %exit %head; %exit = OpLabel; ";

/// {uint, uint[2]}, with offsets, and a constant {1, {2, 3}}.
const std::string laid_out = R"(%A = OpTypeArray %uint %u2; %S = OpTypeStruct %uint %A; OpDecorate %A ArrayStride 4
  OpMemberDecorate %S 0 Offset 0; OpMemberDecorate %S 1 Offset 4
  %a = OpConstantComposite %A %u2 %u3; %s = OpConstantComposite %S %u1 %a; )";

/// A BufferBlock %ssbo and a Block %ubo, whose members share the pointer type %pU.
const std::string two_buffers = R"(%B = OpTypeStruct %uint; %U = OpTypeStruct %uint
  OpMemberDecorate %B 0 Offset 0; OpMemberDecorate %U 0 Offset 0; OpDecorate %U Block
  %pB = OpTypePointer Uniform %B; %pUbo = OpTypePointer Uniform %U; %pU = OpTypePointer Uniform %uint
  %ssbo = OpVariable %pB Uniform; %ubo = OpVariable %pUbo Uniform; OpDecorate %ssbo DescriptorSet 0
  OpDecorate %ubo DescriptorSet 0; OpDecorate %ssbo Binding 1; OpDecorate %ubo Binding 2
  %in_ssbo = OpAccessChain %pU %ssbo %u0; %in_ubo = OpAccessChain %pU %ubo %u0; )";
const std::string buffer_block = two_buffers + "OpDecorate %B BufferBlock; ";

std::string block(const std::string& storage, const std::string& types) {
  return types + "; OpDecorate %B Block; OpMemberDecorate %B 0 Offset 0; %pB = OpTypePointer " + storage +
         " %B; %b = OpVariable %pB " + storage + "; OpDecorate %b DescriptorSet 0; OpDecorate %b Binding 0";
}

std::string image(const std::string& type) {
  return type + R"(; %pT = OpTypePointer UniformConstant %T; %t = OpVariable %pT UniformConstant
    OpDecorate %t DescriptorSet 0; OpDecorate %t Binding 1; %image = OpLoad %T %t; )";
}

std::string read_texel(const std::string& operands) {
  return image("%T = OpTypeImage %uint 2D 0 0 0 2 R32ui") + R"(%uvec4 = OpTypeVector %uint 4
    %at = OpConstantComposite %uvec2 %u0 %u0; %texel = OpImageRead %uvec4 %image %at )" + operands;
}

Examples mode_examples() {
  const std::string sizes = "%x = OpSpecConstant %int 4; OpDecorate %x SpecId 0; OpExecutionModeId %main LocalSizeId %x %u1 %u1; ";
  return {
    {"origin_twice", 0, {}, upper_left + "OpExecutionMode %main OriginUpperLeft", repaired, "mode-repeated"},
    {"origin_of_second_entry", 3, {}, upper_left + second_function + R"(OpEntryPoint Fragment %other "b"; OpName %other "b")",
     repaired, "origin-missing", {"OpExecutionMode %b OriginUpperLeft"}},
    {"origin_of_shared_function", 3, {}, fragment + R"(OpEntryPoint Fragment %main "b")", repaired, "origin-missing"},
    {"origin_on_compute", 3, {}, "OpExecutionMode %main OriginUpperLeft", repaired, "origin-misplaced", {"!Origin"}},
    {"both_origins", 3, {}, upper_left + "OpExecutionMode %main OriginLowerLeft", refused, "origin-lower-left"},
    {"size_twice", 3, {}, "OpExecutionMode %main LocalSize 2 1 1; OpExecutionMode %main LocalSize 2 1 1", repaired, "mode-repeated"},
    {"sizes_differ", 3, {}, "OpExecutionMode %main LocalSize 2 1 1; OpExecutionMode %main LocalSize 3 1 1", refused, "workgroup-size-conflict"},
    {"size_in_two_ways", 6, {}, "OpExecutionMode %main LocalSize 2 1 1; OpExecutionModeId %main LocalSizeId %u2 %u1 %u1", repaired,
     "mode-repeated", {"!LocalSizeId"}},
    {"sizes_differ_in_two_ways", 6, {}, "OpExecutionMode %main LocalSize 2 1 1; OpExecutionModeId %main LocalSizeId %u3 %u1 %u1", refused,
     "workgroup-size-conflict"},
    {"size_constant_null", 3, {}, "%uvec3 = OpTypeVector %uint 3; %size = OpConstantNull %uvec3; OpDecorate %size BuiltIn WorkgroupSize",
     refused, "workgroup-size-zero"},
    {"size_missing", 3, {}, R"(OpEntryPoint GLCompute %main "main")", refused, "workgroup-size-missing", {"'main'"}},
    {"size_zero", 3, {}, "OpExecutionMode %main LocalSize 8 0 1", refused, "workgroup-size-zero"},
    {"size_id_zero", 6, {}, "OpExecutionModeId %main LocalSizeId %u1 %u0 %u1", refused, "workgroup-size-zero"},
    {"size_over_limit", 3, bare(1), "OpExecutionMode %main LocalSize 16 16 1", refused, "workgroup-size-limit", {"16x16x1", "128"}},
    {"size_at_limit", 3, bare(1), "OpExecutionMode %main LocalSize 16 8 1", clean},
    {"size_id_on_1_3", 6, {}, sizes, clean},
    {"size_id_without_maintenance4", 6, bare(3), "OpExecutionModeId %main LocalSizeId %u2 %u3 %u1", repaired, "local-size-id", {"LocalSize 2 3 1"}},
    {"size_id_specializable", 5, vulkan(2), sizes + "%result = OpIAdd %uint %input %x", repaired, "local-size-id", {"BuiltIn WorkgroupSize"}, 9},
    {"size_id_shared", 5, vulkan(2), sizes + second_function + R"(OpEntryPoint GLCompute %main "a"; OpEntryPoint GLCompute %other "b"
     OpExecutionMode %other LocalSize 2 2 2)", refused, "local-size-id-shared"},
    {"depth_written_in_callee", 4, {}, upper_left + R"(%pOut = OpTypePointer Output %float; %d = OpVariable %pOut Output
     OpDecorate %d BuiltIn FragDepth; %c = OpFunctionCall %void %write
     %write = OpFunction %void None %fn; %w = OpLabel; OpStore %d %f1; OpReturn; OpFunctionEnd)", repaired, "depth-replacing-missing"},
  };
}

Examples interface_examples() {
  const auto input = [](const std::string& type) {
    return upper_left + type + "; %pIn = OpTypePointer Input %T; %in = OpVariable %pIn Input; OpName %in \"in\"; %v = OpLoad %T %in; ";
  };
  const auto two_indices = [](const std::string& type) {
    return "%pB = OpTypePointer Input " + type + "; %y = OpLoad " + type + R"( %b; %pA = OpTypePointer Input %uint
      %a = OpVariable %pA Input; %b = OpVariable %pB Input; %x = OpLoad %uint %a
      OpDecorate %a BuiltIn LocalInvocationIndex; OpDecorate %b BuiltIn LocalInvocationIndex; )";
  };
  const std::string located = "OpDecorate %in Location 0; ";
  return {
    {"each_entry_its_own", 5, {}, private_word + second_function + R"(OpStore %g %u1; OpEntryPoint GLCompute %main "a"
     OpEntryPoint GLCompute %other "b"; OpExecutionMode %main LocalSize 1 1 1; OpExecutionMode %other LocalSize 1 1 1)",
     repaired, "interface-missing", {"\"a\" %g\n", "\"b\"\n"}},
    {"unused_extra", 5, {}, private_word + R"(OpEntryPoint GLCompute %main "a" %g; OpExecutionMode %main LocalSize 1 1 1)", clean},
    {"constant_listed", 5, {}, R"(OpEntryPoint GLCompute %main "a" %u1; OpExecutionMode %main LocalSize 1 1 1)", repaired, "interface-extra"},
    {"literal_is_not_a_use", 5, {}, private_word + R"(OpCapability Int64; %ulong = OpTypeInt 64 0; %k = OpConstant %ulong 1
     OpSelectionMerge %end None; OpSwitch %k %end 2 %end 3 %end 4 %end; %end = OpLabel)", clean},
    {"reached_through_initializer", 5, {}, R"(OpCapability VariablePointers; %pW = OpTypePointer Workgroup %uint
     %w = OpVariable %pW Workgroup; OpName %w "w"; %pp = OpTypePointer Private %pW; %p = OpVariable %pp Private %w
     %q = OpLoad %pW %p)", repaired, "interface-missing", {" %w\nOpExec"}},
    {"built_in_twice", 3, {}, two_indices("%uint") + "%result = OpIAdd %uint %x %y", repaired, "built-in-repeated", {}, 0},
    {"built_in_of_two_types", 3, {}, two_indices("%int"), refused, "built-in-conflict"},
    {"flat_vector", 3, {}, input("%T = OpTypeVector %int 3") + located, repaired, "flat-missing", {"OpDecorate %in Flat"}},
    {"flat_for_no_perspective", 3, {}, input("%T = OpTypeVector %int 3") + located + "OpDecorate %in NoPerspective", repaired,
     "flat-missing", {"!NoPerspective"}},
    {"flat_double_array", 3, {}, input("OpCapability Float64; %double = OpTypeFloat 64; %T = OpTypeArray %double %u2") + located,
     repaired, "flat-missing", {"OpDecorate %in Flat"}},
    {"flat_built_in", 3, {}, input("%T = OpTypeArray %int %u1") + "OpDecorate %in BuiltIn SampleMask", repaired, "flat-missing"},
    {"flat_member_only", 3, {}, input("%T = OpTypeStruct %vec4 %int") + located + "OpDecorate %T Block", repaired, "flat-missing",
     {" 1 Flat", "!0 Flat", "!%in Flat"}},
    {"flat_through_group", 3, {}, R"(OpEntryPoint Fragment %main "main" %in; OpExecutionMode %main OriginUpperLeft
     %pIn = OpTypePointer Input %int; %in = OpVariable %pIn Input; OpDecorate %in Location 0
     OpDecorate %group Flat; %group = OpDecorationGroup; OpGroupDecorate %group %in)", clean},
  };
}

Examples kernel_examples() {
  const std::string import = R"(OpCapability Linkage; OpDecorate %f LinkageAttributes "f" Import; %f = OpFunction %void None %fn; OpFunctionEnd; )";
  const std::string fast = "%sum = OpFAdd %float %f1 %f1; OpDecorate %sum FPFastMathMode NotNaN; ";
  return {
    {"mixed_entry_points", 0, {}, second_function + R"(OpCapability Kernel; OpEntryPoint Kernel %other "k"; )" + upper_left, refused, "environment-unknown"},
    {"kernel", 0, {}, R"(OpCapability Kernel; OpEntryPoint Kernel %main "k")", refused, "environment-kernel", {"OpenCL kernel"}},
    {"physical_addressing", 0, {}, "OpCapability Addresses; OpMemoryModel Physical64 GLSL450", refused, "addressing-model"},
    {"packed_through_group", 3, {}, laid_out + R"(OpCapability Kernel; OpDecorate %group CPacked; OpDecorate %group RelaxedPrecision
     %group = OpDecorationGroup; OpGroupMemberDecorate %group %S 0)", repaired, "kernel-hint", {"0 RelaxedPrecision", "!CPacked", "!Kernel"}},
    {"id_hints", 3, {}, private_word + R"(OpCapability Kernel; OpCapability Addresses; OpDecorateId %g AlignmentId %u2
     OpDecorateId %g MaxByteOffsetId %u2; OpDecorate %g MaxByteOffset 4; OpExecutionMode %main VecTypeHint 1)",
     repaired, "kernel-hint", {"!Alignment", "!MaxByte", "!Addresses"}},
    {"fast_math", 3, {}, fast, repaired, "kernel-hint", {"!FPFastMathMode"}},
    {"saturated", 3, {}, "OpCapability Kernel; %n = OpConvertFToU %uint %f1; OpDecorate %n SaturatedConversion", refused,
     "capability-forbidden", {"SaturatedConversion"}},
    {"export", 3, {}, second_function + R"(OpCapability Linkage; OpDecorate %other LinkageAttributes "o" Export)", repaired, "linkage-unused", {"!Linkage"}},
    {"import_in_dead_code", 3, {}, import + R"(OpName %f "f"; %dead = OpFunction %void None %fn; %d = OpLabel
     %c = OpFunctionCall %void %f; OpReturn; OpFunctionEnd)", repaired, "linkage-unused", {"!Linkage", "!OpFunctionCall"}},
    {"import_called", 3, {}, import + "%c = OpFunctionCall %void %f", refused, "linkage-import"},
    {"import_variable_unused", 3, {}, private_word + R"(OpCapability Linkage; OpDecorate %g LinkageAttributes "g" Import)", repaired, "linkage-unused"},
    {"forbidden_unused", 6, {}, "OpCapability Vector16; OpCapability Float16Buffer; OpCapability GenericPointer", repaired, "capability-unused",
     {"!Vector16", "!Float16Buffer", "!Generic"}},
    {"vector16_used", 6, {}, "OpCapability Vector16; %v = OpTypeVector %float 16", refused, "capability-forbidden", {"Vector16"}},
    {"half_by_float16_buffer", 6, {}, "OpCapability Float16Buffer; %half = OpTypeFloat 16", refused, "capability-forbidden", {"Float16Buffer"}},
    {"generic_pointer_used", 6, {}, "OpCapability GenericPointer; %p = OpTypePointer Generic %uint", refused, "capability-forbidden"},
    {"opencl_imported", 3, {}, R"(%cl = OpExtInstImport "OpenCL.std")", repaired, "instruction-set-unneeded", {"!OpenCL"}},
    {"opencl_called", 3, {}, R"(%cl = OpExtInstImport "OpenCL.std"; %c = OpExtInst %float %cl cos %f1)", refused, "instruction-set-opencl"},
  };
}

Examples declaration_examples() {
  const std::string long_sum = "OpCapability Int64; %ulong = OpTypeInt 64 0; %k = OpConstant %ulong 1; ";
  const std::string semantic = private_word + R"(OpExtension "SPV_GOOGLE_hlsl_functionality1"; OpDecorateString %g UserSemantic "G")";
  return {
    {"invented_extension", 3, {}, R"(OpExtension "SPV_ACME_anvil")", repaired, "extension-unused", {"!ACME"}},
    {"optnone", 3, {}, R"(OpCapability OptNoneINTEL; OpExtension "SPV_INTEL_optnone"
     %f = OpFunction %void DontInline|OptNoneINTEL %fn; %l = OpLabel; OpReturn; OpFunctionEnd)", repaired, "hint-unavailable", {"DontInline %", "!ptnone", "!OptNone"}},
    {"fpga_hint", 3, {}, private_word + R"(OpCapability FPGAMemoryAttributesINTEL; OpExtension "SPV_INTEL_fpga_memory_attributes"
     OpDecorate %g NumbanksINTEL 4)", repaired, "hint-unavailable", {"!INTEL", "!ALTERA"}},
    {"expect_assume_listed", 6, {}, R"(OpCapability ExpectAssumeKHR; OpExtension "SPV_KHR_expect_assume"; OpAssumeTrueKHR %true)", clean},
    {"expect_assume_disabled", 6, bare(3), R"(OpCapability ExpectAssumeKHR; OpExtension "SPV_KHR_expect_assume"; OpAssumeTrueKHR %true
     %result = OpExpectKHR %uint %input %u1)", repaired, "hint-unavailable", {"!xpect"}, 5},
    {"semantics_declared", 3, {}, semantic, clean},
    {"semantics_disabled", 3, bare(1), semantic, repaired, "extension-unused", {"!GOOGLE"}},
    {"capability_left_out", 3, {}, upper_left + "%d = OpDPdxFine %float %f1", repaired, "capability-missing", {"DerivativeControl"}},
    {"feature_disabled", 3, bare(1), long_sum, refused, "capability-unsupported", {"shaderInt64", "OpTypeInt"}},
    {"feature_enabled", 3, device_with({1, 1}, {"shaderInt64"}), long_sum, clean},
    {"feature_disabled_but_unused", 3, bare(1), "OpCapability Float64", repaired, "capability-unused"},
    {"atomics_elsewhere", 3, device_with({1, 2}, {"shaderInt64", "shaderBufferInt64Atomics"}), long_sum + R"(OpCapability Int64Atomics
     %pW = OpTypePointer Workgroup %ulong; %w = OpVariable %pW Workgroup; %old = OpAtomicIAdd %ulong %w %u2 %u0 %k)",
     refused, "feature-unsupported", {"shaderSharedInt64Atomics", "OpAtomicIAdd"}},
    {"fragment_stores", 3, bare(1), upper_left + "%result = OpCopyObject %uint %u1", refused, "feature-unsupported", {"fragmentStoresAndAtomics"}},
  };
}

Examples layout_examples() {
  const std::string tight = block("StorageBuffer", "%uvec3 = OpTypeVector %uint 3; %A = OpTypeRuntimeArray %uvec3; OpDecorate %A ArrayStride 12; %B = OpTypeStruct %A");
  const std::string std430 = block("Uniform", "%A = OpTypeArray %uint %u2; OpDecorate %A ArrayStride 4; %B = OpTypeStruct %A");
  const std::string packed = block("Uniform", "%uvec3 = OpTypeVector %uint 3; %B = OpTypeStruct %uint %uvec3; OpMemberDecorate %B 1 Offset 4");
  const std::string local = laid_out + R"(%pS = OpTypePointer Function %S; %pA = OpTypePointer Function %A; %v = OpVariable %pS Function %s
    %at = OpAccessChain %pA %v %u1; %part = OpLoad %A %at; %result = OpCompositeExtract %uint %part 1; )";
  const auto grid = [](const std::string& type) {
    return "%T = OpTypeSampler; %Row = OpTypeArray %T %u2; %Grid = " + type + R"(; %pGrid = OpTypePointer UniformConstant %Grid
      %pT = OpTypePointer UniformConstant %T; %t = OpVariable %pGrid UniformConstant; OpDecorate %t DescriptorSet 0; OpDecorate %t Binding 0; )";
  };
  const std::string shared = laid_out + "%pW = OpTypePointer Workgroup %S; %w = OpVariable %pW Workgroup; ";
  return {
    {"stride_12", 5, {}, tight, refused, "layout-unsupported", {"scalarBlockLayout", "stride of 12"}},
    {"stride_12_opted_in", 5, {.scalar_block_layout = true}, tight, clean},
    {"std430_uniform", 5, {}, std430, refused, "layout-unsupported", {"uniformBufferStandardLayout"}},
    {"std430_uniform_enabled", 5, device_with({1, 2}, {"uniformBufferStandardLayout"}), std430, clean},
    {"relaxed_lowered", 3, vulkan(0), packed, refused, "layout-unsupported", {"VK_KHR_relaxed_block_layout"}},
    {"relaxed_by_extension", 0, device_with({1, 0}, {"VK_KHR_relaxed_block_layout"}), packed, clean},
    {"overlap", 5, {}, block("Uniform", "%B = OpTypeStruct %vec4 %uint; OpMemberDecorate %B 1 Offset 4"), refused, "layout-invalid"},
    {"local_in_1_4", 4, {}, local, clean},
    {"local_raised", 4, spv(5), local, repaired, "explicit-layout", {"OpCopyLogical"}, 3},
    {"local_passed_and_copied", 5, {}, laid_out + R"(%pS = OpTypePointer Function %S; %pG = OpTypePointer Private %S
     %g = OpVariable %pG Private %s; %v = OpVariable %pS Function; OpCopyMemory %v %g; %get_type = OpTypeFunction %S %pS
     %got = OpFunctionCall %S %get %v; %result = OpCompositeExtract %uint %got 1 0
     %get = OpFunction %S None %get_type; %p = OpFunctionParameter %pS; %l = OpLabel; %x = OpLoad %S %p; OpReturnValue %x; OpFunctionEnd)",
     repaired, "explicit-layout", {}, 2},
    {"workgroup_in_1_0", 0, vulkan(0), shared + "OpStore %w %s; %x = OpLoad %S %w; %result = OpCompositeExtract %uint %x 1 1",
     repaired, "explicit-layout", {"!OpCopyLogical"}, 3},
    {"workgroup_copied_to_local", 3, {}, shared + R"(%pS = OpTypePointer Function %S; %v = OpVariable %pS Function; OpStore %w %s
     OpCopyMemory %v %w Volatile; %x = OpLoad %S %v; %result = OpCompositeExtract %uint %x 1 0)", repaired, "explicit-layout", {}, 2},
    {"workgroup_block", 4, {}, shared + R"(OpCapability WorkgroupMemoryExplicitLayoutKHR; OpDecorate %S Block
     OpExtension "SPV_KHR_workgroup_memory_explicit_layout")", clean},
    {"twin_is_named_alike", 4, spv(5), local + R"(OpName %S "S"; %all = OpLoad %S %v; OpStore %v %all)", repaired, "explicit-layout",
     {"OpName %S_0 \"S\""}, 3},
    {"descriptor_grid", 3, {}, grid("OpTypeArray %Row %u3") + "%p = OpAccessChain %pT %t %u2 %u1", repaired, "descriptor-array-nested",
     {" %uint_6\n", " %uint_5\n"}},
    {"descriptor_grid_specializable", 5, {}, "%n = OpSpecConstant %int 3; " + grid("OpTypeArray %Row %n") + "%p = OpAccessChain %pT %t %n %u1",
     repaired, "descriptor-array-nested", {"OpSpecConstantOp %uint IMul", "!OpIMul"}},
    {"descriptor_grid_non_uniform", 5, {}, grid("OpTypeRuntimeArray %Row") + R"(OpCapability RuntimeDescriptorArray; OpCapability ShaderNonUniform
     %i = OpCopyObject %uint %u1; OpDecorate %i NonUniform; %p = OpAccessChain %pT %t %i %u1)", repaired, "descriptor-array-nested",
     {"OpIMul", "NonUniform\nOpDecorate"}},
    {"descriptor_grid_row", 3, {}, grid("OpTypeArray %Row %u3") + "%pRow = OpTypePointer UniformConstant %Row; %p = OpAccessChain %pRow %t %u2",
     refused, "descriptor-array-row"},
    {"pointer_stride", 5, {}, private_word + "OpDecorate %pPrivate ArrayStride 4", repaired, "array-stride-stray", {"!ArrayStride"}},
    {"descriptor_array_stride", 5, {}, R"(%T = OpTypeSampler; %A = OpTypeArray %T %u2; OpDecorate %A ArrayStride 8
     %p = OpTypePointer UniformConstant %A; %t = OpVariable %p UniformConstant; OpDecorate %t DescriptorSet 0; OpDecorate %t Binding 0)",
     repaired, "array-stride-stray", {"!ArrayStride"}},
  };
}

Examples raising_examples() {
  const std::string sum = "%x = OpLoad %uint %p; %y = OpLoad %uint %in_ubo; %result = OpIAdd %uint %x %y; ";
  const std::string helper = upper_left + R"(%pIn = OpTypePointer Input %bool; %h = OpVariable %pIn Input; OpName %h "h"
    OpDecorate %h BuiltIn HelperInvocation; %is = OpLoad %bool %h; )";
  return {
    {"buffer_block_copied", 0, spv(4), buffer_block + "%p = OpCopyObject %pU %in_ssbo; " + sum, repaired, "buffer-block", {"!VariablePointers"}, 30},
    {"buffer_block_by_group", 0, spv(6), two_buffers + R"(OpDecorate %group BufferBlock; %group = OpDecorationGroup
     OpGroupDecorate %group %B; %p = OpCopyObject %pU %in_ssbo; )" + sum, repaired, "buffer-block", {}, 30},
    {"buffer_block_array", 0, spv(6), R"(%B = OpTypeStruct %uint; OpDecorate %B BufferBlock; OpMemberDecorate %B 0 Offset 0
     %A = OpTypeArray %B %u1; %pA = OpTypePointer Uniform %A; %pB = OpTypePointer Uniform %B; %pU = OpTypePointer Uniform %uint
     %b = OpVariable %pA Uniform; OpDecorate %b DescriptorSet 0; OpDecorate %b Binding 1; %one = OpAccessChain %pB %b %u0
     %p = OpInBoundsAccessChain %pU %one %u0; %result = OpAtomicIAdd %uint %p %u1 %u0 %u1)", repaired, "buffer-block", {}, 10},
    {"buffer_block_through_calls", 0, spv(6), buffer_block + R"(%pass_type = OpTypeFunction %pU %pU; %p = OpFunctionCall %pU %pass %in_ssbo
     %pass = OpFunction %pU None %pass_type; %q = OpFunctionParameter %pU; %l = OpLabel; OpReturnValue %q; OpFunctionEnd; )" + sum,
     repaired, "buffer-block", {"VariablePointersStorageBuffer"}, 30},
    {"buffer_block_chosen", 0, spv(6), buffer_block + R"(%none = OpConstantNull %pU; %chosen = OpSelect %pU %true %in_ssbo %none
     OpBranch %next; %next = OpLabel; %p = OpPhi %pU %chosen %entry; %x = OpLoad %uint %p)", repaired, "buffer-block"},
    {"buffer_block_or_uniform", 0, spv(6), buffer_block + "%p = OpSelect %pU %true %in_ssbo %in_ubo", refused, "buffer-block-mixed"},
    {"equal_targets_with_phi", 0, spv(6), R"(OpSelectionMerge %end None; OpBranchConditional %true %end %end; %end = OpLabel
     %result = OpPhi %uint %input %entry)", repaired, "branch-targets-equal", {"!OpSelectionMerge"}, 5},
    {"equal_targets_with_break", 0, spv(6), R"(OpSelectionMerge %end None; OpBranchConditional %true %then %then; %then = OpLabel
     %x = OpPhi %uint %input %entry; %big = OpUGreaterThan %bool %x %u3; OpBranchConditional %big %end %more; %more = OpLabel; OpBranch %end
     %end = OpLabel; %result = OpPhi %uint %x %then %u0 %more)", repaired, "branch-targets-equal", {"OpSelectionMerge"}, 5},
    {"equal_targets_leave_loop", 0, spv(6), loop_start + R"(None; OpBranch %body; %body = OpLabel; OpSelectionMerge %never None
     OpBranchConditional %true %exit %exit; %never = OpLabel; )" + loop_end, repaired, "branch-targets-equal"},
    {"equal_targets_in_loop_header", 0, spv(6), loop_start + "None; OpBranchConditional %true %body %body; %body = OpLabel; " + loop_end,
     repaired, "branch-targets-equal", {"OpLoopMerge"}},
    {"sampled_buffer", 0, spv(6), image("OpCapability SampledBuffer; %I = OpTypeImage %float Buffer 0 0 0 1 Unknown; %T = OpTypeSampledImage %I") +
     "%takes_I = OpTypeFunction %void %I; %takes_T = OpTypeFunction %void %T; %bare = OpImage %I %image; %x = OpImageFetch %vec4 %bare %u0",
     repaired, "sampled-buffer", {"!OpTypeSampledImage"}},
    {"helper", 0, spv(6), helper, repaired, "helper-not-volatile", {"OpDecorate %h Volatile"}},
    {"helper_in_vulkan_model", 5, spv(6), helper + "OpCapability VulkanMemoryModel; OpMemoryModel Logical Vulkan", repaired,
     "helper-not-volatile", {"OpLoad %bool %h Volatile"}},
    {"helper_lowered", 6, vulkan(2), "OpCapability DemoteToHelperInvocation; OpDemoteToHelperInvocation; OpDecorate %h Volatile; " + helper,
     repaired, "helper-after-demotion", {"OpIsHelperInvocationEXT", "!OpLoad"}},
    {"kill_stays", 0, spv(6), upper_left + "OpKill; %rest = OpLabel", repaired, "version-mismatch", {"OpKill"}},
  };
}

Examples lowering_examples() {
  const std::string terminate = R"(%f = OpFunction %void None %fn; %l = OpLabel; OpTerminateInvocation; OpFunctionEnd; )" + upper_left;
  const std::string call = "%c = OpFunctionCall %void %f; ";
  const std::string print = R"(%set = OpExtInstImport "NonSemantic.Notes"; %note = OpExtInst %void %set 1 %u1)";
  const std::string broadcast = "OpCapability GroupNonUniformBallot; %result = OpGroupNonUniformBroadcast %uint %u3 %u1 ";
  const std::string vulkan_model = "OpCapability VulkanMemoryModel; OpMemoryModel Logical Vulkan";
  const std::string locals = "%pF = OpTypePointer Function %uint; %from = OpVariable %pF Function %u3; %to = OpVariable %pF Function; ";
  const std::string plain = "%PA = OpTypeArray %uint %u2; %P = OpTypeStruct %uint %PA; ";
  return {
    {"terminate_by_extension", 6, vulkan(2), terminate + call, repaired, "extension-missing", {"SPV_KHR_terminate_invocation"}},
    {"terminate_after_loop", 6, bare(2), terminate + loop_start + "None; " + loop_end + call, repaired, "terminate-unavailable", {"OpKill"}},
    {"terminate_called_in_loop", 6, bare(2), terminate + loop_start + "None; OpBranch %body; %body = OpLabel; " + call + loop_end, refused, "terminate-in-loop"},
    {"demote", 6, vulkan(1), upper_left + "OpCapability DemoteToHelperInvocation; OpDemoteToHelperInvocation", repaired, "extension-missing",
     {"SPV_EXT_demote_to_helper_invocation"}},
    {"dot_product", 6, vulkan(2), R"(OpCapability DotProduct; OpCapability DotProductInput4x8BitPacked
     %d = OpUDot %uint %u1 %u2 PackedVectorFormat4x8Bit)", repaired, "extension-missing", {"SPV_KHR_integer_dot_product"}},
    {"non_semantic_declared", 6, vulkan(2), print, repaired, "extension-missing", {"SPV_KHR_non_semantic_info"}},
    {"non_semantic_stripped", 6, bare(2), print, repaired, "instruction-set-unneeded", {"!NonSemantic"}},
    {"nontemporal", 6, vulkan(2), read_texel("ZeroExtend|Nontemporal"), repaired, "hint-unavailable", {"ZeroExtend\n"}},
    {"zero_extend", 6, vulkan(1), read_texel("ZeroExtend|Nontemporal"), repaired, "texel-extend", {"!Extend"}},
    {"sign_extend", 5, vulkan(1), read_texel("SignExtend"), refused, "texel-extend-needed"},
    {"byte_storage", 5, vulkan(1), block("StorageBuffer", "OpCapability StorageBuffer8BitAccess; %byte = OpTypeInt 8 0; %B = OpTypeStruct %byte"),
     repaired, "extension-missing", {"SPV_KHR_8bit_storage"}},
    {"addresses", 5, vulkan(1), "OpCapability PhysicalStorageBufferAddresses; OpMemoryModel PhysicalStorageBuffer64 GLSL450", repaired,
     "extension-missing", {"SPV_KHR_physical_storage_buffer"}},
    {"memory_model_in_1_3", 5, vulkan(1), vulkan_model, repaired, "extension-missing", {"SPV_KHR_vulkan_memory_model"}},
    {"memory_model_in_1_0", 5, vulkan(0), vulkan_model, refused, "extension-unsupported", {"SPIR-V 1.3"}},
    {"layer", 5, vulkan(1), R"(OpCapability ShaderLayer; OpEntryPoint Vertex %main "main" %layer; %pOut = OpTypePointer Output %int
     %layer = OpVariable %pOut Output; OpDecorate %layer BuiltIn Layer)", repaired, "capability-replaced", {"SPV_EXT_shader_viewport_index_layer"}},
    {"broadcast_constant", 5, vulkan(1), broadcast + "%u0", repaired, "version-mismatch", {}, 1},
    {"broadcast_dynamic", 5, vulkan(1), broadcast + "%input", refused, "version-too-low"},
    {"nested_copy_and_select", 4, vulkan(0), laid_out + plain + R"(%zero = OpConstantNull %P; %copy = OpCopyLogical %P %s
     %small = OpULessThan %bool %input %u3; %x = OpSelect %P %small %zero %copy; %result = OpCompositeExtract %uint %x 1 1)",
     repaired, "composite-operation", {}, 3},
    {"matrix_select", 4, vulkan(1), R"(%M = OpTypeMatrix %vec4 2; %ones = OpConstantComposite %vec4 %f1 %f1 %f1 %f1; %zero = OpConstantNull %M
     %m = OpConstantComposite %M %ones %ones; %x = OpSelect %M %true %m %zero; %f = OpCompositeExtract %float %x 1 3
     %result = OpConvertFToU %uint %f)", repaired, "composite-operation", {}, 1},
    {"constant_select", 4, vulkan(1), R"(%c = OpSpecConstantFalse %bool; %a = OpConstantComposite %uvec2 %u0 %u1; %b = OpConstantComposite %uvec2 %u2 %u3
     %x = OpSpecConstantOp %uvec2 Select %c %a %b; %result = OpCompositeExtract %uint %x 0)", repaired, "composite-operation", {}, 2},
    {"select_of_specializable_array", 4, vulkan(1), "%n = OpSpecConstant %uint 2; %A = OpTypeArray %uint %n; %a = OpUndef %A; %x = OpSelect %A %true %a %a",
     refused, "composite-too-large"},
    {"select_of_huge_array", 4, vulkan(1), R"(%n = OpConstant %uint 60000; %A = OpTypeArray %uint %n; %AA = OpTypeArray %A %n
     %a = OpUndef %AA; %x = OpSelect %AA %true %a %a)", refused, "composite-too-large"},
    {"two_masks", 4, vulkan(1), locals + "OpCopyMemory %to %from Aligned 4 Volatile; %result = OpLoad %uint %to", repaired, "copy-memory-masks",
     {"Aligned 4\n", " Volatile\nOpStore"}, 3},
    {"loop_hints_in_1_3", 4, vulkan(1), loop_start + "Unroll|DependencyLength|MinIterations|PeelCount 7 8 9; " + loop_end, repaired,
     "hint-unavailable", {"Unroll|DependencyLength 7\n"}},
    {"loop_hints_in_1_0", 4, vulkan(0), loop_start + "Unroll|DependencyLength|MaxIterations 7 8; " + loop_end, repaired, "hint-unavailable", {"Unroll\n"}},
    {"decorations_of_1_4", 4, vulkan(1), locals + private_word + R"(OpDecorate %from NonWritable; OpDecorate %g NonWritable
     OpDecorateString %g UserSemantic "G"; %x = OpLoad %uint %from; OpDecorateId %x UniformId %u2)", repaired, "hint-unavailable", {"!OpDecorate"}},
    {"float_controls", 4, vulkan(1), "OpCapability DenormPreserve; OpExecutionMode %main DenormPreserve 32", repaired, "extension-missing",
     {"SPV_KHR_float_controls"}},
    {"pointers_compared", 4, vulkan(1), "OpCapability VariablePointers; %same = OpPtrEqual %bool %input_at %result_at; %result = OpCopyObject %uint %u0",
     refused, "version-too-low", {"OpPtrEqual"}},
    {"pointers_subtracted", 4, vulkan(1), "OpCapability VariablePointers; %result = OpPtrDiff %uint %input_at %result_at", refused, "version-too-low"},
    {"constant_uconvert", 4, vulkan(1), "OpCapability Int64; %ulong = OpTypeInt 64 0; %x = OpSpecConstantOp %ulong UConvert %u1", repaired, "conversion-form", {"!UConvert"}},
    {"workgroup_layout_extension", 4, vulkan(1), R"(OpCapability WorkgroupMemoryExplicitLayoutKHR
     OpExtension "SPV_KHR_workgroup_memory_explicit_layout")", refused, "extension-unsupported"},
    {"multiview", 3, vulkan(0), upper_left + R"(OpCapability MultiView; %pIn = OpTypePointer Input %uint; %view = OpVariable %pIn Input
     OpDecorate %view BuiltIn ViewIndex)", repaired, "extension-missing", {"SPV_KHR_multiview"}},
    {"storage_class_disabled", 3, bare(0), "%result = OpCopyObject %uint %u1", refused, "extension-unsupported", {"VK_KHR_storage_buffer_storage_class"}},
    {"subgroups_unused", 3, vulkan(0), "OpCapability GroupNonUniformVote", repaired, "capability-unused"},
    {"fragment_barrier", 3, vulkan(0), upper_left + "OpControlBarrier %u3 %u3 %u0", refused, "version-too-low"},
    {"left_to_the_validator", 3, {}, "%x = OpIAdd %float %u1 %u1", refused, "validator", {"IAdd"}},
  };
}

}  // namespace

Examples examples() {
  Examples all;
  for (const auto group : {mode_examples, interface_examples, kernel_examples, declaration_examples, layout_examples,
                           raising_examples, lowering_examples, newer_examples}) {
    for (Example& example : group()) all.push_back(std::move(example));
  }
  return all;
}

}  // namespace kiln::test
// clang-format on
