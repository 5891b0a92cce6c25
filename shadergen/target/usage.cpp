#include "shadergen/target/usage.hpp"

#include <algorithm>

namespace kiln {
namespace {

using namespace spirv;

/// The 8- and 16-bit scalars that a type holds.
enum NarrowBits : std::uint8_t { int8_bit = 1, int16_bit = 2, float16_bit = 4 };

struct IndexingCapabilities {
  Capability dynamic;
  Capability non_uniform;
};

class UsageFinder {
 public:
  explicit UsageFinder(const Index& index) : index_(index) {}

  Usage find() && {
    for (const Section section :
         {Section::memory_model, Section::entry_points, Section::execution_modes, Section::processes,
          Section::annotations, Section::globals, Section::functions}) {
      for (const Instruction instruction : index_.module()[section]) read(instruction);
    }
    if (has_narrow_types_) imply_by_widths();
    return std::move(usage_);
  }

 private:
  void read(Instruction instruction) {
    user_ = instruction;
    const OpInfo* info = find_op(instruction.op());
    if (info == nullptr || !info->availability.universal) {
      usage_.uses.push_back(
          {user_, OperandKind::Opaque, word(user_.op()), info != nullptr ? &info->availability : nullptr});
    }
    if (info == nullptr) return;
    if (info->has_enumerants && instruction.size() > info->leading_ids + 1U) read_enumerants();
    if (info->op_class == OpClass::Atomic) imply_by_atomic();
    imply_by_opcode();
  }

  void read_enumerants() {
    // Most instructions with enumerants are one of these few, which need no reader.
    switch (user_.op()) {
      case Op::Variable:
        return;
      case Op::TypePointer:
        return use(OperandKind::StorageClass, user_[2]);
      case Op::Function:
        return use_bits(OperandKind::FunctionControl, user_[3]);
      case Op::SelectionMerge:
        return use_bits(OperandKind::SelectionControl, user_[2]);
      case Op::LoopMerge:
        return use_bits(OperandKind::LoopControl, user_[3]);
      case Op::EntryPoint:
        return use(OperandKind::ExecutionModel, user_[1]);
      case Op::Decorate:
        return use_decoration(2);
      case Op::MemberDecorate:
        return use_decoration(3);
      default:
        break;
    }
    OperandReader reader(user_);
    while (const std::optional<Operand> operand = reader.next()) {
      if (is_mask(operand->kind)) {
        use_bits(operand->kind, user_[operand->at]);
      } else if (!enumerants(operand->kind).empty()) {
        use(operand->kind, user_[operand->at]);
      }
    }
  }

  void use(OperandKind kind, Word value) {
    const EnumerantInfo* info = find_enumerant(kind, value);
    if (info != nullptr && info->availability.universal) return;
    usage_.uses.push_back({user_, kind, value, info != nullptr ? &info->availability : nullptr});
  }

  void use_bits(OperandKind kind, Word bits) {
    for (; bits != 0; bits &= bits - 1) use(kind, bits & -bits);
  }

  void use_decoration(std::uint32_t at) {
    use(OperandKind::Decoration, user_[at]);
    if (user_.as<Decoration>(at) != Decoration::BuiltIn) return;
    const auto built_in = user_.as<BuiltIn>(at + 1);
    if (built_in == BuiltIn::Layer) imply_before_geometry(Capability::ShaderLayer);
    if (built_in == BuiltIn::ViewportIndex) imply_before_geometry(Capability::ShaderViewportIndex);
    // Every gl_PerVertex block declares these two, so declaring them asks for nothing.
    if (built_in != BuiltIn::ClipDistance && built_in != BuiltIn::CullDistance) {
      use(OperandKind::BuiltIn, word(built_in));
    } else if (user_.op() == Op::Decorate) {
      imply(built_in == BuiltIn::ClipDistance ? Capability::ClipDistance : Capability::CullDistance);
    }
  }

  void imply(Capability capability) {
    if (std::ranges::find(usage_.implied, capability, &ImpliedCapability::capability) ==
        usage_.implied.end()) {
      usage_.implied.push_back({user_, capability});
    }
  }

