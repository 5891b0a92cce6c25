// The rules that validators have gained since 2023.
#include "tests/shadergen/passes/legalize/examples.hpp"
#include "tests/shadergen/passes/legalize/snippet.hpp"

// A table reads best as it is laid out here.
// clang-format off
namespace kiln::test {
namespace {

using enum Outcome;

/// Declares %sN, the constant N, for each of them.
std::string semantics(std::initializer_list<int> values) {
  std::string text;
  for (const int value : values) text += "%s" + std::to_string(value) + " = OpConstant %uint " + std::to_string(value) + "; ";
  return text;
}

std::vector<Example> semantics_examples() {
  const std::string add = "%old = OpAtomicIAdd %uint %input_at %u1 ";
  const std::string and_read = " %u2; %result = OpLoad %uint %input_at";
  const std::string exchange = "%old = OpAtomicCompareExchange %uint %input_at %u1 ";
  return {
    {"relaxed_atomic_names_a_class", 3, {}, semantics({64}) + add + "%s64" + and_read, repaired, "memory-semantics", {"%uint_1 %uint_0 %uint_2"}, 7},
    {"ordered_atomic_names_no_class", 3, {}, semantics({8}) + add + "%s8" + and_read, repaired, "memory-semantics", {"%uint_1 %uint_72 %uint_2"}, 7},
    {"ordered_atomic", 3, {}, semantics({72}) + add + "%s72" + and_read, clean, "", {}, 7},
    {"sequentially_consistent", 3, {}, semantics({80}) + add + "%s80" + and_read, repaired, "memory-semantics", {"%uint_1 %uint_72 %uint_2"}, 7},
    {"acquire_and_release", 3, {}, semantics({70}) + add + "%s70" + and_read, repaired, "memory-semantics", {"%uint_1 %uint_72 %uint_2"}, 7},
    {"load_that_releases", 3, {}, semantics({72}) + "%result = OpAtomicLoad %uint %input_at %u1 %s72", repaired, "memory-semantics", {"%uint_66"}, 5},
    {"store_that_acquires", 3, {}, semantics({72}) + "OpAtomicStore %input_at %u1 %s72 %u3; %result = OpLoad %uint %input_at", repaired,
     "memory-semantics", {"%uint_68"}, 3},
    {"failed_exchange_names_a_class", 3, {}, semantics({64}) + exchange + "%s64 %s64 %u2 %input; %result = OpLoad %uint %input_at", repaired,
     "memory-semantics", {"%uint_1 %uint_0 %uint_0 %uint_2"}, 2},
    {"failed_exchange_orders_more", 3, {}, semantics({66}) + exchange + "%u0 %s66 %u2 %input; %result = OpLoad %uint %input_at", repaired,
     "memory-semantics", {"%uint_66 %uint_66"}, 2},
    {"barrier_of_subgroup_memory", 3, {}, semantics({136}) + "OpControlBarrier %u2 %u2 %s136", repaired, "memory-semantics", {"%uint_2 %uint_2 %uint_0"}},
    {"relaxed_barrier_names_a_class", 3, {}, semantics({256}) + "OpControlBarrier %u2 %u2 %s256", repaired, "memory-semantics", {"%uint_2 %uint_264"}},
    {"barrier_of_every_class", 3, {}, semantics({3400}) + "OpMemoryBarrier %u1 %s3400", clean},
    {"memory_barrier_orders_nothing", 3, {}, semantics({1032}) + "OpMemoryBarrier %u1 %s1032", repaired, "memory-semantics", {"!OpMemoryBarrier"}},
  };
}

const std::string references = "OpCapability PhysicalStorageBufferAddresses; OpMemoryModel PhysicalStorageBuffer64 GLSL450; ";

std::vector<Example> alignment_examples() {
  const auto through = [](const std::string& type) {
    return references + "OpCapability Int64; %ulong = OpTypeInt 64 0; " + type +
           "; %pT = OpTypePointer PhysicalStorageBuffer %T; %address = OpConstant %ulong 256; %p = OpConvertUToPtr %pT %address; ";
  };
  const std::string longs = through("%T = OpTypeVector %ulong 2");
  return {
    {"aligned_below_the_scalar", 5, {}, longs + "%x = OpLoad %T %p Aligned 4", repaired, "access-alignment", {"Aligned 8"}},
    {"aligned_to_the_scalar", 5, {}, longs + "%x = OpLoad %T %p Aligned 8", clean},
    {"aligned_zero", 5, {}, longs + "%x = OpConstantNull %T; OpStore %p %x Volatile|Aligned 0", repaired, "access-alignment", {"Volatile|Aligned 8"}},
    {"aligned_to_no_power_of_two", 5, {}, longs + "%x = OpLoad %T %p Aligned 48", repaired, "access-alignment", {"Aligned 16"}},
    {"not_aligned", 5, {}, longs + "%x = OpLoad %T %p", repaired, "access-alignment", {"Aligned 8"}},
    {"copy_aligned_below_a_member", 5, {}, through("%T = OpTypeStruct %uint %ulong; OpMemberDecorate %T 0 Offset 0; OpMemberDecorate %T 1 Offset 8") +
     "OpCopyMemory %p %p Aligned 4 Aligned 16", repaired, "access-alignment", {"Aligned 8 Aligned 16"}},
    {"aligned_zero_in_a_buffer", 3, {}, "%result = OpLoad %uint %input_at Aligned 0", repaired, "access-alignment", {"!Aligned 0"}, 5},
  };
}

std::vector<Example> annotation_examples() {
  const std::string copy = "%result = OpCopyObject %uint %input; ";
  const auto constants = [](const std::string& uses) {
    return R"(OpEntryPoint GLCompute %main "main" %a %b; OpExecutionMode %main LocalSize 1 1 1; OpName %a "a"; OpName %b "b"
      %P = OpTypeStruct %uint; OpDecorate %P Block; OpMemberDecorate %P 0 Offset 0; %pP = OpTypePointer PushConstant %P
      %a = OpVariable %pP PushConstant; %b = OpVariable %pP PushConstant; %x = OpLoad %P %b; )" + uses;
  };
  const std::string unsized = "%A = OpTypeRuntimeArray %uint; OpDecorate %A ArrayStride 4; %S = OpTypeStruct %A; OpMemberDecorate %S 0 Offset 0; ";
  return {
    {"precision_twice", 3, {}, copy + "OpDecorate %result RelaxedPrecision; OpDecorate %result RelaxedPrecision", repaired, "decoration-repeated",
     {"RelaxedPrecision"}, 5},
    {"offset_twice", 3, {}, copy + "OpMemberDecorate %IO 1 Offset 4", repaired, "decoration-repeated", {}, 5},
    {"two_bindings", 3, {}, copy + "OpDecorate %io Binding 1", refused, "decoration-conflict", {"Binding"}},
    {"restricted_and_aliased", 5, {}, references + R"(%pU = OpTypePointer PhysicalStorageBuffer %uint; %pp = OpTypePointer Function %pU
     %v = OpVariable %pp Function; OpDecorate %v RestrictPointer; OpDecorate %v AliasedPointer)", refused, "decoration-conflict"},
    {"tessellation_level_without_patch", 3, {}, R"(OpCapability Tessellation; OpEntryPoint TessellationControl %main "main" %inner
     OpExecutionMode %main OutputVertices 3; %A = OpTypeArray %float %u2; %pA = OpTypePointer Output %A; %inner = OpVariable %pA Output
     OpDecorate %inner BuiltIn TessLevelInner)", repaired, "patch-missing", {" Patch"}},
    {"unused_struct_ends_in_runtime_array", 3, {}, unsized, repaired, "block-missing", {" Block"}},
    {"nested_struct_ends_in_runtime_array", 3, {}, unsized + "%Outer = OpTypeStruct %S", refused, "layout-invalid"},
    {"second_push_constants_unused", 5, {}, constants(""), repaired, "interface-extra", {"\"main\" %b\n"}},
    {"second_push_constants_used", 5, {}, constants("%y = OpLoad %P %a"), refused, "interface-invalid"},
    {"reference_as_output", 5, {}, references + R"(OpEntryPoint Vertex %main "main" %out; %pU = OpTypePointer PhysicalStorageBuffer %uint
     %S = OpTypeStruct %pU; %pS = OpTypePointer Output %S; %out = OpVariable %pS Output; OpDecorate %out Location 0)", refused, "interface-invalid", {"uvec2"}},
    {"mesh_output_read", 5, {}, R"(OpCapability MeshShadingEXT; OpExtension "SPV_EXT_mesh_shader"; OpEntryPoint MeshEXT %main "main" %out
     OpExecutionMode %main LocalSize 1 1 1; OpExecutionMode %main OutputPoints; OpExecutionMode %main OutputVertices 1
     OpExecutionMode %main OutputPrimitivesNV 1; %A = OpTypeArray %float %u1; %pA = OpTypePointer Output %A; %out = OpVariable %pA Output
     OpDecorate %out Location 0; %x = OpLoad %A %out)", refused, "interface-invalid", {"may only write"}},
  };
}

std::vector<Example> operand_examples() {
  const auto texture = [](const std::string& type) {
    return type + R"(; %pT = OpTypePointer UniformConstant %T; %t = OpVariable %pT UniformConstant; OpDecorate %t DescriptorSet 0
      OpDecorate %t Binding 1; %image = OpLoad %T %t; %at = OpConstantComposite %uvec2 %u0 %u0; %uvec4 = OpTypeVector %uint 4; )";
  };
  const std::string shuffles = "OpCapability GroupNonUniformShuffle; OpCapability GroupNonUniformBallot; %i0 = OpConstant %int 0; ";
  const std::string size = R"(OpCapability GroupNonUniform; %pIn = OpTypePointer Input %uint; %size = OpVariable %pIn Input
    OpDecorate %size BuiltIn SubgroupSize; OpEntryPoint GLCompute %main "main" %size; OpExecutionMode %main LocalSize 1 1 1; )";
  const Target newest{.spirv = Version{1, 6}};
  return {
    {"signed_constant_lane", 3, {}, shuffles + "%result = OpGroupNonUniformBroadcast %uint %u3 %input %i0", repaired, "operand-form", {"!%int_0\n%"}, 5},
    {"signed_lane", 3, {}, shuffles + "%lane = OpIAdd %int %i0 %i0; %result = OpGroupNonUniformShuffle %uint %u3 %input %lane", repaired,
     "operand-form", {"OpBitcast"}, 5},
    {"signed_specializable_lane", 3, {}, shuffles + "%lane = OpSpecConstant %int 0; %result = OpGroupNonUniformBroadcast %uint %u3 %input %lane",
     repaired, "operand-form", {"OpSpecConstantOp"}, 5},
    {"shuffle_changes_type", 3, {}, shuffles + "%x = OpGroupNonUniformShuffle %int %u3 %u1 %u0", refused, "operand-invalid"},
    {"integer_sum_of_floats", 3, {}, "OpCapability GroupNonUniformArithmetic; %x = OpGroupNonUniformIAdd %float %u3 Reduce %f1", refused, "operand-invalid"},
    {"subgroup_size_raised", 3, newest, size + "%x = OpLoad %uint %size", refused, "subgroup-size-varies", {"SubgroupSize"}},
    {"subgroup_size_raised_to_1_5", 3, {.spirv = Version{1, 5}}, size + "%x = OpLoad %uint %size", repaired, "version-mismatch"},
    {"subgroup_size_unread", 3, newest, size, repaired, "version-mismatch"},
    {"half_coordinates", 3, {}, texture("%I = OpTypeImage %float 2D 0 0 0 1 Unknown; %T = OpTypeSampledImage %I") + R"(OpCapability Float16
     %half = OpTypeFloat 16; %hvec2 = OpTypeVector %half 2; %uv = OpConstantNull %hvec2; %c = OpImageSampleExplicitLod %vec4 %image %uv Lod %f1)",
     repaired, "operand-form", {"OpFConvert %v2float"}},
    {"float_format_of_integers", 3, {}, texture("%T = OpTypeImage %uint 2D 0 0 0 2 R32f"), refused, "image-type", {"r32f"}},
    {"signed_format_read_unsigned", 3, {}, texture("%T = OpTypeImage %uint 2D 0 0 0 2 R32i") + "%c = OpImageRead %uvec4 %image %at", refused, "image-type"},
    {"signed_format_sign_extended", 4, {}, texture("%T = OpTypeImage %uint 2D 0 0 0 2 R32i") + R"(%c = OpImageRead %uvec4 %image %at SignExtend
     OpEntryPoint GLCompute %main "main" %t; OpExecutionMode %main LocalSize 1 1 1)", clean},
    {"image_stored", 3, {}, texture("%T = OpTypeImage %float 2D 0 0 0 1 Unknown") + R"(%pLocal = OpTypePointer Function %T
     %local = OpVariable %pLocal Function; OpStore %local %image)", refused, "operand-invalid", {"keeps an image"}},
    {"negative_index", 3, {}, R"(%A = OpTypeArray %uint %u2; %pA = OpTypePointer Function %A; %pU = OpTypePointer Function %uint
     %a = OpVariable %pA Function; %minus = OpConstant %int -1; %p = OpAccessChain %pU %a %minus)", repaired, "operand-form", {"%uint_4294967295"}},
    {"specializable_part", 3, {}, R"(%n = OpSpecConstant %uint 4; %pair = OpConstantComposite %uvec2 %u1 %n; %A = OpTypeArray %uvec2 %u1
     %all = OpConstantComposite %A %pair; %result = OpCompositeExtract %uint %all 0 1)", repaired, "operand-form", {"!OpConstantComposite"}, 4},
    {"signed_part_of_unsigned_vector", 3, {}, "%n = OpSpecConstant %int 4; %pair = OpSpecConstantComposite %uvec2 %u1 %n", refused, "operand-invalid"},
    {"private_pointer_chosen", 3, {}, R"(OpCapability VariablePointers; %pP = OpTypePointer Private %uint; %g = OpVariable %pP Private
     %p = OpSelect %pP %true %g %g)", refused, "operand-invalid", {"Private"}},
    {"loop_header_selects", 3, {}, R"(%small = OpULessThan %bool %input %u3; OpBranch %head; %head = OpLabel; OpLoopMerge %exit %next None
     OpBranchConditional %small %a %b; %a = OpLabel; OpBranch %exit; %b = OpLabel; OpBranch %next; %next = OpLabel
     OpBranchConditional %small %head %exit; %exit = OpLabel; %result = OpPhi %uint %u1 %a %u2 %next)", repaired, "loop-header-branch", {"OpSelectionMerge"}, 2},
  };
}

