// Made by tools/generate_tables.py from SPIR-V 1.6 revision 4. Do not edit.
// clang-format off
#pragma once

#include <cstdint>

namespace kiln::spirv {

enum class Op : std::uint16_t {
  Nop = 0, Undef = 1, SourceContinued = 2, Source = 3, SourceExtension = 4, Name = 5, MemberName = 6,
  String = 7, Line = 8, Extension = 10, ExtInstImport = 11, ExtInst = 12, MemoryModel = 14, EntryPoint = 15,
  ExecutionMode = 16, Capability = 17, TypeVoid = 19, TypeBool = 20, TypeInt = 21, TypeFloat = 22,
  TypeVector = 23, TypeMatrix = 24, TypeImage = 25, TypeSampler = 26, TypeSampledImage = 27, TypeArray = 28,
  TypeRuntimeArray = 29, TypeStruct = 30, TypeOpaque = 31, TypePointer = 32, TypeFunction = 33,
  TypeEvent = 34, TypeDeviceEvent = 35, TypeReserveId = 36, TypeQueue = 37, TypePipe = 38,
  TypeForwardPointer = 39, ConstantTrue = 41, ConstantFalse = 42, Constant = 43, ConstantComposite = 44,
  ConstantSampler = 45, ConstantNull = 46, SpecConstantTrue = 48, SpecConstantFalse = 49, SpecConstant = 50,
  SpecConstantComposite = 51, SpecConstantOp = 52, Function = 54, FunctionParameter = 55, FunctionEnd = 56,
  FunctionCall = 57, Variable = 59, ImageTexelPointer = 60, Load = 61, Store = 62, CopyMemory = 63,
  CopyMemorySized = 64, AccessChain = 65, InBoundsAccessChain = 66, PtrAccessChain = 67, ArrayLength = 68,
  GenericPtrMemSemantics = 69, InBoundsPtrAccessChain = 70, Decorate = 71, MemberDecorate = 72,
  DecorationGroup = 73, GroupDecorate = 74, GroupMemberDecorate = 75, VectorExtractDynamic = 77,
  VectorInsertDynamic = 78, VectorShuffle = 79, CompositeConstruct = 80, CompositeExtract = 81,
  CompositeInsert = 82, CopyObject = 83, Transpose = 84, SampledImage = 86, ImageSampleImplicitLod = 87,
  ImageSampleExplicitLod = 88, ImageSampleDrefImplicitLod = 89, ImageSampleDrefExplicitLod = 90,
  ImageSampleProjImplicitLod = 91, ImageSampleProjExplicitLod = 92, ImageSampleProjDrefImplicitLod = 93,
  ImageSampleProjDrefExplicitLod = 94, ImageFetch = 95, ImageGather = 96, ImageDrefGather = 97,
  ImageRead = 98, ImageWrite = 99, Image = 100, ImageQueryFormat = 101, ImageQueryOrder = 102,
  ImageQuerySizeLod = 103, ImageQuerySize = 104, ImageQueryLod = 105, ImageQueryLevels = 106,
  ImageQuerySamples = 107, ConvertFToU = 109, ConvertFToS = 110, ConvertSToF = 111, ConvertUToF = 112,
  UConvert = 113, SConvert = 114, FConvert = 115, QuantizeToF16 = 116, ConvertPtrToU = 117,
  SatConvertSToU = 118, SatConvertUToS = 119, ConvertUToPtr = 120, PtrCastToGeneric = 121,
  GenericCastToPtr = 122, GenericCastToPtrExplicit = 123, Bitcast = 124, SNegate = 126, FNegate = 127,
  IAdd = 128, FAdd = 129, ISub = 130, FSub = 131, IMul = 132, FMul = 133, UDiv = 134, SDiv = 135, FDiv = 136,
  UMod = 137, SRem = 138, SMod = 139, FRem = 140, FMod = 141, VectorTimesScalar = 142,
  MatrixTimesScalar = 143, VectorTimesMatrix = 144, MatrixTimesVector = 145, MatrixTimesMatrix = 146,
  OuterProduct = 147, Dot = 148, IAddCarry = 149, ISubBorrow = 150, UMulExtended = 151, SMulExtended = 152,
  Any = 154, All = 155, IsNan = 156, IsInf = 157, IsFinite = 158, IsNormal = 159, SignBitSet = 160,
  LessOrGreater = 161, Ordered = 162, Unordered = 163, LogicalEqual = 164, LogicalNotEqual = 165,
  LogicalOr = 166, LogicalAnd = 167, LogicalNot = 168, Select = 169, IEqual = 170, INotEqual = 171,
  UGreaterThan = 172, SGreaterThan = 173, UGreaterThanEqual = 174, SGreaterThanEqual = 175, ULessThan = 176,
  SLessThan = 177, ULessThanEqual = 178, SLessThanEqual = 179, FOrdEqual = 180, FUnordEqual = 181,
  FOrdNotEqual = 182, FUnordNotEqual = 183, FOrdLessThan = 184, FUnordLessThan = 185, FOrdGreaterThan = 186,
  FUnordGreaterThan = 187, FOrdLessThanEqual = 188, FUnordLessThanEqual = 189, FOrdGreaterThanEqual = 190,
  FUnordGreaterThanEqual = 191, ShiftRightLogical = 194, ShiftRightArithmetic = 195, ShiftLeftLogical = 196,
  BitwiseOr = 197, BitwiseXor = 198, BitwiseAnd = 199, Not = 200, BitFieldInsert = 201,
  BitFieldSExtract = 202, BitFieldUExtract = 203, BitReverse = 204, BitCount = 205, DPdx = 207, DPdy = 208,
  Fwidth = 209, DPdxFine = 210, DPdyFine = 211, FwidthFine = 212, DPdxCoarse = 213, DPdyCoarse = 214,
  FwidthCoarse = 215, EmitVertex = 218, EndPrimitive = 219, EmitStreamVertex = 220, EndStreamPrimitive = 221,
  ControlBarrier = 224, MemoryBarrier = 225, AtomicLoad = 227, AtomicStore = 228, AtomicExchange = 229,
  AtomicCompareExchange = 230, AtomicCompareExchangeWeak = 231, AtomicIIncrement = 232,
  AtomicIDecrement = 233, AtomicIAdd = 234, AtomicISub = 235, AtomicSMin = 236, AtomicUMin = 237,
  AtomicSMax = 238, AtomicUMax = 239, AtomicAnd = 240, AtomicOr = 241, AtomicXor = 242, Phi = 245,
  LoopMerge = 246, SelectionMerge = 247, Label = 248, Branch = 249, BranchConditional = 250, Switch = 251,
  Kill = 252, Return = 253, ReturnValue = 254, Unreachable = 255, LifetimeStart = 256, LifetimeStop = 257,
  GroupAsyncCopy = 259, GroupWaitEvents = 260, GroupAll = 261, GroupAny = 262, GroupBroadcast = 263,
  GroupIAdd = 264, GroupFAdd = 265, GroupFMin = 266, GroupUMin = 267, GroupSMin = 268, GroupFMax = 269,
  GroupUMax = 270, GroupSMax = 271, ReadPipe = 274, WritePipe = 275, ReservedReadPipe = 276,
  ReservedWritePipe = 277, ReserveReadPipePackets = 278, ReserveWritePipePackets = 279, CommitReadPipe = 280,
  CommitWritePipe = 281, IsValidReserveId = 282, GetNumPipePackets = 283, GetMaxPipePackets = 284,
  GroupReserveReadPipePackets = 285, GroupReserveWritePipePackets = 286, GroupCommitReadPipe = 287,
  GroupCommitWritePipe = 288, EnqueueMarker = 291, EnqueueKernel = 292, GetKernelNDrangeSubGroupCount = 293,
  GetKernelNDrangeMaxSubGroupSize = 294, GetKernelWorkGroupSize = 295,
  GetKernelPreferredWorkGroupSizeMultiple = 296, RetainEvent = 297, ReleaseEvent = 298, CreateUserEvent = 299,
  IsValidEvent = 300, SetUserEventStatus = 301, CaptureEventProfilingInfo = 302, GetDefaultQueue = 303,
  BuildNDRange = 304, ImageSparseSampleImplicitLod = 305, ImageSparseSampleExplicitLod = 306,
  ImageSparseSampleDrefImplicitLod = 307, ImageSparseSampleDrefExplicitLod = 308,
  ImageSparseSampleProjImplicitLod = 309, ImageSparseSampleProjExplicitLod = 310,
  ImageSparseSampleProjDrefImplicitLod = 311, ImageSparseSampleProjDrefExplicitLod = 312,
  ImageSparseFetch = 313, ImageSparseGather = 314, ImageSparseDrefGather = 315,
  ImageSparseTexelsResident = 316, NoLine = 317, AtomicFlagTestAndSet = 318, AtomicFlagClear = 319,
  ImageSparseRead = 320, SizeOf = 321, TypePipeStorage = 322, ConstantPipeStorage = 323,
  CreatePipeFromPipeStorage = 324, GetKernelLocalSizeForSubgroupCount = 325, GetKernelMaxNumSubgroups = 326,
  TypeNamedBarrier = 327, NamedBarrierInitialize = 328, MemoryNamedBarrier = 329, ModuleProcessed = 330,
  ExecutionModeId = 331, DecorateId = 332, GroupNonUniformElect = 333, GroupNonUniformAll = 334,
  GroupNonUniformAny = 335, GroupNonUniformAllEqual = 336, GroupNonUniformBroadcast = 337,
  GroupNonUniformBroadcastFirst = 338, GroupNonUniformBallot = 339, GroupNonUniformInverseBallot = 340,
  GroupNonUniformBallotBitExtract = 341, GroupNonUniformBallotBitCount = 342,
  GroupNonUniformBallotFindLSB = 343, GroupNonUniformBallotFindMSB = 344, GroupNonUniformShuffle = 345,
  GroupNonUniformShuffleXor = 346, GroupNonUniformShuffleUp = 347, GroupNonUniformShuffleDown = 348,
  GroupNonUniformIAdd = 349, GroupNonUniformFAdd = 350, GroupNonUniformIMul = 351, GroupNonUniformFMul = 352,
  GroupNonUniformSMin = 353, GroupNonUniformUMin = 354, GroupNonUniformFMin = 355, GroupNonUniformSMax = 356,
  GroupNonUniformUMax = 357, GroupNonUniformFMax = 358, GroupNonUniformBitwiseAnd = 359,
  GroupNonUniformBitwiseOr = 360, GroupNonUniformBitwiseXor = 361, GroupNonUniformLogicalAnd = 362,
  GroupNonUniformLogicalOr = 363, GroupNonUniformLogicalXor = 364, GroupNonUniformQuadBroadcast = 365,
  GroupNonUniformQuadSwap = 366, CopyLogical = 400, PtrEqual = 401, PtrNotEqual = 402, PtrDiff = 403,
  ColorAttachmentReadEXT = 4160, DepthAttachmentReadEXT = 4161, StencilAttachmentReadEXT = 4162,
  TypeTensorARM = 4163, TensorReadARM = 4164, TensorWriteARM = 4165, TensorQuerySizeARM = 4166,
  GraphConstantARM = 4181, GraphEntryPointARM = 4182, GraphARM = 4183, GraphInputARM = 4184,
  GraphSetOutputARM = 4185, GraphEndARM = 4186, TypeGraphARM = 4190, TerminateInvocation = 4416,
  TypeUntypedPointerKHR = 4417, UntypedVariableKHR = 4418, UntypedAccessChainKHR = 4419,
  UntypedInBoundsAccessChainKHR = 4420, SubgroupBallotKHR = 4421, SubgroupFirstInvocationKHR = 4422,
  UntypedPtrAccessChainKHR = 4423, UntypedInBoundsPtrAccessChainKHR = 4424, UntypedArrayLengthKHR = 4425,
  UntypedPrefetchKHR = 4426, FmaKHR = 4427, SubgroupAllKHR = 4428, SubgroupAnyKHR = 4429,
  SubgroupAllEqualKHR = 4430, GroupNonUniformRotateKHR = 4431, SubgroupReadInvocationKHR = 4432,
  ExtInstWithForwardRefsKHR = 4433, UntypedGroupAsyncCopyKHR = 4434, TraceRayKHR = 4445,
  ExecuteCallableKHR = 4446, ConvertUToAccelerationStructureKHR = 4447, IgnoreIntersectionKHR = 4448,
  TerminateRayKHR = 4449, SDot = 4450, SDotKHR = 4450, UDot = 4451, UDotKHR = 4451, SUDot = 4452,
  SUDotKHR = 4452, SDotAccSat = 4453, SDotAccSatKHR = 4453, UDotAccSat = 4454, UDotAccSatKHR = 4454,
  SUDotAccSat = 4455, SUDotAccSatKHR = 4455, TypeCooperativeMatrixKHR = 4456, CooperativeMatrixLoadKHR = 4457,
  CooperativeMatrixStoreKHR = 4458, CooperativeMatrixMulAddKHR = 4459, CooperativeMatrixLengthKHR = 4460,
  ConstantCompositeReplicateEXT = 4461, SpecConstantCompositeReplicateEXT = 4462,
  CompositeConstructReplicateEXT = 4463, TypeRayQueryKHR = 4472, RayQueryInitializeKHR = 4473,
  RayQueryTerminateKHR = 4474, RayQueryGenerateIntersectionKHR = 4475, RayQueryConfirmIntersectionKHR = 4476,
  RayQueryProceedKHR = 4477, RayQueryGetIntersectionTypeKHR = 4479, ImageSampleWeightedQCOM = 4480,
  ImageBoxFilterQCOM = 4481, ImageBlockMatchSSDQCOM = 4482, ImageBlockMatchSADQCOM = 4483,
  BitCastArrayQCOM = 4497, ImageBlockMatchWindowSSDQCOM = 4500, ImageBlockMatchWindowSADQCOM = 4501,
  ImageBlockMatchGatherSSDQCOM = 4502, ImageBlockMatchGatherSADQCOM = 4503,
  CompositeConstructCoopMatQCOM = 4540, CompositeExtractCoopMatQCOM = 4541, ExtractSubArrayQCOM = 4542,
  GroupIAddNonUniformAMD = 5000, GroupFAddNonUniformAMD = 5001, GroupFMinNonUniformAMD = 5002,
  GroupUMinNonUniformAMD = 5003, GroupSMinNonUniformAMD = 5004, GroupFMaxNonUniformAMD = 5005,
  GroupUMaxNonUniformAMD = 5006, GroupSMaxNonUniformAMD = 5007, FragmentMaskFetchAMD = 5011,
  FragmentFetchAMD = 5012, ReadClockKHR = 5056, AllocateNodePayloadsAMDX = 5074,
  EnqueueNodePayloadsAMDX = 5075, TypeNodePayloadArrayAMDX = 5076, FinishWritingNodePayloadAMDX = 5078,
  NodePayloadArrayLengthAMDX = 5090, IsNodePayloadValidAMDX = 5101, ConstantStringAMDX = 5103,
  SpecConstantStringAMDX = 5104, GroupNonUniformQuadAllKHR = 5110, GroupNonUniformQuadAnyKHR = 5111,
  TypeBufferEXT = 5115, BufferPointerEXT = 5119, AbortKHR = 5121, UntypedImageTexelPointerEXT = 5126,
  MemberDecorateIdEXT = 5127, ConstantSizeOfEXT = 5129, ConstantDataKHR = 5147, SpecConstantDataKHR = 5148,
  PoisonKHR = 5158, FreezeKHR = 5159, HitObjectRecordHitMotionNV = 5249,
  HitObjectRecordHitWithIndexMotionNV = 5250, HitObjectRecordMissMotionNV = 5251,
  HitObjectGetWorldToObjectNV = 5252, HitObjectGetObjectToWorldNV = 5253,
  HitObjectGetObjectRayDirectionNV = 5254, HitObjectGetObjectRayOriginNV = 5255,
  HitObjectTraceRayMotionNV = 5256, HitObjectGetShaderRecordBufferHandleNV = 5257,
  HitObjectGetShaderBindingTableRecordIndexNV = 5258, HitObjectRecordEmptyNV = 5259,
  HitObjectTraceRayNV = 5260, HitObjectRecordHitNV = 5261, HitObjectRecordHitWithIndexNV = 5262,
  HitObjectRecordMissNV = 5263, HitObjectExecuteShaderNV = 5264, HitObjectGetCurrentTimeNV = 5265,
  HitObjectGetAttributesNV = 5266, HitObjectGetHitKindNV = 5267, HitObjectGetPrimitiveIndexNV = 5268,
  HitObjectGetGeometryIndexNV = 5269, HitObjectGetInstanceIdNV = 5270,
  HitObjectGetInstanceCustomIndexNV = 5271, HitObjectGetWorldRayDirectionNV = 5272,
  HitObjectGetWorldRayOriginNV = 5273, HitObjectGetRayTMaxNV = 5274, HitObjectGetRayTMinNV = 5275,
  HitObjectIsEmptyNV = 5276, HitObjectIsHitNV = 5277, HitObjectIsMissNV = 5278,
  ReorderThreadWithHitObjectNV = 5279, ReorderThreadWithHintNV = 5280, TypeHitObjectNV = 5281,
  ImageSampleFootprintNV = 5283, TypeVectorIdEXT = 5288, TypeCooperativeVectorNV = 5288,
  CooperativeVectorMatrixMulNV = 5289, CooperativeVectorOuterProductAccumulateNV = 5290,
  CooperativeVectorReduceSumAccumulateNV = 5291, CooperativeVectorMatrixMulAddNV = 5292,
  CooperativeMatrixConvertNV = 5293, EmitMeshTasksEXT = 5294, SetMeshOutputsEXT = 5295,
  GroupNonUniformPartitionEXT = 5296, GroupNonUniformPartitionNV = 5296,
  WritePackedPrimitiveIndices4x8NV = 5299, FetchMicroTriangleVertexPositionNV = 5300,
  FetchMicroTriangleVertexBarycentricNV = 5301, CooperativeVectorLoadNV = 5302,
  CooperativeVectorStoreNV = 5303, HitObjectRecordFromQueryEXT = 5304, HitObjectRecordMissEXT = 5305,
  HitObjectRecordMissMotionEXT = 5306, HitObjectGetIntersectionTriangleVertexPositionsEXT = 5307,
  HitObjectGetRayFlagsEXT = 5308, HitObjectSetShaderBindingTableRecordIndexEXT = 5309,
  HitObjectReorderExecuteShaderEXT = 5310, HitObjectTraceReorderExecuteEXT = 5311,
  HitObjectTraceMotionReorderExecuteEXT = 5312, TypeHitObjectEXT = 5313, ReorderThreadWithHintEXT = 5314,
  ReorderThreadWithHitObjectEXT = 5315, HitObjectTraceRayEXT = 5316, HitObjectTraceRayMotionEXT = 5317,
  HitObjectRecordEmptyEXT = 5318, HitObjectExecuteShaderEXT = 5319, HitObjectGetCurrentTimeEXT = 5320,
  HitObjectGetAttributesEXT = 5321, HitObjectGetHitKindEXT = 5322, HitObjectGetPrimitiveIndexEXT = 5323,
  HitObjectGetGeometryIndexEXT = 5324, HitObjectGetInstanceIdEXT = 5325,
  HitObjectGetInstanceCustomIndexEXT = 5326, HitObjectGetObjectRayOriginEXT = 5327,
  HitObjectGetObjectRayDirectionEXT = 5328, HitObjectGetWorldRayDirectionEXT = 5329,
  HitObjectGetWorldRayOriginEXT = 5330, HitObjectGetObjectToWorldEXT = 5331,
  HitObjectGetWorldToObjectEXT = 5332, HitObjectGetRayTMaxEXT = 5333, ReportIntersectionKHR = 5334,
  ReportIntersectionNV = 5334, IgnoreIntersectionNV = 5335, TerminateRayNV = 5336, TraceNV = 5337,
  TraceMotionNV = 5338, TraceRayMotionNV = 5339, RayQueryGetIntersectionTriangleVertexPositionsKHR = 5340,
  TypeAccelerationStructureKHR = 5341, TypeAccelerationStructureNV = 5341, ExecuteCallableNV = 5344,
  RayQueryGetIntersectionClusterIdNV = 5345, RayQueryGetClusterIdNV = 5345, HitObjectGetClusterIdNV = 5346,
  HitObjectGetRayTMinEXT = 5347, HitObjectGetShaderBindingTableRecordIndexEXT = 5348,
  HitObjectGetShaderRecordBufferHandleEXT = 5349, HitObjectIsEmptyEXT = 5350, HitObjectIsHitEXT = 5351,
  HitObjectIsMissEXT = 5352, TypeCooperativeMatrixNV = 5358, CooperativeMatrixLoadNV = 5359,
  CooperativeMatrixStoreNV = 5360, CooperativeMatrixMulAddNV = 5361, CooperativeMatrixLengthNV = 5362,
  BeginInvocationInterlockEXT = 5364, EndInvocationInterlockEXT = 5365, CooperativeMatrixReduceNV = 5366,
  CooperativeMatrixLoadTensorNV = 5367, CooperativeMatrixStoreTensorNV = 5368,
  CooperativeMatrixPerElementOpNV = 5369, TypeTensorLayoutNV = 5370, TypeTensorViewNV = 5371,
  CreateTensorLayoutNV = 5372, TensorLayoutSetDimensionNV = 5373, TensorLayoutSetStrideNV = 5374,
  TensorLayoutSliceNV = 5375, TensorLayoutSetClampValueNV = 5376, CreateTensorViewNV = 5377,
  TensorViewSetDimensionNV = 5378, TensorViewSetStrideNV = 5379, DemoteToHelperInvocation = 5380,
  DemoteToHelperInvocationEXT = 5380, IsHelperInvocationEXT = 5381, TensorViewSetClipNV = 5382,
  TensorLayoutSetBlockSizeNV = 5384, CooperativeMatrixTransposeNV = 5390, ConvertUToImageNV = 5391,
  ConvertUToSamplerNV = 5392, ConvertImageToUNV = 5393, ConvertSamplerToUNV = 5394,
  ConvertUToSampledImageNV = 5395, ConvertSampledImageToUNV = 5396, SamplerImageAddressingModeNV = 5397,
  RawAccessChainNV = 5398, RayQueryGetIntersectionSpherePositionNV = 5427,
  RayQueryGetIntersectionSphereRadiusNV = 5428, RayQueryGetIntersectionLSSPositionsNV = 5429,
  RayQueryGetIntersectionLSSRadiiNV = 5430, RayQueryGetIntersectionLSSHitValueNV = 5431,
  HitObjectGetSpherePositionNV = 5432, HitObjectGetSphereRadiusNV = 5433, HitObjectGetLSSPositionsNV = 5434,
  HitObjectGetLSSRadiiNV = 5435, HitObjectIsSphereHitNV = 5436, HitObjectIsLSSHitNV = 5437,
  RayQueryIsSphereHitNV = 5438, RayQueryIsLSSHitNV = 5439, SubgroupShuffleINTEL = 5571,
  SubgroupShuffleDownINTEL = 5572, SubgroupShuffleUpINTEL = 5573, SubgroupShuffleXorINTEL = 5574,
  SubgroupBlockReadINTEL = 5575, SubgroupBlockWriteINTEL = 5576, SubgroupImageBlockReadINTEL = 5577,
  SubgroupImageBlockWriteINTEL = 5578, SubgroupImageMediaBlockReadINTEL = 5580,
  SubgroupImageMediaBlockWriteINTEL = 5581, UCountLeadingZerosINTEL = 5585, UCountTrailingZerosINTEL = 5586,
  AbsISubINTEL = 5587, AbsUSubINTEL = 5588, IAddSatINTEL = 5589, UAddSatINTEL = 5590, IAverageINTEL = 5591,
  UAverageINTEL = 5592, IAverageRoundedINTEL = 5593, UAverageRoundedINTEL = 5594, ISubSatINTEL = 5595,
  USubSatINTEL = 5596, IMul32x16INTEL = 5597, UMul32x16INTEL = 5598, ConstantFunctionPointerINTEL = 5600,
  FunctionPointerCallINTEL = 5601, AsmTargetINTEL = 5609, AsmINTEL = 5610, AsmCallINTEL = 5611,
  AtomicFMinEXT = 5614, AtomicFMaxEXT = 5615, AssumeTrueKHR = 5630, ExpectKHR = 5631, DecorateString = 5632,
  DecorateStringGOOGLE = 5632, MemberDecorateString = 5633, MemberDecorateStringGOOGLE = 5633,
  VmeImageINTEL = 5699, TypeVmeImageINTEL = 5700, TypeAvcImePayloadINTEL = 5701,
  TypeAvcRefPayloadINTEL = 5702, TypeAvcSicPayloadINTEL = 5703, TypeAvcMcePayloadINTEL = 5704,
  TypeAvcMceResultINTEL = 5705, TypeAvcImeResultINTEL = 5706,
  TypeAvcImeResultSingleReferenceStreamoutINTEL = 5707, TypeAvcImeResultDualReferenceStreamoutINTEL = 5708,
  TypeAvcImeSingleReferenceStreaminINTEL = 5709, TypeAvcImeDualReferenceStreaminINTEL = 5710,
  TypeAvcRefResultINTEL = 5711, TypeAvcSicResultINTEL = 5712,
  SubgroupAvcMceGetDefaultInterBaseMultiReferencePenaltyINTEL = 5713,
  SubgroupAvcMceSetInterBaseMultiReferencePenaltyINTEL = 5714,
  SubgroupAvcMceGetDefaultInterShapePenaltyINTEL = 5715, SubgroupAvcMceSetInterShapePenaltyINTEL = 5716,
  SubgroupAvcMceGetDefaultInterDirectionPenaltyINTEL = 5717,
  SubgroupAvcMceSetInterDirectionPenaltyINTEL = 5718,
  SubgroupAvcMceGetDefaultIntraLumaShapePenaltyINTEL = 5719,
  SubgroupAvcMceGetDefaultInterMotionVectorCostTableINTEL = 5720,
  SubgroupAvcMceGetDefaultHighPenaltyCostTableINTEL = 5721,
  SubgroupAvcMceGetDefaultMediumPenaltyCostTableINTEL = 5722,
  SubgroupAvcMceGetDefaultLowPenaltyCostTableINTEL = 5723,
  SubgroupAvcMceSetMotionVectorCostFunctionINTEL = 5724,
  SubgroupAvcMceGetDefaultIntraLumaModePenaltyINTEL = 5725,
  SubgroupAvcMceGetDefaultNonDcLumaIntraPenaltyINTEL = 5726,
  SubgroupAvcMceGetDefaultIntraChromaModeBasePenaltyINTEL = 5727, SubgroupAvcMceSetAcOnlyHaarINTEL = 5728,
  SubgroupAvcMceSetSourceInterlacedFieldPolarityINTEL = 5729,
  SubgroupAvcMceSetSingleReferenceInterlacedFieldPolarityINTEL = 5730,
  SubgroupAvcMceSetDualReferenceInterlacedFieldPolaritiesINTEL = 5731,
  SubgroupAvcMceConvertToImePayloadINTEL = 5732, SubgroupAvcMceConvertToImeResultINTEL = 5733,
  SubgroupAvcMceConvertToRefPayloadINTEL = 5734, SubgroupAvcMceConvertToRefResultINTEL = 5735,
  SubgroupAvcMceConvertToSicPayloadINTEL = 5736, SubgroupAvcMceConvertToSicResultINTEL = 5737,
  SubgroupAvcMceGetMotionVectorsINTEL = 5738, SubgroupAvcMceGetInterDistortionsINTEL = 5739,
  SubgroupAvcMceGetBestInterDistortionsINTEL = 5740, SubgroupAvcMceGetInterMajorShapeINTEL = 5741,
  SubgroupAvcMceGetInterMinorShapeINTEL = 5742, SubgroupAvcMceGetInterDirectionsINTEL = 5743,
  SubgroupAvcMceGetInterMotionVectorCountINTEL = 5744, SubgroupAvcMceGetInterReferenceIdsINTEL = 5745,
  SubgroupAvcMceGetInterReferenceInterlacedFieldPolaritiesINTEL = 5746, SubgroupAvcImeInitializeINTEL = 5747,
  SubgroupAvcImeSetSingleReferenceINTEL = 5748, SubgroupAvcImeSetDualReferenceINTEL = 5749,
  SubgroupAvcImeRefWindowSizeINTEL = 5750, SubgroupAvcImeAdjustRefOffsetINTEL = 5751,
  SubgroupAvcImeConvertToMcePayloadINTEL = 5752, SubgroupAvcImeSetMaxMotionVectorCountINTEL = 5753,
  SubgroupAvcImeSetUnidirectionalMixDisableINTEL = 5754,
  SubgroupAvcImeSetEarlySearchTerminationThresholdINTEL = 5755, SubgroupAvcImeSetWeightedSadINTEL = 5756,
  SubgroupAvcImeEvaluateWithSingleReferenceINTEL = 5757, SubgroupAvcImeEvaluateWithDualReferenceINTEL = 5758,
  SubgroupAvcImeEvaluateWithSingleReferenceStreaminINTEL = 5759,
  SubgroupAvcImeEvaluateWithDualReferenceStreaminINTEL = 5760,
  SubgroupAvcImeEvaluateWithSingleReferenceStreamoutINTEL = 5761,
  SubgroupAvcImeEvaluateWithDualReferenceStreamoutINTEL = 5762,
  SubgroupAvcImeEvaluateWithSingleReferenceStreaminoutINTEL = 5763,
  SubgroupAvcImeEvaluateWithDualReferenceStreaminoutINTEL = 5764,
  SubgroupAvcImeConvertToMceResultINTEL = 5765, SubgroupAvcImeGetSingleReferenceStreaminINTEL = 5766,
  SubgroupAvcImeGetDualReferenceStreaminINTEL = 5767, SubgroupAvcImeStripSingleReferenceStreamoutINTEL = 5768,
  SubgroupAvcImeStripDualReferenceStreamoutINTEL = 5769,
  SubgroupAvcImeGetStreamoutSingleReferenceMajorShapeMotionVectorsINTEL = 5770,
  SubgroupAvcImeGetStreamoutSingleReferenceMajorShapeDistortionsINTEL = 5771,
  SubgroupAvcImeGetStreamoutSingleReferenceMajorShapeReferenceIdsINTEL = 5772,
  SubgroupAvcImeGetStreamoutDualReferenceMajorShapeMotionVectorsINTEL = 5773,
  SubgroupAvcImeGetStreamoutDualReferenceMajorShapeDistortionsINTEL = 5774,
  SubgroupAvcImeGetStreamoutDualReferenceMajorShapeReferenceIdsINTEL = 5775,
  SubgroupAvcImeGetBorderReachedINTEL = 5776, SubgroupAvcImeGetTruncatedSearchIndicationINTEL = 5777,
  SubgroupAvcImeGetUnidirectionalEarlySearchTerminationINTEL = 5778,
  SubgroupAvcImeGetWeightingPatternMinimumMotionVectorINTEL = 5779,
  SubgroupAvcImeGetWeightingPatternMinimumDistortionINTEL = 5780, SubgroupAvcFmeInitializeINTEL = 5781,
  SubgroupAvcBmeInitializeINTEL = 5782, SubgroupAvcRefConvertToMcePayloadINTEL = 5783,
  SubgroupAvcRefSetBidirectionalMixDisableINTEL = 5784, SubgroupAvcRefSetBilinearFilterEnableINTEL = 5785,
  SubgroupAvcRefEvaluateWithSingleReferenceINTEL = 5786, SubgroupAvcRefEvaluateWithDualReferenceINTEL = 5787,
  SubgroupAvcRefEvaluateWithMultiReferenceINTEL = 5788,
  SubgroupAvcRefEvaluateWithMultiReferenceInterlacedINTEL = 5789,
  SubgroupAvcRefConvertToMceResultINTEL = 5790, SubgroupAvcSicInitializeINTEL = 5791,
  SubgroupAvcSicConfigureSkcINTEL = 5792, SubgroupAvcSicConfigureIpeLumaINTEL = 5793,
  SubgroupAvcSicConfigureIpeLumaChromaINTEL = 5794, SubgroupAvcSicGetMotionVectorMaskINTEL = 5795,
  SubgroupAvcSicConvertToMcePayloadINTEL = 5796, SubgroupAvcSicSetIntraLumaShapePenaltyINTEL = 5797,
  SubgroupAvcSicSetIntraLumaModeCostFunctionINTEL = 5798,
  SubgroupAvcSicSetIntraChromaModeCostFunctionINTEL = 5799, SubgroupAvcSicSetBilinearFilterEnableINTEL = 5800,
  SubgroupAvcSicSetSkcForwardTransformEnableINTEL = 5801, SubgroupAvcSicSetBlockBasedRawSkipSadINTEL = 5802,
  SubgroupAvcSicEvaluateIpeINTEL = 5803, SubgroupAvcSicEvaluateWithSingleReferenceINTEL = 5804,
  SubgroupAvcSicEvaluateWithDualReferenceINTEL = 5805, SubgroupAvcSicEvaluateWithMultiReferenceINTEL = 5806,
  SubgroupAvcSicEvaluateWithMultiReferenceInterlacedINTEL = 5807,
  SubgroupAvcSicConvertToMceResultINTEL = 5808, SubgroupAvcSicGetIpeLumaShapeINTEL = 5809,
  SubgroupAvcSicGetBestIpeLumaDistortionINTEL = 5810, SubgroupAvcSicGetBestIpeChromaDistortionINTEL = 5811,
  SubgroupAvcSicGetPackedIpeLumaModesINTEL = 5812, SubgroupAvcSicGetIpeChromaModeINTEL = 5813,
  SubgroupAvcSicGetPackedSkcLumaCountThresholdINTEL = 5814,
  SubgroupAvcSicGetPackedSkcLumaSumThresholdINTEL = 5815, SubgroupAvcSicGetInterRawSadsINTEL = 5816,
  VariableLengthArrayINTEL = 5818, SaveMemoryINTEL = 5819, RestoreMemoryINTEL = 5820,
  ArbitraryFloatSinCosPiALTERA = 5840, ArbitraryFloatSinCosPiINTEL = 5840, ArbitraryFloatCastALTERA = 5841,
  ArbitraryFloatCastINTEL = 5841, ArbitraryFloatCastFromIntALTERA = 5842,
  ArbitraryFloatCastFromIntINTEL = 5842, ArbitraryFloatCastToIntALTERA = 5843,
  ArbitraryFloatCastToIntINTEL = 5843, ArbitraryFloatAddALTERA = 5846, ArbitraryFloatAddINTEL = 5846,
  ArbitraryFloatSubALTERA = 5847, ArbitraryFloatSubINTEL = 5847, ArbitraryFloatMulALTERA = 5848,
  ArbitraryFloatMulINTEL = 5848, ArbitraryFloatDivALTERA = 5849, ArbitraryFloatDivINTEL = 5849,
  ArbitraryFloatGTALTERA = 5850, ArbitraryFloatGTINTEL = 5850, ArbitraryFloatGEALTERA = 5851,
  ArbitraryFloatGEINTEL = 5851, ArbitraryFloatLTALTERA = 5852, ArbitraryFloatLTINTEL = 5852,
  ArbitraryFloatLEALTERA = 5853, ArbitraryFloatLEINTEL = 5853, ArbitraryFloatEQALTERA = 5854,
  ArbitraryFloatEQINTEL = 5854, ArbitraryFloatRecipALTERA = 5855, ArbitraryFloatRecipINTEL = 5855,
  ArbitraryFloatRSqrtALTERA = 5856, ArbitraryFloatRSqrtINTEL = 5856, ArbitraryFloatCbrtALTERA = 5857,
  ArbitraryFloatCbrtINTEL = 5857, ArbitraryFloatHypotALTERA = 5858, ArbitraryFloatHypotINTEL = 5858,
  ArbitraryFloatSqrtALTERA = 5859, ArbitraryFloatSqrtINTEL = 5859, ArbitraryFloatLogINTEL = 5860,
  ArbitraryFloatLog2INTEL = 5861, ArbitraryFloatLog10INTEL = 5862, ArbitraryFloatLog1pINTEL = 5863,
  ArbitraryFloatExpINTEL = 5864, ArbitraryFloatExp2INTEL = 5865, ArbitraryFloatExp10INTEL = 5866,
  ArbitraryFloatExpm1INTEL = 5867, ArbitraryFloatSinINTEL = 5868, ArbitraryFloatCosINTEL = 5869,
  ArbitraryFloatSinCosINTEL = 5870, ArbitraryFloatSinPiINTEL = 5871, ArbitraryFloatCosPiINTEL = 5872,
  ArbitraryFloatASinINTEL = 5873, ArbitraryFloatASinPiINTEL = 5874, ArbitraryFloatACosINTEL = 5875,
  ArbitraryFloatACosPiINTEL = 5876, ArbitraryFloatATanINTEL = 5877, ArbitraryFloatATanPiINTEL = 5878,
  ArbitraryFloatATan2INTEL = 5879, ArbitraryFloatPowINTEL = 5880, ArbitraryFloatPowRINTEL = 5881,
  ArbitraryFloatPowNINTEL = 5882, LoopControlINTEL = 5887, AliasDomainDeclINTEL = 5911,
  AliasScopeDeclINTEL = 5912, AliasScopeListDeclINTEL = 5913, FixedSqrtALTERA = 5923, FixedSqrtINTEL = 5923,
  FixedRecipALTERA = 5924, FixedRecipINTEL = 5924, FixedRsqrtALTERA = 5925, FixedRsqrtINTEL = 5925,
  FixedSinALTERA = 5926, FixedSinINTEL = 5926, FixedCosALTERA = 5927, FixedCosINTEL = 5927,
  FixedSinCosALTERA = 5928, FixedSinCosINTEL = 5928, FixedSinPiALTERA = 5929, FixedSinPiINTEL = 5929,
  FixedCosPiALTERA = 5930, FixedCosPiINTEL = 5930, FixedSinCosPiALTERA = 5931, FixedSinCosPiINTEL = 5931,
  FixedLogALTERA = 5932, FixedLogINTEL = 5932, FixedExpALTERA = 5933, FixedExpINTEL = 5933,
  PtrCastToCrossWorkgroupALTERA = 5934, PtrCastToCrossWorkgroupINTEL = 5934,
  CrossWorkgroupCastToPtrALTERA = 5938, CrossWorkgroupCastToPtrINTEL = 5938, ReadPipeBlockingALTERA = 5946,
  ReadPipeBlockingINTEL = 5946, WritePipeBlockingALTERA = 5947, WritePipeBlockingINTEL = 5947,
  FPGARegALTERA = 5949, FPGARegINTEL = 5949, RayQueryGetRayTMinKHR = 6016, RayQueryGetRayFlagsKHR = 6017,
  RayQueryGetIntersectionTKHR = 6018, RayQueryGetIntersectionInstanceCustomIndexKHR = 6019,
  RayQueryGetIntersectionInstanceIdKHR = 6020,
  RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR = 6021,
  RayQueryGetIntersectionGeometryIndexKHR = 6022, RayQueryGetIntersectionPrimitiveIndexKHR = 6023,
  RayQueryGetIntersectionBarycentricsKHR = 6024, RayQueryGetIntersectionFrontFaceKHR = 6025,
  RayQueryGetIntersectionCandidateAABBOpaqueKHR = 6026, RayQueryGetIntersectionObjectRayDirectionKHR = 6027,
  RayQueryGetIntersectionObjectRayOriginKHR = 6028, RayQueryGetWorldRayDirectionKHR = 6029,
  RayQueryGetWorldRayOriginKHR = 6030, RayQueryGetIntersectionObjectToWorldKHR = 6031,
  RayQueryGetIntersectionWorldToObjectKHR = 6032, AtomicFAddEXT = 6035, TypeBufferSurfaceINTEL = 6086,
  TypeStructContinuedINTEL = 6090, ConstantCompositeContinuedINTEL = 6091,
  SpecConstantCompositeContinuedINTEL = 6092, CompositeConstructContinuedINTEL = 6096,
  ConvertFToBF16INTEL = 6116, ConvertBF16ToFINTEL = 6117, ControlBarrierArriveINTEL = 6142,
  ControlBarrierWaitINTEL = 6143, ArithmeticFenceEXT = 6145, TaskSequenceCreateALTERA = 6163,
  TaskSequenceCreateINTEL = 6163, TaskSequenceAsyncALTERA = 6164, TaskSequenceAsyncINTEL = 6164,
  TaskSequenceGetALTERA = 6165, TaskSequenceGetINTEL = 6165, TaskSequenceReleaseALTERA = 6166,
  TaskSequenceReleaseINTEL = 6166, TypeTaskSequenceALTERA = 6199, TypeTaskSequenceINTEL = 6199,
  SubgroupBlockPrefetchINTEL = 6221, Subgroup2DBlockLoadINTEL = 6231,
  Subgroup2DBlockLoadTransformINTEL = 6232, Subgroup2DBlockLoadTransposeINTEL = 6233,
  Subgroup2DBlockPrefetchINTEL = 6234, Subgroup2DBlockStoreINTEL = 6235,
  SubgroupMatrixMultiplyAccumulateINTEL = 6237, BitwiseFunctionINTEL = 6242,
  UntypedVariableLengthArrayINTEL = 6244, ConditionalExtensionINTEL = 6248, ConditionalEntryPointINTEL = 6249,
  ConditionalCapabilityINTEL = 6250, SpecConstantTargetINTEL = 6251, SpecConstantArchitectureINTEL = 6252,
  SpecConstantCapabilitiesINTEL = 6253, ConditionalCopyObjectINTEL = 6254, GroupIMulKHR = 6401,
  GroupFMulKHR = 6402, GroupBitwiseAndKHR = 6403, GroupBitwiseOrKHR = 6404, GroupBitwiseXorKHR = 6405,
  GroupLogicalAndKHR = 6406, GroupLogicalOrKHR = 6407, GroupLogicalXorKHR = 6408, RoundFToTF32INTEL = 6426,
  MaskedGatherINTEL = 6428, MaskedScatterINTEL = 6429, ConvertHandleToImageINTEL = 6529,
  ConvertHandleToSamplerINTEL = 6530, ConvertHandleToSampledImageINTEL = 6531, FDot2MixAcc32VALVE = 6916,
  FDot2MixAcc16VALVE = 6917, FDot4MixAcc32VALVE = 6918,
};

enum class OpClass : std::uint8_t {
  Annotation, Arithmetic, Atomic, Barrier, Bit, Composite, ConstantCreation, ControlFlow, Conversion, Debug,
  Derivative, DeviceSideEnqueue, Exclude, Extension, Function, Graph, Group, Image, Memory, Miscellaneous,
  ModeSetting, NonUniform, Pipe, Primitive, RelationalAndLogical, Reserved, Tensor, TypeDeclaration,
};

enum class OperandKind : std::uint8_t {
  ImageOperands, FPFastMathMode, SelectionControl, LoopControl, FunctionControl, MemorySemantics,
  MemoryAccess, KernelProfilingInfo, RayFlags, FragmentShadingRate, RawAccessChainOperands, SourceLanguage,
  ExecutionModel, AddressingModel, MemoryModel, ExecutionMode, StorageClass, Dim, SamplerAddressingMode,
  SamplerFilterMode, ImageFormat, ImageChannelOrder, ImageChannelDataType, FPRoundingMode, FPDenormMode,
  QuantizationModes, FPOperationMode, OverflowModes, LinkageType, AccessQualifier, HostAccessQualifier,
  FunctionParameterAttribute, Decoration, BuiltIn, Scope, GroupOperation, KernelEnqueueFlags, Capability,
  RayQueryIntersection, RayQueryCommittedIntersectionType, RayQueryCandidateIntersectionType,
  PackedVectorFormat, CooperativeMatrixOperands, CooperativeMatrixLayout, CooperativeMatrixUse,
  CooperativeMatrixReduce, TensorClampMode, TensorAddressingOperands, InitializationModeQualifier,
  LoadCacheControl, StoreCacheControl, NamedMaximumNumberOfRegisters, MatrixMultiplyAccumulateOperands,
  FPEncoding, CooperativeVectorMatrixLayout, ComponentType, IdResultType, IdResult, IdMemorySemantics,
  IdScope, IdRef, LiteralInteger, LiteralString, LiteralFloat, LiteralContextDependentNumber,
  LiteralExtInstInteger, LiteralSpecConstantOpInteger, PairLiteralIntegerIdRef, PairIdRefLiteralInteger,
  PairIdRefIdRef, TensorOperands, Opaque,
};

enum class Extension : std::uint16_t {
  ALTERA_arbitrary_precision_fixed_point, ALTERA_arbitrary_precision_floating_point,
  ALTERA_arbitrary_precision_integers, ALTERA_blocking_pipes, ALTERA_fpga_argument_interfaces,
  ALTERA_fpga_buffer_location, ALTERA_fpga_cluster_attributes, ALTERA_fpga_dsp_control,
  ALTERA_fpga_invocation_pipelining_attributes, ALTERA_fpga_latency_control, ALTERA_fpga_loop_controls,
  ALTERA_fpga_memory_accesses, ALTERA_fpga_memory_attributes, ALTERA_fpga_reg,
  ALTERA_global_variable_fpga_decorations, ALTERA_io_pipes, ALTERA_loop_fuse, ALTERA_runtime_aligned,
  ALTERA_task_sequence, ALTERA_usm_storage_classes, AMDX_shader_enqueue, AMD_gcn_shader,
  AMD_gpu_shader_half_float, AMD_gpu_shader_half_float_fetch, AMD_gpu_shader_int16, AMD_shader_ballot,
  AMD_shader_early_and_late_fragment_tests, AMD_shader_explicit_vertex_parameter, AMD_shader_fragment_mask,
  AMD_shader_image_load_store_lod, AMD_shader_trinary_minmax, AMD_texture_gather_bias_lod,
  ARM_cooperative_matrix_layouts, ARM_core_builtins, ARM_graph, ARM_tensors, EXT_arithmetic_fence,
  EXT_demote_to_helper_invocation, EXT_descriptor_heap, EXT_descriptor_indexing, EXT_float8,
  EXT_fragment_fully_covered, EXT_fragment_invocation_density, EXT_fragment_shader_interlock, EXT_long_vector,
  EXT_mesh_shader, EXT_opacity_micromap, EXT_optnone, EXT_physical_storage_buffer, EXT_replicated_composites,
  EXT_shader_64bit_indexing, EXT_shader_atomic_float16_add, EXT_shader_atomic_float_add,
  EXT_shader_atomic_float_min_max, EXT_shader_image_int64, EXT_shader_invocation_reorder,
  EXT_shader_stencil_export, EXT_shader_subgroup_partitioned, EXT_shader_tile_image,
  EXT_shader_viewport_index_layer, GOOGLE_decorate_string, GOOGLE_hlsl_functionality1, GOOGLE_user_type,
  HUAWEI_cluster_culling_shader, HUAWEI_subpass_shading, INTEL_2d_block_io,
  INTEL_arbitrary_precision_fixed_point, INTEL_arbitrary_precision_floating_point,
  INTEL_arbitrary_precision_integers, INTEL_bfloat16_conversion, INTEL_bindless_images, INTEL_blocking_pipes,
  INTEL_cache_controls, INTEL_debug_module, INTEL_device_side_avc_motion_estimation, INTEL_float_controls2,
  INTEL_fp_fast_math_mode, INTEL_fp_max_error, INTEL_fpga_argument_interfaces, INTEL_fpga_buffer_location,
  INTEL_fpga_cluster_attributes, INTEL_fpga_dsp_control, INTEL_fpga_invocation_pipelining_attributes,
  INTEL_fpga_latency_control, INTEL_fpga_loop_controls, INTEL_fpga_memory_accesses,
  INTEL_fpga_memory_attributes, INTEL_fpga_reg, INTEL_function_pointers, INTEL_function_variants,
  INTEL_global_variable_fpga_decorations, INTEL_global_variable_host_access, INTEL_inline_assembly,
  INTEL_int4, INTEL_io_pipes, INTEL_kernel_attributes, INTEL_long_composites, INTEL_loop_fuse,
  INTEL_masked_gather_scatter, INTEL_maximum_registers, INTEL_media_block_io, INTEL_memory_access_aliasing,
  INTEL_optnone, INTEL_runtime_aligned, INTEL_shader_integer_functions2, INTEL_split_barrier,
  INTEL_subgroup_buffer_prefetch, INTEL_subgroup_matrix_multiply_accumulate, INTEL_subgroups,
  INTEL_task_sequence, INTEL_tensor_float32_conversion, INTEL_ternary_bitwise_function,
  INTEL_unstructured_loop_controls, INTEL_usm_storage_classes, INTEL_variable_length_array,
  INTEL_vector_compute, KHR_16bit_storage, KHR_8bit_storage, KHR_abort, KHR_bfloat16, KHR_bit_instructions,
  KHR_compute_shader_derivatives, KHR_constant_data, KHR_cooperative_matrix, KHR_device_group,
  KHR_expect_assume, KHR_float_controls, KHR_float_controls2, KHR_fma, KHR_fragment_shader_barycentric,
  KHR_fragment_shading_rate, KHR_integer_dot_product, KHR_linkonce_odr, KHR_maximal_reconvergence,
  KHR_multiview, KHR_no_integer_wrap_decoration, KHR_non_semantic_info, KHR_physical_storage_buffer,
  KHR_poison_freeze, KHR_post_depth_coverage, KHR_quad_control, KHR_ray_cull_mask, KHR_ray_query,
  KHR_ray_tracing, KHR_ray_tracing_position_fetch, KHR_relaxed_extended_instruction,
  KHR_shader_atomic_counter_ops, KHR_shader_ballot, KHR_shader_clock, KHR_shader_draw_parameters,
  KHR_storage_buffer_storage_class, KHR_subgroup_rotate, KHR_subgroup_uniform_control_flow, KHR_subgroup_vote,
  KHR_terminate_invocation, KHR_uniform_group_instructions, KHR_untyped_pointers, KHR_variable_pointers,
  KHR_vulkan_memory_model, KHR_workgroup_memory_explicit_layout, NVX_multiview_per_view_attributes,
  NV_bindless_texture, NV_cluster_acceleration_structure, NV_compute_shader_derivatives,
  NV_cooperative_matrix, NV_cooperative_matrix2, NV_cooperative_vector, NV_displacement_micromap,
  NV_fragment_shader_barycentric, NV_geometry_shader_passthrough, NV_linear_swept_spheres, NV_mesh_shader,
  NV_push_constant_bank, NV_raw_access_chains, NV_ray_tracing, NV_ray_tracing_motion_blur,
  NV_sample_mask_override_coverage, NV_shader_atomic_fp16_vector, NV_shader_image_footprint,
  NV_shader_invocation_reorder, NV_shader_sm_builtins, NV_shader_subgroup_partitioned, NV_shading_rate,
  NV_stereo_view_rendering, NV_tensor_addressing, NV_viewport_array2, QCOM_cooperative_matrix_conversion,
  QCOM_image_processing, QCOM_image_processing2, QCOM_tile_shading, VALVE_mixed_float_dot_product,
};

enum class GlslStd450 : std::uint32_t {
  Round = 1, RoundEven = 2, Trunc = 3, FAbs = 4, SAbs = 5, FSign = 6, SSign = 7, Floor = 8, Ceil = 9,
  Fract = 10, Radians = 11, Degrees = 12, Sin = 13, Cos = 14, Tan = 15, Asin = 16, Acos = 17, Atan = 18,
  Sinh = 19, Cosh = 20, Tanh = 21, Asinh = 22, Acosh = 23, Atanh = 24, Atan2 = 25, Pow = 26, Exp = 27,
  Log = 28, Exp2 = 29, Log2 = 30, Sqrt = 31, InverseSqrt = 32, Determinant = 33, MatrixInverse = 34,
  Modf = 35, ModfStruct = 36, FMin = 37, UMin = 38, SMin = 39, FMax = 40, UMax = 41, SMax = 42, FClamp = 43,
  UClamp = 44, SClamp = 45, FMix = 46, IMix = 47, Step = 48, SmoothStep = 49, Fma = 50, Frexp = 51,
  FrexpStruct = 52, Ldexp = 53, PackSnorm4x8 = 54, PackUnorm4x8 = 55, PackSnorm2x16 = 56, PackUnorm2x16 = 57,
  PackHalf2x16 = 58, PackDouble2x32 = 59, UnpackSnorm2x16 = 60, UnpackUnorm2x16 = 61, UnpackHalf2x16 = 62,
  UnpackSnorm4x8 = 63, UnpackUnorm4x8 = 64, UnpackDouble2x32 = 65, Length = 66, Distance = 67, Cross = 68,
  Normalize = 69, FaceForward = 70, Reflect = 71, Refract = 72, FindILsb = 73, FindSMsb = 74, FindUMsb = 75,
  InterpolateAtCentroid = 76, InterpolateAtSample = 77, InterpolateAtOffset = 78, NMin = 79, NMax = 80,
  NClamp = 81,
};

enum class ImageOperands : std::uint32_t {
  None = 0x0000, Bias = 0x0001, Lod = 0x0002, Grad = 0x0004, ConstOffset = 0x0008, Offset = 0x0010,
  ConstOffsets = 0x0020, Sample = 0x0040, MinLod = 0x0080, MakeTexelAvailable = 0x0100,
  MakeTexelAvailableKHR = 0x0100, MakeTexelVisible = 0x0200, MakeTexelVisibleKHR = 0x0200,
  NonPrivateTexel = 0x0400, NonPrivateTexelKHR = 0x0400, VolatileTexel = 0x0800, VolatileTexelKHR = 0x0800,
  SignExtend = 0x1000, ZeroExtend = 0x2000, Nontemporal = 0x4000, Offsets = 0x10000,
};

enum class FPFastMathMode : std::uint32_t {
  None = 0x0000, NotNaN = 0x0001, NotInf = 0x0002, NSZ = 0x0004, AllowRecip = 0x0008, Fast = 0x0010,
  AllowContract = 0x10000, AllowContractFastINTEL = 0x10000, AllowReassoc = 0x20000,
  AllowReassocINTEL = 0x20000, AllowTransform = 0x40000,
};

enum class SelectionControl : std::uint32_t {
  None = 0x0000, Flatten = 0x0001, DontFlatten = 0x0002,
};

enum class LoopControl : std::uint32_t {
  None = 0x0000, Unroll = 0x0001, DontUnroll = 0x0002, DependencyInfinite = 0x0004, DependencyLength = 0x0008,
  MinIterations = 0x0010, MaxIterations = 0x0020, IterationMultiple = 0x0040, PeelCount = 0x0080,
  PartialCount = 0x0100, InitiationIntervalALTERA = 0x10000, InitiationIntervalINTEL = 0x10000,
  MaxConcurrencyALTERA = 0x20000, MaxConcurrencyINTEL = 0x20000, DependencyArrayALTERA = 0x40000,
  DependencyArrayINTEL = 0x40000, PipelineEnableALTERA = 0x80000, PipelineEnableINTEL = 0x80000,
  LoopCoalesceALTERA = 0x100000, LoopCoalesceINTEL = 0x100000, MaxInterleavingALTERA = 0x200000,
  MaxInterleavingINTEL = 0x200000, SpeculatedIterationsALTERA = 0x400000,
  SpeculatedIterationsINTEL = 0x400000, NoFusionALTERA = 0x800000, NoFusionINTEL = 0x800000,
  LoopCountALTERA = 0x1000000, LoopCountINTEL = 0x1000000, MaxReinvocationDelayALTERA = 0x2000000,
  MaxReinvocationDelayINTEL = 0x2000000,
};

enum class FunctionControl : std::uint32_t {
  None = 0x0000, Inline = 0x0001, DontInline = 0x0002, Pure = 0x0004, Const = 0x0008, OptNoneEXT = 0x10000,
  OptNoneINTEL = 0x10000,
};

enum class MemorySemantics : std::uint32_t {
  Relaxed = 0x0000, None = 0x0000, Acquire = 0x0002, Release = 0x0004, AcquireRelease = 0x0008,
  SequentiallyConsistent = 0x0010, UniformMemory = 0x0040, SubgroupMemory = 0x0080, WorkgroupMemory = 0x0100,
  CrossWorkgroupMemory = 0x0200, AtomicCounterMemory = 0x0400, ImageMemory = 0x0800, OutputMemory = 0x1000,
  OutputMemoryKHR = 0x1000, MakeAvailable = 0x2000, MakeAvailableKHR = 0x2000, MakeVisible = 0x4000,
  MakeVisibleKHR = 0x4000, Volatile = 0x8000,
};

enum class MemoryAccess : std::uint32_t {
  None = 0x0000, Volatile = 0x0001, Aligned = 0x0002, Nontemporal = 0x0004, MakePointerAvailable = 0x0008,
  MakePointerAvailableKHR = 0x0008, MakePointerVisible = 0x0010, MakePointerVisibleKHR = 0x0010,
  NonPrivatePointer = 0x0020, NonPrivatePointerKHR = 0x0020, AliasScopeINTELMask = 0x10000,
  NoAliasINTELMask = 0x20000,
};

enum class KernelProfilingInfo : std::uint32_t {
  None = 0x0000, CmdExecTime = 0x0001,
};

enum class RayFlags : std::uint32_t {
  NoneKHR = 0x0000, OpaqueKHR = 0x0001, NoOpaqueKHR = 0x0002, TerminateOnFirstHitKHR = 0x0004,
  SkipClosestHitShaderKHR = 0x0008, CullBackFacingTrianglesKHR = 0x0010, CullFrontFacingTrianglesKHR = 0x0020,
  CullOpaqueKHR = 0x0040, CullNoOpaqueKHR = 0x0080, SkipTrianglesKHR = 0x0100,
  SkipBuiltinPrimitivesNV = 0x0100, SkipAABBsKHR = 0x0200, ForceOpacityMicromap2StateEXT = 0x0400,
};

enum class FragmentShadingRate : std::uint32_t {
  Vertical2Pixels = 0x0001, Vertical4Pixels = 0x0002, Horizontal2Pixels = 0x0004, Horizontal4Pixels = 0x0008,
};

enum class RawAccessChainOperands : std::uint32_t {
  None = 0x0000, RobustnessPerComponentNV = 0x0001, RobustnessPerElementNV = 0x0002,
};

enum class SourceLanguage : std::uint32_t {
  Unknown = 0, ESSL = 1, GLSL = 2, OpenCL_C = 3, OpenCL_CPP = 4, HLSL = 5, CPP_for_OpenCL = 6, SYCL = 7,
  HERO_C = 8, NZSL = 9, WGSL = 10, Slang = 11, Zig = 12, Rust = 13,
};

enum class ExecutionModel : std::uint32_t {
  Vertex = 0, TessellationControl = 1, TessellationEvaluation = 2, Geometry = 3, Fragment = 4, GLCompute = 5,
  Kernel = 6, TaskNV = 5267, MeshNV = 5268, RayGenerationKHR = 5313, RayGenerationNV = 5313,
  IntersectionKHR = 5314, IntersectionNV = 5314, AnyHitKHR = 5315, AnyHitNV = 5315, ClosestHitKHR = 5316,
  ClosestHitNV = 5316, MissKHR = 5317, MissNV = 5317, CallableKHR = 5318, CallableNV = 5318, TaskEXT = 5364,
  MeshEXT = 5365,
};

enum class AddressingModel : std::uint32_t {
  Logical = 0, Physical32 = 1, Physical64 = 2, PhysicalStorageBuffer64 = 5348,
  PhysicalStorageBuffer64EXT = 5348,
};

enum class MemoryModel : std::uint32_t {
  Simple = 0, GLSL450 = 1, OpenCL = 2, Vulkan = 3, VulkanKHR = 3,
};

enum class ExecutionMode : std::uint32_t {
  Invocations = 0, SpacingEqual = 1, SpacingFractionalEven = 2, SpacingFractionalOdd = 3, VertexOrderCw = 4,
  VertexOrderCcw = 5, PixelCenterInteger = 6, OriginUpperLeft = 7, OriginLowerLeft = 8,
  EarlyFragmentTests = 9, PointMode = 10, Xfb = 11, DepthReplacing = 12, DepthGreater = 14, DepthLess = 15,
  DepthUnchanged = 16, LocalSize = 17, LocalSizeHint = 18, InputPoints = 19, InputLines = 20,
  InputLinesAdjacency = 21, Triangles = 22, InputTrianglesAdjacency = 23, Quads = 24, Isolines = 25,
  OutputVertices = 26, OutputPoints = 27, OutputLineStrip = 28, OutputTriangleStrip = 29, VecTypeHint = 30,
  ContractionOff = 31, Initializer = 33, Finalizer = 34, SubgroupSize = 35, SubgroupsPerWorkgroup = 36,
  SubgroupsPerWorkgroupId = 37, LocalSizeId = 38, LocalSizeHintId = 39,
  NonCoherentColorAttachmentReadEXT = 4169, NonCoherentDepthAttachmentReadEXT = 4170,
  NonCoherentStencilAttachmentReadEXT = 4171, SubgroupUniformControlFlowKHR = 4421, PostDepthCoverage = 4446,
  DenormPreserve = 4459, DenormFlushToZero = 4460, SignedZeroInfNanPreserve = 4461, RoundingModeRTE = 4462,
  RoundingModeRTZ = 4463, NonCoherentTileAttachmentReadQCOM = 4489, TileShadingRateQCOM = 4490,
  EarlyAndLateFragmentTestsAMD = 5017, StencilRefReplacingEXT = 5027, CoalescingAMDX = 5069,
  IsApiEntryAMDX = 5070, MaxNodeRecursionAMDX = 5071, StaticNumWorkgroupsAMDX = 5072, ShaderIndexAMDX = 5073,
  MaxNumWorkgroupsAMDX = 5077, StencilRefUnchangedFrontAMD = 5079, StencilRefGreaterFrontAMD = 5080,
  StencilRefLessFrontAMD = 5081, StencilRefUnchangedBackAMD = 5082, StencilRefGreaterBackAMD = 5083,
  StencilRefLessBackAMD = 5084, QuadDerivativesKHR = 5088, RequireFullQuadsKHR = 5089,
  SharesInputWithAMDX = 5102, ArithmeticPoisonKHR = 5157, OutputLinesEXT = 5269, OutputLinesNV = 5269,
  OutputPrimitivesEXT = 5270, OutputPrimitivesNV = 5270, DerivativeGroupQuadsKHR = 5289,
  DerivativeGroupQuadsNV = 5289, DerivativeGroupLinearKHR = 5290, DerivativeGroupLinearNV = 5290,
  OutputTrianglesEXT = 5298, OutputTrianglesNV = 5298, PixelInterlockOrderedEXT = 5366,
  PixelInterlockUnorderedEXT = 5367, SampleInterlockOrderedEXT = 5368, SampleInterlockUnorderedEXT = 5369,
  ShadingRateInterlockOrderedEXT = 5370, ShadingRateInterlockUnorderedEXT = 5371,
  Shader64BitIndexingEXT = 5427, SharedLocalMemorySizeINTEL = 5618, RoundingModeRTPINTEL = 5620,
  RoundingModeRTNINTEL = 5621, FloatingPointModeALTINTEL = 5622, FloatingPointModeIEEEINTEL = 5623,
  MaxWorkgroupSizeINTEL = 5893, MaxWorkDimINTEL = 5894, NoGlobalOffsetINTEL = 5895,
  NumSIMDWorkitemsINTEL = 5896, SchedulerTargetFmaxMhzINTEL = 5903, MaximallyReconvergesKHR = 6023,
  FPFastMathDefault = 6028, StreamingInterfaceINTEL = 6154, RegisterMapInterfaceINTEL = 6160,
  NamedBarrierCountINTEL = 6417, MaximumRegistersINTEL = 6461, MaximumRegistersIdINTEL = 6462,
  NamedMaximumRegistersINTEL = 6463,
};

enum class StorageClass : std::uint32_t {
  UniformConstant = 0, Input = 1, Uniform = 2, Output = 3, Workgroup = 4, CrossWorkgroup = 5, Private = 6,
  Function = 7, Generic = 8, PushConstant = 9, AtomicCounter = 10, Image = 11, StorageBuffer = 12,
  TileImageEXT = 4172, TileAttachmentQCOM = 4491, NodePayloadAMDX = 5068, CallableDataKHR = 5328,
  CallableDataNV = 5328, IncomingCallableDataKHR = 5329, IncomingCallableDataNV = 5329, RayPayloadKHR = 5338,
  RayPayloadNV = 5338, HitAttributeKHR = 5339, HitAttributeNV = 5339, IncomingRayPayloadKHR = 5342,
  IncomingRayPayloadNV = 5342, ShaderRecordBufferKHR = 5343, ShaderRecordBufferNV = 5343,
  PhysicalStorageBuffer = 5349, PhysicalStorageBufferEXT = 5349, HitObjectAttributeNV = 5385,
  TaskPayloadWorkgroupEXT = 5402, HitObjectAttributeEXT = 5411, CodeSectionINTEL = 5605,
  DeviceOnlyALTERA = 5936, DeviceOnlyINTEL = 5936, HostOnlyALTERA = 5937, HostOnlyINTEL = 5937,
};

enum class Dim : std::uint32_t {
  Dim1D = 0, Dim2D = 1, Dim3D = 2, Cube = 3, Rect = 4, Buffer = 5, SubpassData = 6, TileImageDataEXT = 4173,
};

enum class SamplerAddressingMode : std::uint32_t {
  None = 0, ClampToEdge = 1, Clamp = 2, Repeat = 3, RepeatMirrored = 4,
};

enum class SamplerFilterMode : std::uint32_t {
  Nearest = 0, Linear = 1,
};

enum class ImageFormat : std::uint32_t {
  Unknown = 0, Rgba32f = 1, Rgba16f = 2, R32f = 3, Rgba8 = 4, Rgba8Snorm = 5, Rg32f = 6, Rg16f = 7,
  R11fG11fB10f = 8, R16f = 9, Rgba16 = 10, Rgb10A2 = 11, Rg16 = 12, Rg8 = 13, R16 = 14, R8 = 15,
  Rgba16Snorm = 16, Rg16Snorm = 17, Rg8Snorm = 18, R16Snorm = 19, R8Snorm = 20, Rgba32i = 21, Rgba16i = 22,
  Rgba8i = 23, R32i = 24, Rg32i = 25, Rg16i = 26, Rg8i = 27, R16i = 28, R8i = 29, Rgba32ui = 30,
  Rgba16ui = 31, Rgba8ui = 32, R32ui = 33, Rgb10a2ui = 34, Rg32ui = 35, Rg16ui = 36, Rg8ui = 37, R16ui = 38,
  R8ui = 39, R64ui = 40, R64i = 41,
};

enum class ImageChannelOrder : std::uint32_t {
  R = 0, A = 1, RG = 2, RA = 3, RGB = 4, RGBA = 5, BGRA = 6, ARGB = 7, Intensity = 8, Luminance = 9, Rx = 10,
  RGx = 11, RGBx = 12, Depth = 13, DepthStencil = 14, sRGB = 15, sRGBx = 16, sRGBA = 17, sBGRA = 18,
  ABGR = 19,
};

enum class ImageChannelDataType : std::uint32_t {
  SnormInt8 = 0, SnormInt16 = 1, UnormInt8 = 2, UnormInt16 = 3, UnormShort565 = 4, UnormShort555 = 5,
  UnormInt101010 = 6, SignedInt8 = 7, SignedInt16 = 8, SignedInt32 = 9, UnsignedInt8 = 10, UnsignedInt16 = 11,
  UnsignedInt32 = 12, HalfFloat = 13, Float = 14, UnormInt24 = 15, UnormInt101010_2 = 16,
  UnormInt10X6EXT = 17, UnsignedIntRaw10EXT = 19, UnsignedIntRaw12EXT = 20, UnormInt2_101010EXT = 21,
  UnsignedInt10X6EXT = 22, UnsignedInt12X4EXT = 23, UnsignedInt14X2EXT = 24, UnormInt12X4EXT = 25,
  UnormInt14X2EXT = 26,
};

enum class FPRoundingMode : std::uint32_t {
  RTE = 0, RTZ = 1, RTP = 2, RTN = 3,
};

enum class FPDenormMode : std::uint32_t {
  Preserve = 0, FlushToZero = 1,
};

enum class QuantizationModes : std::uint32_t {
  TRN = 0, TRN_ZERO = 1, RND = 2, RND_ZERO = 3, RND_INF = 4, RND_MIN_INF = 5, RND_CONV = 6, RND_CONV_ODD = 7,
};

enum class FPOperationMode : std::uint32_t {
  IEEE = 0, ALT = 1,
};

enum class OverflowModes : std::uint32_t {
  WRAP = 0, SAT = 1, SAT_ZERO = 2, SAT_SYM = 3,
};

enum class LinkageType : std::uint32_t {
  Export = 0, Import = 1, LinkOnceODR = 2,
};

enum class AccessQualifier : std::uint32_t {
  ReadOnly = 0, WriteOnly = 1, ReadWrite = 2,
};

enum class HostAccessQualifier : std::uint32_t {
  NoneINTEL = 0, ReadINTEL = 1, WriteINTEL = 2, ReadWriteINTEL = 3,
};

enum class FunctionParameterAttribute : std::uint32_t {
  Zext = 0, Sext = 1, ByVal = 2, Sret = 3, NoAlias = 4, NoCapture = 5, NoWrite = 6, NoReadWrite = 7,
  RuntimeAlignedALTERA = 5940, RuntimeAlignedINTEL = 5940,
};

enum class Decoration : std::uint32_t {
  RelaxedPrecision = 0, SpecId = 1, Block = 2, BufferBlock = 3, RowMajor = 4, ColMajor = 5, ArrayStride = 6,
  MatrixStride = 7, GLSLShared = 8, GLSLPacked = 9, CPacked = 10, BuiltIn = 11, NoPerspective = 13, Flat = 14,
  Patch = 15, Centroid = 16, Sample = 17, Invariant = 18, Restrict = 19, Aliased = 20, Volatile = 21,
  Constant = 22, Coherent = 23, NonWritable = 24, NonReadable = 25, Uniform = 26, UniformId = 27,
  SaturatedConversion = 28, Stream = 29, Location = 30, Component = 31, Index = 32, Binding = 33,
  DescriptorSet = 34, Offset = 35, XfbBuffer = 36, XfbStride = 37, FuncParamAttr = 38, FPRoundingMode = 39,
  FPFastMathMode = 40, LinkageAttributes = 41, NoContraction = 42, InputAttachmentIndex = 43, Alignment = 44,
  MaxByteOffset = 45, AlignmentId = 46, MaxByteOffsetId = 47,
  SaturatedToLargestFloat8NormalConversionEXT = 4216, NoSignedWrap = 4469, NoUnsignedWrap = 4470,
  WeightTextureQCOM = 4487, BlockMatchTextureQCOM = 4488, BlockMatchSamplerQCOM = 4499,
  ExplicitInterpAMD = 4999, NodeSharesPayloadLimitsWithAMDX = 5019, NodeMaxPayloadsAMDX = 5020,
  TrackFinishWritingAMDX = 5078, PayloadNodeNameAMDX = 5091, PayloadNodeBaseIndexAMDX = 5098,
  PayloadNodeSparseArrayAMDX = 5099, PayloadNodeArraySizeAMDX = 5100, PayloadDispatchIndirectAMDX = 5105,
  ArrayStrideIdEXT = 5124, OffsetIdEXT = 5125, UTFEncodedKHR = 5145, OverrideCoverageNV = 5248,
  PassthroughNV = 5250, ViewportRelativeNV = 5252, SecondaryViewportRelativeNV = 5256, PerPrimitiveEXT = 5271,
  PerPrimitiveNV = 5271, PerViewNV = 5272, PerTaskNV = 5273, PerVertexKHR = 5285, PerVertexNV = 5285,
  NonUniform = 5300, NonUniformEXT = 5300, RestrictPointer = 5355, RestrictPointerEXT = 5355,
  AliasedPointer = 5356, AliasedPointerEXT = 5356, MemberOffsetNV = 5358,
  HitObjectShaderRecordBufferNV = 5386, HitObjectShaderRecordBufferEXT = 5389, BankNV = 5397,
  BindlessSamplerNV = 5398, BindlessImageNV = 5399, BoundSamplerNV = 5400, BoundImageNV = 5401,
  SIMTCallINTEL = 5599, ReferencedIndirectlyINTEL = 5602, ClobberINTEL = 5607, SideEffectsINTEL = 5608,
  VectorComputeVariableINTEL = 5624, FuncParamIOKindINTEL = 5625, VectorComputeFunctionINTEL = 5626,
  StackCallINTEL = 5627, GlobalVariableOffsetINTEL = 5628, CounterBuffer = 5634,
  HlslCounterBufferGOOGLE = 5634, UserSemantic = 5635, HlslSemanticGOOGLE = 5635, UserTypeGOOGLE = 5636,
  FunctionRoundingModeINTEL = 5822, FunctionDenormModeINTEL = 5823, RegisterALTERA = 5825,
  RegisterINTEL = 5825, MemoryALTERA = 5826, MemoryINTEL = 5826, NumbanksALTERA = 5827, NumbanksINTEL = 5827,
  BankwidthALTERA = 5828, BankwidthINTEL = 5828, MaxPrivateCopiesALTERA = 5829, MaxPrivateCopiesINTEL = 5829,
  SinglepumpALTERA = 5830, SinglepumpINTEL = 5830, DoublepumpALTERA = 5831, DoublepumpINTEL = 5831,
  MaxReplicatesALTERA = 5832, MaxReplicatesINTEL = 5832, SimpleDualPortALTERA = 5833,
  SimpleDualPortINTEL = 5833, MergeALTERA = 5834, MergeINTEL = 5834, BankBitsALTERA = 5835,
  BankBitsINTEL = 5835, ForcePow2DepthALTERA = 5836, ForcePow2DepthINTEL = 5836, StridesizeALTERA = 5883,
  StridesizeINTEL = 5883, WordsizeALTERA = 5884, WordsizeINTEL = 5884, TrueDualPortALTERA = 5885,
  TrueDualPortINTEL = 5885, BurstCoalesceALTERA = 5899, BurstCoalesceINTEL = 5899, CacheSizeALTERA = 5900,
  CacheSizeINTEL = 5900, DontStaticallyCoalesceALTERA = 5901, DontStaticallyCoalesceINTEL = 5901,
  PrefetchALTERA = 5902, PrefetchINTEL = 5902, StallEnableALTERA = 5905, StallEnableINTEL = 5905,
  FuseLoopsInFunctionALTERA = 5907, FuseLoopsInFunctionINTEL = 5907, MathOpDSPModeALTERA = 5909,
  MathOpDSPModeINTEL = 5909, AliasScopeINTEL = 5914, NoAliasINTEL = 5915, InitiationIntervalALTERA = 5917,
  InitiationIntervalINTEL = 5917, MaxConcurrencyALTERA = 5918, MaxConcurrencyINTEL = 5918,
  PipelineEnableALTERA = 5919, PipelineEnableINTEL = 5919, BufferLocationALTERA = 5921,
  BufferLocationINTEL = 5921, IOPipeStorageALTERA = 5944, IOPipeStorageINTEL = 5944,
  FunctionFloatingPointModeINTEL = 6080, SingleElementVectorINTEL = 6085,
  VectorComputeCallableFunctionINTEL = 6087, MediaBlockIOINTEL = 6140, StallFreeALTERA = 6151,
  StallFreeINTEL = 6151, FPMaxErrorDecorationINTEL = 6170, LatencyControlLabelALTERA = 6172,
  LatencyControlLabelINTEL = 6172, LatencyControlConstraintALTERA = 6173,
  LatencyControlConstraintINTEL = 6173, ConduitKernelArgumentALTERA = 6175, ConduitKernelArgumentINTEL = 6175,
  RegisterMapKernelArgumentALTERA = 6176, RegisterMapKernelArgumentINTEL = 6176,
  MMHostInterfaceAddressWidthALTERA = 6177, MMHostInterfaceAddressWidthINTEL = 6177,
  MMHostInterfaceDataWidthALTERA = 6178, MMHostInterfaceDataWidthINTEL = 6178,
  MMHostInterfaceLatencyALTERA = 6179, MMHostInterfaceLatencyINTEL = 6179,
  MMHostInterfaceReadWriteModeALTERA = 6180, MMHostInterfaceReadWriteModeINTEL = 6180,
  MMHostInterfaceMaxBurstALTERA = 6181, MMHostInterfaceMaxBurstINTEL = 6181,
  MMHostInterfaceWaitRequestALTERA = 6182, MMHostInterfaceWaitRequestINTEL = 6182,
  StableKernelArgumentALTERA = 6183, StableKernelArgumentINTEL = 6183, HostAccessINTEL = 6188,
  InitModeALTERA = 6190, InitModeINTEL = 6190, ImplementInRegisterMapALTERA = 6191,
  ImplementInRegisterMapINTEL = 6191, ConditionalINTEL = 6247, CacheControlLoadINTEL = 6442,
  CacheControlStoreINTEL = 6443,
};

enum class BuiltIn : std::uint32_t {
  Position = 0, PointSize = 1, ClipDistance = 3, CullDistance = 4, VertexId = 5, InstanceId = 6,
  PrimitiveId = 7, InvocationId = 8, Layer = 9, ViewportIndex = 10, TessLevelOuter = 11, TessLevelInner = 12,
  TessCoord = 13, PatchVertices = 14, FragCoord = 15, PointCoord = 16, FrontFacing = 17, SampleId = 18,
  SamplePosition = 19, SampleMask = 20, FragDepth = 22, HelperInvocation = 23, NumWorkgroups = 24,
  WorkgroupSize = 25, WorkgroupId = 26, LocalInvocationId = 27, GlobalInvocationId = 28,
  LocalInvocationIndex = 29, WorkDim = 30, GlobalSize = 31, EnqueuedWorkgroupSize = 32, GlobalOffset = 33,
  GlobalLinearId = 34, SubgroupSize = 36, SubgroupMaxSize = 37, NumSubgroups = 38, NumEnqueuedSubgroups = 39,
  SubgroupId = 40, SubgroupLocalInvocationId = 41, VertexIndex = 42, InstanceIndex = 43, CoreIDARM = 4160,
  CoreCountARM = 4161, CoreMaxIDARM = 4162, WarpIDARM = 4163, WarpMaxIDARM = 4164, SubgroupEqMask = 4416,
  SubgroupEqMaskKHR = 4416, SubgroupGeMask = 4417, SubgroupGeMaskKHR = 4417, SubgroupGtMask = 4418,
  SubgroupGtMaskKHR = 4418, SubgroupLeMask = 4419, SubgroupLeMaskKHR = 4419, SubgroupLtMask = 4420,
  SubgroupLtMaskKHR = 4420, BaseVertex = 4424, BaseInstance = 4425, DrawIndex = 4426,
  PrimitiveShadingRateKHR = 4432, DeviceIndex = 4438, ViewIndex = 4440, ShadingRateKHR = 4444,
  TileOffsetQCOM = 4492, TileDimensionQCOM = 4493, TileApronSizeQCOM = 4494, BaryCoordNoPerspAMD = 4992,
  BaryCoordNoPerspCentroidAMD = 4993, BaryCoordNoPerspSampleAMD = 4994, BaryCoordSmoothAMD = 4995,
  BaryCoordSmoothCentroidAMD = 4996, BaryCoordSmoothSampleAMD = 4997, BaryCoordPullModelAMD = 4998,
  FragStencilRefEXT = 5014, RemainingRecursionLevelsAMDX = 5021, ShaderIndexAMDX = 5073,
  SamplerHeapEXT = 5122, ResourceHeapEXT = 5123, ViewportMaskNV = 5253, SecondaryPositionNV = 5257,
  SecondaryViewportMaskNV = 5258, PositionPerViewNV = 5261, ViewportMaskPerViewNV = 5262,
  FullyCoveredEXT = 5264, TaskCountNV = 5274, PrimitiveCountNV = 5275, PrimitiveIndicesNV = 5276,
  ClipDistancePerViewNV = 5277, CullDistancePerViewNV = 5278, LayerPerViewNV = 5279, MeshViewCountNV = 5280,
  MeshViewIndicesNV = 5281, BaryCoordKHR = 5286, BaryCoordNV = 5286, BaryCoordNoPerspKHR = 5287,
  BaryCoordNoPerspNV = 5287, FragSizeEXT = 5292, FragmentSizeNV = 5292, FragInvocationCountEXT = 5293,
  InvocationsPerPixelNV = 5293, PrimitivePointIndicesEXT = 5294, PrimitiveLineIndicesEXT = 5295,
  PrimitiveTriangleIndicesEXT = 5296, CullPrimitiveEXT = 5299, LaunchIdKHR = 5319, LaunchIdNV = 5319,
  LaunchSizeKHR = 5320, LaunchSizeNV = 5320, WorldRayOriginKHR = 5321, WorldRayOriginNV = 5321,
  WorldRayDirectionKHR = 5322, WorldRayDirectionNV = 5322, ObjectRayOriginKHR = 5323,
  ObjectRayOriginNV = 5323, ObjectRayDirectionKHR = 5324, ObjectRayDirectionNV = 5324, RayTminKHR = 5325,
  RayTminNV = 5325, RayTmaxKHR = 5326, RayTmaxNV = 5326, InstanceCustomIndexKHR = 5327,
  InstanceCustomIndexNV = 5327, ObjectToWorldKHR = 5330, ObjectToWorldNV = 5330, WorldToObjectKHR = 5331,
  WorldToObjectNV = 5331, HitTNV = 5332, HitKindKHR = 5333, HitKindNV = 5333, CurrentRayTimeNV = 5334,
  HitTriangleVertexPositionsKHR = 5335, HitMicroTriangleVertexPositionsNV = 5337,
  HitMicroTriangleVertexBarycentricsNV = 5344, IncomingRayFlagsKHR = 5351, IncomingRayFlagsNV = 5351,
  RayGeometryIndexKHR = 5352, HitIsSphereNV = 5359, HitIsLSSNV = 5360, HitSpherePositionNV = 5361,
  WarpsPerSMNV = 5374, SMCountNV = 5375, WarpIDNV = 5376, SMIDNV = 5377, HitLSSPositionsNV = 5396,
  HitKindFrontFacingMicroTriangleNV = 5405, HitKindBackFacingMicroTriangleNV = 5406, HitSphereRadiusNV = 5420,
  HitLSSRadiiNV = 5421, ClusterIDNV = 5436, CullMaskKHR = 6021,
};

enum class Scope : std::uint32_t {
  CrossDevice = 0, Device = 1, Workgroup = 2, Subgroup = 3, Invocation = 4, QueueFamily = 5,
  QueueFamilyKHR = 5, ShaderCallKHR = 6,
};

enum class GroupOperation : std::uint32_t {
  Reduce = 0, InclusiveScan = 1, ExclusiveScan = 2, ClusteredReduce = 3, PartitionedReduceEXT = 6,
  PartitionedReduceNV = 6, PartitionedInclusiveScanEXT = 7, PartitionedInclusiveScanNV = 7,
  PartitionedExclusiveScanEXT = 8, PartitionedExclusiveScanNV = 8,
};

enum class KernelEnqueueFlags : std::uint32_t {
  NoWait = 0, WaitKernel = 1, WaitWorkGroup = 2,
};

enum class Capability : std::uint32_t {
  Matrix = 0, Shader = 1, Geometry = 2, Tessellation = 3, Addresses = 4, Linkage = 5, Kernel = 6,
  Vector16 = 7, Float16Buffer = 8, Float16 = 9, Float64 = 10, Int64 = 11, Int64Atomics = 12, ImageBasic = 13,
  ImageReadWrite = 14, ImageMipmap = 15, Pipes = 17, Groups = 18, DeviceEnqueue = 19, LiteralSampler = 20,
  AtomicStorage = 21, Int16 = 22, TessellationPointSize = 23, GeometryPointSize = 24,
  ImageGatherExtended = 25, StorageImageMultisample = 27, UniformBufferArrayDynamicIndexing = 28,
  SampledImageArrayDynamicIndexing = 29, StorageBufferArrayDynamicIndexing = 30,
  StorageImageArrayDynamicIndexing = 31, ClipDistance = 32, CullDistance = 33, ImageCubeArray = 34,
  SampleRateShading = 35, ImageRect = 36, SampledRect = 37, GenericPointer = 38, Int8 = 39,
  InputAttachment = 40, SparseResidency = 41, MinLod = 42, Sampled1D = 43, Image1D = 44,
  SampledCubeArray = 45, SampledBuffer = 46, ImageBuffer = 47, ImageMSArray = 48,
  StorageImageExtendedFormats = 49, ImageQuery = 50, DerivativeControl = 51, InterpolationFunction = 52,
  TransformFeedback = 53, GeometryStreams = 54, StorageImageReadWithoutFormat = 55,
  StorageImageWriteWithoutFormat = 56, MultiViewport = 57, SubgroupDispatch = 58, NamedBarrier = 59,
  PipeStorage = 60, GroupNonUniform = 61, GroupNonUniformVote = 62, GroupNonUniformArithmetic = 63,
  GroupNonUniformBallot = 64, GroupNonUniformShuffle = 65, GroupNonUniformShuffleRelative = 66,
  GroupNonUniformClustered = 67, GroupNonUniformQuad = 68, ShaderLayer = 69, ShaderViewportIndex = 70,
  UniformDecoration = 71, CoreBuiltinsARM = 4165, TileImageColorReadAccessEXT = 4166,
  TileImageDepthReadAccessEXT = 4167, TileImageStencilReadAccessEXT = 4168, TensorsARM = 4174,
  StorageTensorArrayDynamicIndexingARM = 4175, StorageTensorArrayNonUniformIndexingARM = 4176,
  GraphARM = 4191, CooperativeMatrixLayoutsARM = 4201, Float8EXT = 4212, Float8CooperativeMatrixEXT = 4213,
  FragmentShadingRateKHR = 4422, SubgroupBallotKHR = 4423, DrawParameters = 4427,
  WorkgroupMemoryExplicitLayoutKHR = 4428, WorkgroupMemoryExplicitLayout8BitAccessKHR = 4429,
  WorkgroupMemoryExplicitLayout16BitAccessKHR = 4430, SubgroupVoteKHR = 4431, StorageBuffer16BitAccess = 4433,
  StorageUniformBufferBlock16 = 4433, UniformAndStorageBuffer16BitAccess = 4434, StorageUniform16 = 4434,
  StoragePushConstant16 = 4435, StorageInputOutput16 = 4436, DeviceGroup = 4437, MultiView = 4439,
  VariablePointersStorageBuffer = 4441, VariablePointers = 4442, AtomicStorageOps = 4445,
  SampleMaskPostDepthCoverage = 4447, StorageBuffer8BitAccess = 4448,
  UniformAndStorageBuffer8BitAccess = 4449, StoragePushConstant8 = 4450, DenormPreserve = 4464,
  DenormFlushToZero = 4465, SignedZeroInfNanPreserve = 4466, RoundingModeRTE = 4467, RoundingModeRTZ = 4468,
  RayQueryProvisionalKHR = 4471, RayQueryKHR = 4472, UntypedPointersKHR = 4473,
  RayTraversalPrimitiveCullingKHR = 4478, RayTracingKHR = 4479, TextureSampleWeightedQCOM = 4484,
  TextureBoxFilterQCOM = 4485, TextureBlockMatchQCOM = 4486, TileShadingQCOM = 4495,
  CooperativeMatrixConversionQCOM = 4496, TextureBlockMatch2QCOM = 4498, Float16ImageAMD = 5008,
  ImageGatherBiasLodAMD = 5009, FragmentMaskAMD = 5010, StencilExportEXT = 5013, ImageReadWriteLodAMD = 5015,
  Int64ImageEXT = 5016, ShaderClockKHR = 5055, ShaderEnqueueAMDX = 5067, QuadControlKHR = 5087,
  Int4TypeINTEL = 5112, Int4CooperativeMatrixINTEL = 5114, BFloat16TypeKHR = 5116,
  BFloat16DotProductKHR = 5117, BFloat16CooperativeMatrixKHR = 5118, AbortKHR = 5120,
  DescriptorHeapEXT = 5128, ConstantDataKHR = 5146, PoisonFreezeKHR = 5156,
  SampleMaskOverrideCoverageNV = 5249, GeometryShaderPassthroughNV = 5251, ShaderViewportIndexLayerEXT = 5254,
  ShaderViewportIndexLayerNV = 5254, ShaderViewportMaskNV = 5255, ShaderStereoViewNV = 5259,
  PerViewAttributesNV = 5260, FragmentFullyCoveredEXT = 5265, MeshShadingNV = 5266, ImageFootprintNV = 5282,
  MeshShadingEXT = 5283, FragmentBarycentricKHR = 5284, FragmentBarycentricNV = 5284,
  ComputeDerivativeGroupQuadsKHR = 5288, ComputeDerivativeGroupQuadsNV = 5288, FragmentDensityEXT = 5291,
  ShadingRateNV = 5291, GroupNonUniformPartitionedEXT = 5297, GroupNonUniformPartitionedNV = 5297,
  ShaderNonUniform = 5301, ShaderNonUniformEXT = 5301, RuntimeDescriptorArray = 5302,
  RuntimeDescriptorArrayEXT = 5302, InputAttachmentArrayDynamicIndexing = 5303,
  InputAttachmentArrayDynamicIndexingEXT = 5303, UniformTexelBufferArrayDynamicIndexing = 5304,
  UniformTexelBufferArrayDynamicIndexingEXT = 5304, StorageTexelBufferArrayDynamicIndexing = 5305,
  StorageTexelBufferArrayDynamicIndexingEXT = 5305, UniformBufferArrayNonUniformIndexing = 5306,
  UniformBufferArrayNonUniformIndexingEXT = 5306, SampledImageArrayNonUniformIndexing = 5307,
  SampledImageArrayNonUniformIndexingEXT = 5307, StorageBufferArrayNonUniformIndexing = 5308,
  StorageBufferArrayNonUniformIndexingEXT = 5308, StorageImageArrayNonUniformIndexing = 5309,
  StorageImageArrayNonUniformIndexingEXT = 5309, InputAttachmentArrayNonUniformIndexing = 5310,
  InputAttachmentArrayNonUniformIndexingEXT = 5310, UniformTexelBufferArrayNonUniformIndexing = 5311,
  UniformTexelBufferArrayNonUniformIndexingEXT = 5311, StorageTexelBufferArrayNonUniformIndexing = 5312,
  StorageTexelBufferArrayNonUniformIndexingEXT = 5312, RayTracingPositionFetchKHR = 5336, RayTracingNV = 5340,
  RayTracingMotionBlurNV = 5341, VulkanMemoryModel = 5345, VulkanMemoryModelKHR = 5345,
  VulkanMemoryModelDeviceScope = 5346, VulkanMemoryModelDeviceScopeKHR = 5346,
  PhysicalStorageBufferAddresses = 5347, PhysicalStorageBufferAddressesEXT = 5347,
  ComputeDerivativeGroupLinearKHR = 5350, ComputeDerivativeGroupLinearNV = 5350,
  RayTracingProvisionalKHR = 5353, CooperativeMatrixNV = 5357, FragmentShaderSampleInterlockEXT = 5363,
  FragmentShaderShadingRateInterlockEXT = 5372, ShaderSMBuiltinsNV = 5373,
  FragmentShaderPixelInterlockEXT = 5378, DemoteToHelperInvocation = 5379, DemoteToHelperInvocationEXT = 5379,
  DisplacementMicromapNV = 5380, RayTracingOpacityMicromapEXT = 5381, ShaderInvocationReorderNV = 5383,
  ShaderInvocationReorderEXT = 5388, BindlessTextureNV = 5390, RayQueryPositionFetchKHR = 5391,
  CooperativeVectorNV = 5394, AtomicFloat16VectorNV = 5404, RayTracingDisplacementMicromapNV = 5409,
  RawAccessChainsNV = 5414, RayTracingSpheresGeometryNV = 5418, RayTracingLinearSweptSpheresGeometryNV = 5419,
  PushConstantBanksNV = 5423, LongVectorEXT = 5425, Shader64BitIndexingEXT = 5426,
  CooperativeMatrixReductionsNV = 5430, CooperativeMatrixConversionsNV = 5431,
  CooperativeMatrixPerElementOperationsNV = 5432, CooperativeMatrixTensorAddressingNV = 5433,
  CooperativeMatrixBlockLoadsNV = 5434, CooperativeVectorTrainingNV = 5435,
  RayTracingClusterAccelerationStructureNV = 5437, TensorAddressingNV = 5439, SubgroupShuffleINTEL = 5568,
  SubgroupBufferBlockIOINTEL = 5569, SubgroupImageBlockIOINTEL = 5570, SubgroupImageMediaBlockIOINTEL = 5579,
  RoundToInfinityINTEL = 5582, FloatingPointModeINTEL = 5583, IntegerFunctions2INTEL = 5584,
  FunctionPointersINTEL = 5603, IndirectReferencesINTEL = 5604, AsmINTEL = 5606,
  AtomicFloat32MinMaxEXT = 5612, AtomicFloat64MinMaxEXT = 5613, AtomicFloat16MinMaxEXT = 5616,
  VectorComputeINTEL = 5617, VectorAnyINTEL = 5619, ExpectAssumeKHR = 5629,
  SubgroupAvcMotionEstimationINTEL = 5696, SubgroupAvcMotionEstimationIntraINTEL = 5697,
  SubgroupAvcMotionEstimationChromaINTEL = 5698, VariableLengthArrayINTEL = 5817,
  FunctionFloatControlINTEL = 5821, FPGAMemoryAttributesALTERA = 5824, FPGAMemoryAttributesINTEL = 5824,
  FPFastMathModeINTEL = 5837, ArbitraryPrecisionIntegersALTERA = 5844, ArbitraryPrecisionIntegersINTEL = 5844,
  ArbitraryPrecisionFloatingPointALTERA = 5845, ArbitraryPrecisionFloatingPointINTEL = 5845,
  UnstructuredLoopControlsINTEL = 5886, FPGALoopControlsALTERA = 5888, FPGALoopControlsINTEL = 5888,
  KernelAttributesINTEL = 5892, FPGAKernelAttributesINTEL = 5897, FPGAMemoryAccessesALTERA = 5898,
  FPGAMemoryAccessesINTEL = 5898, FPGAClusterAttributesALTERA = 5904, FPGAClusterAttributesINTEL = 5904,
  LoopFuseALTERA = 5906, LoopFuseINTEL = 5906, FPGADSPControlALTERA = 5908, FPGADSPControlINTEL = 5908,
  MemoryAccessAliasingINTEL = 5910, FPGAInvocationPipeliningAttributesALTERA = 5916,
  FPGAInvocationPipeliningAttributesINTEL = 5916, FPGABufferLocationALTERA = 5920,
  FPGABufferLocationINTEL = 5920, ArbitraryPrecisionFixedPointALTERA = 5922,
  ArbitraryPrecisionFixedPointINTEL = 5922, USMStorageClassesALTERA = 5935, USMStorageClassesINTEL = 5935,
  RuntimeAlignedAttributeALTERA = 5939, RuntimeAlignedAttributeINTEL = 5939, IOPipesALTERA = 5943,
  IOPipesINTEL = 5943, BlockingPipesALTERA = 5945, BlockingPipesINTEL = 5945, FPGARegALTERA = 5948,
  FPGARegINTEL = 5948, DotProductInputAll = 6016, DotProductInputAllKHR = 6016, DotProductInput4x8Bit = 6017,
  DotProductInput4x8BitKHR = 6017, DotProductInput4x8BitPacked = 6018, DotProductInput4x8BitPackedKHR = 6018,
  DotProduct = 6019, DotProductKHR = 6019, RayCullMaskKHR = 6020, CooperativeMatrixKHR = 6022,
  ReplicatedCompositesEXT = 6024, BitInstructions = 6025, GroupNonUniformRotateKHR = 6026,
  FloatControls2 = 6029, FMAKHR = 6030, AtomicFloat32AddEXT = 6033, AtomicFloat64AddEXT = 6034,
  LongCompositesINTEL = 6089, OptNoneEXT = 6094, OptNoneINTEL = 6094, AtomicFloat16AddEXT = 6095,
  DebugInfoModuleINTEL = 6114, BFloat16ConversionINTEL = 6115, SplitBarrierINTEL = 6141,
  ArithmeticFenceEXT = 6144, FPGAClusterAttributesV2ALTERA = 6150, FPGAClusterAttributesV2INTEL = 6150,
  FPGAKernelAttributesv2INTEL = 6161, TaskSequenceALTERA = 6162, TaskSequenceINTEL = 6162,
  FPMaxErrorINTEL = 6169, FPGALatencyControlALTERA = 6171, FPGALatencyControlINTEL = 6171,
  FPGAArgumentInterfacesALTERA = 6174, FPGAArgumentInterfacesINTEL = 6174,
  GlobalVariableHostAccessINTEL = 6187, GlobalVariableFPGADecorationsALTERA = 6189,
  GlobalVariableFPGADecorationsINTEL = 6189, SubgroupBufferPrefetchINTEL = 6220,
  Subgroup2DBlockIOINTEL = 6228, Subgroup2DBlockTransformINTEL = 6229, Subgroup2DBlockTransposeINTEL = 6230,
  SubgroupMatrixMultiplyAccumulateINTEL = 6236, TernaryBitwiseFunctionINTEL = 6241,
  UntypedVariableLengthArrayINTEL = 6243, SpecConditionalINTEL = 6245, FunctionVariantsINTEL = 6246,
  GroupUniformArithmeticKHR = 6400, TensorFloat32RoundingINTEL = 6425, MaskedGatherScatterINTEL = 6427,
  CacheControlsINTEL = 6441, RegisterLimitsINTEL = 6460, BindlessImagesINTEL = 6528,
  DotProductFloat16AccFloat32VALVE = 6912, DotProductFloat16AccFloat16VALVE = 6913,
  DotProductBFloat16AccVALVE = 6914, DotProductFloat8AccFloat32VALVE = 6915,
};

enum class RayQueryIntersection : std::uint32_t {
  RayQueryCandidateIntersectionKHR = 0, RayQueryCommittedIntersectionKHR = 1,
};

enum class RayQueryCommittedIntersectionType : std::uint32_t {
  RayQueryCommittedIntersectionNoneKHR = 0, RayQueryCommittedIntersectionTriangleKHR = 1,
  RayQueryCommittedIntersectionGeneratedKHR = 2,
};

enum class RayQueryCandidateIntersectionType : std::uint32_t {
  RayQueryCandidateIntersectionTriangleKHR = 0, RayQueryCandidateIntersectionAABBKHR = 1,
};

enum class PackedVectorFormat : std::uint32_t {
  PackedVectorFormat4x8Bit = 0, PackedVectorFormat4x8BitKHR = 0,
};

enum class CooperativeMatrixOperands : std::uint32_t {
  NoneKHR = 0x0000, MatrixASignedComponentsKHR = 0x0001, MatrixBSignedComponentsKHR = 0x0002,
  MatrixCSignedComponentsKHR = 0x0004, MatrixResultSignedComponentsKHR = 0x0008,
  SaturatingAccumulationKHR = 0x0010,
};

enum class CooperativeMatrixLayout : std::uint32_t {
  RowMajorKHR = 0, ColumnMajorKHR = 1, RowBlockedInterleavedARM = 4202, ColumnBlockedInterleavedARM = 4203,
};

enum class CooperativeMatrixUse : std::uint32_t {
  MatrixAKHR = 0, MatrixBKHR = 1, MatrixAccumulatorKHR = 2,
};

enum class CooperativeMatrixReduce : std::uint32_t {
  Row = 0x0001, Column = 0x0002, CooperativeMatrixReduce2x2 = 0x0004,
};

enum class TensorClampMode : std::uint32_t {
  Undefined = 0, Constant = 1, ClampToEdge = 2, Repeat = 3, RepeatMirrored = 4,
};

enum class TensorAddressingOperands : std::uint32_t {
  None = 0x0000, TensorView = 0x0001, DecodeFunc = 0x0002,
};

enum class InitializationModeQualifier : std::uint32_t {
  InitOnDeviceReprogramALTERA = 0, InitOnDeviceReprogramINTEL = 0, InitOnDeviceResetALTERA = 1,
  InitOnDeviceResetINTEL = 1,
};

enum class LoadCacheControl : std::uint32_t {
  UncachedINTEL = 0, CachedINTEL = 1, StreamingINTEL = 2, InvalidateAfterReadINTEL = 3, ConstCachedINTEL = 4,
};

enum class StoreCacheControl : std::uint32_t {
  UncachedINTEL = 0, WriteThroughINTEL = 1, WriteBackINTEL = 2, StreamingINTEL = 3,
};

enum class NamedMaximumNumberOfRegisters : std::uint32_t {
  AutoINTEL = 0,
};

enum class MatrixMultiplyAccumulateOperands : std::uint32_t {
  None = 0x0, MatrixASignedComponentsINTEL = 0x1, MatrixBSignedComponentsINTEL = 0x2,
  MatrixCBFloat16INTEL = 0x4, MatrixResultBFloat16INTEL = 0x8, MatrixAPackedInt8INTEL = 0x10,
  MatrixBPackedInt8INTEL = 0x20, MatrixAPackedInt4INTEL = 0x40, MatrixBPackedInt4INTEL = 0x80,
  MatrixATF32INTEL = 0x100, MatrixBTF32INTEL = 0x200, MatrixAPackedFloat16INTEL = 0x400,
  MatrixBPackedFloat16INTEL = 0x800, MatrixAPackedBFloat16INTEL = 0x1000, MatrixBPackedBFloat16INTEL = 0x2000,
};

enum class FPEncoding : std::uint32_t {
  BFloat16KHR = 0, Float8E4M3EXT = 4214, Float8E5M2EXT = 4215,
};

enum class CooperativeVectorMatrixLayout : std::uint32_t {
  RowMajorNV = 0, ColumnMajorNV = 1, InferencingOptimalNV = 2, TrainingOptimalNV = 3,
};

enum class ComponentType : std::uint32_t {
  Float16NV = 0, Float32NV = 1, Float64NV = 2, SignedInt8NV = 3, SignedInt16NV = 4, SignedInt32NV = 5,
  SignedInt64NV = 6, UnsignedInt8NV = 7, UnsignedInt16NV = 8, UnsignedInt32NV = 9, UnsignedInt64NV = 10,
  SignedInt8PackedNV = 1000491000, UnsignedInt8PackedNV = 1000491001, FloatE4M3NV = 1000491002,
  FloatE5M2NV = 1000491003,
};

enum class TensorOperands : std::uint32_t {
  NoneARM = 0x0000, NontemporalARM = 0x0001, OutOfBoundsValueARM = 0x0002, MakeElementAvailableARM = 0x0004,
  MakeElementVisibleARM = 0x0008, NonPrivateElementARM = 0x0010,
};

}  // namespace kiln::spirv