  /// Choosing a layer or viewport takes more in the stages ahead of the geometry shader.
  void imply_before_geometry(Capability capability) {
    for (const Instruction entry : index_.module()[Section::entry_points]) {
      if (entry.as<ExecutionModel>(1) >= ExecutionModel::Geometry) continue;
      imply(index_.module().version < Version{1, 5} ? Capability::ShaderViewportIndexLayerEXT : capability);
    }
  }

  void imply_by_opcode() {
    switch (user_.op()) {
      case Op::TypeInt:
      case Op::TypeFloat:
        has_narrow_types_ |= user_[2] < 32;
        if (user_[2] == 64) imply(user_.op() == Op::TypeInt ? Capability::Int64 : Capability::Float64);
        break;
      case Op::TypeVector:
        if (user_[3] > 4 && !declares(index_.module(), Capability::LongVectorEXT))
          imply(Capability::Vector16);
        break;
      case Op::TypeImage:
        imply_by_image_type();
        break;
      case Op::Variable:
        if (is_descriptor(user_) && pointee(user_).op() == Op::TypeRuntimeArray)
          imply(Capability::RuntimeDescriptorArray);
        break;
      case Op::AccessChain:
      case Op::InBoundsAccessChain:
        imply_by_indexing();
        break;
      case Op::ImageRead:
      case Op::ImageSparseRead:
        if (lacks_format(user_[3])) imply(Capability::StorageImageReadWithoutFormat);
        break;
      case Op::ImageWrite:
        if (lacks_format(user_[1])) imply(Capability::StorageImageWriteWithoutFormat);
        break;
      case Op::ExtInst:
        if (user_[4] >= word(GlslStd450::InterpolateAtCentroid) &&
            user_[4] <= word(GlslStd450::InterpolateAtOffset) &&
            index_.definition(user_[3]).string(2) == "GLSL.std.450") {
          imply(Capability::InterpolationFunction);
        }
        break;
      default:
        break;
    }
  }

  [[nodiscard]] Instruction pointee(Instruction variable) const {
    return index_.definition(index_.definition(variable[1])[3]);
  }

  [[nodiscard]] bool lacks_format(Id image) const {
    const Instruction type = image_type_of(index_, image);
    return type.as<ImageFormat>(8) == ImageFormat::Unknown && type.as<Dim>(3) != Dim::SubpassData;
  }

  void imply_by_image_type() {
    const auto dim = user_.as<Dim>(3);
    const bool arrayed = user_[5] != 0;
    const bool storage = user_[7] == 2 && dim != Dim::SubpassData;
    if (dim == Dim::Cube && arrayed)
      imply(storage ? Capability::ImageCubeArray : Capability::SampledCubeArray);
    if (index_.definition(user_[2])[2] == 64) imply(Capability::Int64ImageEXT);
    if (!storage) return;
    if (dim == Dim::Dim1D) imply(Capability::Image1D);
    if (dim == Dim::Buffer) imply(Capability::ImageBuffer);
    if (user_[6] != 0) imply(Capability::StorageImageMultisample);
    if (user_[6] != 0 && arrayed) imply(Capability::ImageMSArray);
  }

  [[nodiscard]] IndexingCapabilities indexing_capabilities(Instruction variable, Id element) const {
    using enum Capability;
    Instruction type = index_.definition(element);
    if (type.op() == Op::TypeStruct) {
      if (variable.as<StorageClass>(3) == StorageClass::Uniform &&
          !index_.has_decoration(element, Decoration::BufferBlock)) {
        return {UniformBufferArrayDynamicIndexing, UniformBufferArrayNonUniformIndexing};
      }
      return {StorageBufferArrayDynamicIndexing, StorageBufferArrayNonUniformIndexing};
    }
    if (type.op() == Op::TypeSampledImage) type = index_.definition(type[2]);
    const bool storage = type[7] == 2;
    if (type.as<Dim>(3) == Dim::SubpassData)
      return {InputAttachmentArrayDynamicIndexing, InputAttachmentArrayNonUniformIndexing};
    if (type.as<Dim>(3) == Dim::Buffer) {
      if (storage) return {StorageTexelBufferArrayDynamicIndexing, StorageTexelBufferArrayNonUniformIndexing};
      return {UniformTexelBufferArrayDynamicIndexing, UniformTexelBufferArrayNonUniformIndexing};
    }
    if (storage) return {StorageImageArrayDynamicIndexing, StorageImageArrayNonUniformIndexing};
    return {SampledImageArrayDynamicIndexing, SampledImageArrayNonUniformIndexing};
  }