std::vector<Example> store_examples() {
  const std::string reader = R"(OpEntryPoint Vertex %main "main"; %B = OpTypeStruct %uint; OpDecorate %B Block; OpMemberDecorate %B 0 Offset 0
    %pB = OpTypePointer StorageBuffer %B; %pU = OpTypePointer StorageBuffer %uint; %b = OpVariable %pB StorageBuffer; OpName %b "b"
    OpDecorate %b DescriptorSet 0; OpDecorate %b Binding 0; %p = OpAccessChain %pU %b %u0; %x = OpLoad %uint %p; )";
  const Target without = device_with({1, 1}, {});
  return {
    {"buffer_only_read", 3, without, reader, repaired, "non-writable-missing", {"OpDecorate %b NonWritable"}},
    {"buffer_read_only", 3, without, reader + "OpMemberDecorate %B 0 NonWritable", clean},
    {"buffer_read_with_the_feature", 3, device_with({1, 1}, {"vertexPipelineStoresAndAtomics"}), reader, clean},
    {"buffer_written", 3, without, reader + "OpStore %p %u1", refused, "feature-unsupported", {"vertexPipelineStoresAndAtomics"}},
  };
}

}  // namespace

std::vector<Example> newer_examples() {
  std::vector<Example> all;
  for (const auto group : {semantics_examples, alignment_examples, annotation_examples, operand_examples, store_examples}) {
    for (Example& example : group()) all.push_back(std::move(example));
  }
  return all;
}

}  // namespace kiln::test
// clang-format on