  void imply_by_indexing() {
    const Instruction variable = index_.definition(user_[3]);
    if (!is_descriptor(variable)) return;
    const Instruction array = pointee(variable);
    if (!is_array(array.op())) return;
    const Instruction subscript = index_.definition(user_[4]);
    if (!subscript || is_constant(subscript.op())) return;
    if (index_.definition(array[2]).op() == Op::TypeAccelerationStructureKHR) return;
    const auto [dynamic, non_uniform] = indexing_capabilities(variable, array[2]);
    imply(dynamic);
    if (index_.has_decoration(user_[2], Decoration::NonUniform) ||
        index_.has_decoration(user_[4], Decoration::NonUniform)) {
      imply(non_uniform);
    }
  }

  void imply_by_atomic() {
    using enum Capability;
    const AtomicAccess access(index_, user_);
    const Word bits = access.type[2];
    if (access.type.op() == Op::TypeInt && bits == 64) imply(Int64Atomics);
    const auto by_width = [&](Capability half, Capability single, Capability twice) {
      if (access.type.op() == Op::TypeFloat) imply(bits == 16 ? half : bits == 32 ? single : twice);
    };
    if (user_.op() == Op::AtomicFAddEXT)
      by_width(AtomicFloat16AddEXT, AtomicFloat32AddEXT, AtomicFloat64AddEXT);
    if (user_.op() == Op::AtomicFMinEXT || user_.op() == Op::AtomicFMaxEXT) {
      by_width(AtomicFloat16MinMaxEXT, AtomicFloat32MinMaxEXT, AtomicFloat64MinMaxEXT);
    }
  }

  void imply_arithmetic(unsigned bits) {
    if ((bits & int8_bit) != 0) imply(Capability::Int8);
    if ((bits & int16_bit) != 0) imply(Capability::Int16);
    if ((bits & float16_bit) != 0) imply(Capability::Float16);
  }

  /// Returns the bits that the storage class has a capability for.
  unsigned imply_storage(StorageClass storage, unsigned bits) {
    using enum Capability;
    const auto by_width = [&](Capability byte, Capability half) {
      if ((bits & int8_bit) != 0) imply(byte);
      if ((bits & ~int8_bit) != 0) imply(half);
      return bits;
    };
    switch (storage) {
      case StorageClass::StorageBuffer:
      case StorageClass::PhysicalStorageBuffer:
        return by_width(StorageBuffer8BitAccess, StorageBuffer16BitAccess);
      case StorageClass::Uniform:
        return by_width(UniformAndStorageBuffer8BitAccess, UniformAndStorageBuffer16BitAccess);
      case StorageClass::PushConstant:
        return by_width(StoragePushConstant8, StoragePushConstant16);
      case StorageClass::Input:
      case StorageClass::Output:
        return by_width(Int8, StorageInputOutput16);
      default:
        return 0;
    }
  }

  [[nodiscard]] unsigned narrow_bits_of(Instruction type) const {
    switch (type.op()) {
      case Op::TypeInt:
        return type[2] == 8 ? int8_bit : type[2] == 16 ? int16_bit : 0;
      case Op::TypeFloat:
        // An encoding operand makes it another format, with a capability of its own.
        return type[2] == 16 && type.size() == 3 ? float16_bit : 0;
      case Op::TypeStruct: {
        unsigned bits = 0;
        for (const Id member : type.words(2)) bits |= narrow_[member];
        return bits;
      }
      default:
        return narrow_[index_.part_type(type[1], 0)];
    }
  }

  /// The storage capabilities allow loading, storing and converting scalars and vectors, and nothing more.
  void imply_by_narrow_values(const OpInfo& info) {
    const Op op = user_.op();
    if (op == Op::Store || op == Op::CopyObject || op == Op::FConvert || op == Op::SConvert ||
        op == Op::UConvert)
      return;
    const Op type = index_.definition(user_[1]).op();
    if (op == Op::Load && (type == Op::TypeInt || type == Op::TypeFloat || type == Op::TypeVector)) return;
    if (info.has_type) imply_arithmetic(narrow_[user_[1]]);
    // The validator looks through the pointer that a bitcast makes.
    if (op == Op::Bitcast && type == Op::TypePointer) imply_arithmetic(narrow_[pointee(user_)[1]]);
    index_.for_each_id(user_,
                       [&](std::uint32_t at) { imply_arithmetic(narrow_[index_.type_of(user_[at])]); });
  }

  void imply_by_widths() {
    narrow_.resize(index_.module().bound);
    unsigned stored = 0;
    for (const Section section : {Section::globals, Section::functions}) {
      for (const Instruction instruction : index_.module()[section]) {
        user_ = instruction;
        const OpInfo* info = find_op(user_.op());
        if (user_.op() == Op::TypePointer) {
          const unsigned bits = narrow_[user_[3]];
          const unsigned covered = imply_storage(user_.as<StorageClass>(2), bits);
          imply_arithmetic(bits & ~covered);
          stored |= covered;
        } else if (info != nullptr && info->op_class == OpClass::TypeDeclaration) {
          if (info->has_result) narrow_[user_[1]] = static_cast<std::uint8_t>(narrow_bits_of(user_));
        } else if (info != nullptr) {
          imply_by_narrow_values(*info);
        }
      }
    }
    // Even declaring such a type takes one capability or the other.
    for (const Instruction global : index_.module()[Section::globals]) {
      user_ = global;
      if (global.op() == Op::TypeInt || global.op() == Op::TypeFloat)
        imply_arithmetic(narrow_[global[1]] & ~stored);
    }
  }

  const Index& index_;
  Usage usage_;
  Instruction user_;
  bool has_narrow_types_ = false;
  /// NarrowBits by type id.
  std::vector<std::uint8_t> narrow_;
};

}  // namespace

std::string RestrictedUse::name() const {
  return is_opcode() ? name_of(user.op()) : std::string(name_of(kind)) + ' ' + name_of(kind, value);
}

Usage find_usage(const Index& index) { return UsageFinder(index).find(); }

bool declares(const Module& module, Capability capability) {
  for (const Instruction declaration : module[Section::capabilities]) {
    if (declaration.as<Capability>(1) == capability) return true;
  }
  return false;
}

bool declares(const Module& module, Extension extension) {
  for (const Instruction declaration : module[Section::extensions]) {
    if (declaration.string(1) == name_of(extension)) return true;
  }
  return false;
}

std::vector<Id> ids_of_built_in(const Module& module, BuiltIn built_in) {
  std::vector<Id> ids;
  for (const Instruction annotation : module[Section::annotations]) {
    if (applies(annotation, Decoration::BuiltIn) && annotation.as<BuiltIn>(3) == built_in)
      ids.push_back(annotation[1]);
  }
  return ids;
}

bool is_descriptor(Instruction variable) {
  const auto storage = variable.as<StorageClass>(3);
  return variable.op() == Op::Variable &&
         (storage == StorageClass::UniformConstant || storage == StorageClass::Uniform ||
          storage == StorageClass::StorageBuffer);
}

Instruction image_type_of(const Index& index, Id value) {
  const Instruction type = index.definition(index.type_of(value));
  return type.op() == Op::TypeSampledImage ? index.definition(type[2]) : type;
}

AtomicAccess::AtomicAccess(const Index& index, Instruction atomic) {
  const Instruction pointer = index.definition(index.type_of(atomic[find_op(atomic.op())->first_operand()]));
  storage = pointer.as<StorageClass>(2);
  type = index.definition(pointer[3]);
}

}  // namespace kiln
