#include "shadergen/passes/reflect/resources.hpp"

#include <algorithm>
#include <limits>

#include <fmt/core.h>
#include <spirv_cross.hpp>

#include "shadergen/base/error.hpp"
#include "shadergen/spirv/image_formats.hpp"

namespace kiln::reflection {
namespace {

using spirv::Id;
using spirv::Op;
using spirv::StorageClass;
using spirv_cross::SPIRType;

struct ScalarSpelling {
  std::string scalar;
  /// Of a vector's or a matrix's name.
  std::string prefix;
};

ScalarSpelling spell_scalar(spirv::Instruction scalar, const DataType& type) {
  if (type.base == BaseType::boolean) return {"bool", "b"};
  if (type.base == BaseType::floating) {
    // The third operand is an encoding other than IEEE 754's.
    if (scalar.size() > 3 && type.bits == 16) return {"bfloat16_t", "bf16"};
    if (scalar.size() > 3) {
      const std::string_view format =
          scalar[3] == spirv::word(spirv::FPEncoding::Float8E4M3EXT) ? "e4m3" : "e5m2";
      return {fmt::format("float{}_t", format), fmt::format("f{}", format)};
    }
    if (type.bits == 32) return {"float", ""};
    if (type.bits == 64) return {"double", "d"};
  }
  const std::string word = type.base == BaseType::floating ? "float" : scalar[3] != 0 ? "int" : "uint";
  if (type.bits == 32) return {word, word.substr(0, 1)};
  return {fmt::format("{}{}_t", word, type.bits), fmt::format("{}{}", word[0], type.bits)};
}

std::string_view format_qualifier(spv::ImageFormat format) {
  constexpr auto names = spirv::image_format_qualifiers;
  static_assert(names.size() == spv::ImageFormatR64i + 1);
  return static_cast<std::size_t>(format) < names.size() ? names[format] : "";
}

ImageDimension dimension_of(spv::Dim dim) {
  switch (dim) {
    case spv::Dim1D:
      return ImageDimension::d1;
    case spv::Dim3D:
      return ImageDimension::d3;
    case spv::DimCube:
      return ImageDimension::cube;
    case spv::DimBuffer:
      return ImageDimension::buffer;
    case spv::DimSubpassData:
      return ImageDimension::subpass;
    default:
      return ImageDimension::d2;
  }
}

std::uint32_t end_of(const std::vector<Member>& members) {
  std::uint32_t end = 0;
  for (const Member& member : members) end = std::max(end, member.offset + member.size);
  return end;
}

class ResourceReader {
 public:
  ResourceReader(const spirv::Index& index, std::vector<spirv::Word> words, Reflection& reflection)
      : index_(index), cross_(std::move(words)), reflection_(reflection) {}

  /// False if something in it is larger than 32 bits can say.
  bool read(const Variable& variable) {
    if (variable.storage == StorageClass::Input) {
      read_interface(variable.id, reflection_.inputs);
    } else if (variable.storage == StorageClass::Output) {
      read_interface(variable.id, reflection_.outputs);
    } else if (variable.storage == StorageClass::PushConstant) {
      if (variable.used || !reflection_.push_constants) read_push_constants(variable.id);
    } else {
      read_binding(variable);
    }
    return !overflowed_;
  }

 private:
  /// A type with its array dimensions taken off.
  struct Element {
    Id type = 0;
    std::vector<ArrayDimension> array;
  };

  [[nodiscard]] Element element_of(Id type) const {
    Element element{type};
    while (!cross_.get_type(element.type).array.empty()) {
      const SPIRType& array = cross_.get_type(element.type);
      element.array.push_back(
          {array.array.back(), cross_.get_decoration(element.type, spv::DecorationArrayStride)});
      element.type = array.parent_type;
    }
    return element;
  }

  [[nodiscard]] Element element_in(Id variable) const {
    return element_of(cross_.get_type_from_variable(variable).parent_type);
  }

  [[nodiscard]] std::string name_of(Id variable, Id type) const {
    const std::string& name = cross_.get_name(variable);
    const bool is_block = cross_.get_type(type).basetype == SPIRType::Struct;
    return name.empty() && is_block ? cross_.get_name(type) : name;
  }

  [[nodiscard]] DataType data_type(Id id) const {
    const SPIRType& type = cross_.get_type(id);
    if (type.pointer) {
      const Id pointee = index_.definition(id)[3];
      const std::string_view name = index_.name(pointee);
      return {.name = std::string(name.empty() ? "address" : name), .base = BaseType::address, .bits = 64};
    }
    if (type.basetype != SPIRType::Struct) return numeric_type(index_, id);
    const std::string& name = cross_.get_name(id);
    return {.name = name.empty() ? "struct" : name, .base = BaseType::structure, .bits = 0};
  }

  std::uint32_t narrow(std::uint64_t value) {
    // With room to round a push range up.
    overflowed_ |= value > std::numeric_limits<std::uint32_t>::max() - 3;
    return static_cast<std::uint32_t>(value);
  }

  static std::uint64_t size_of(const Member& member) {
    const DataType& type = member.type;
    if (!member.array.empty()) return std::uint64_t{member.array[0].length} * member.array[0].stride;
    if (type.base == BaseType::structure) return end_of(member.members);
    if (type.columns > 1)
      return std::uint64_t{member.matrix_stride} * (member.row_major ? type.rows : type.columns);
    return type.rows * type.bits / 8;
  }

  std::vector<Member> members_of(Id structure) {
    std::vector<Member> members;
    const SPIRType& type = cross_.get_type(structure);
    if (type.pointer) return members;
    for (std::uint32_t at = 0; at < type.member_types.size(); ++at) {
      Element element = element_of(type.member_types[at]);
      Member member{.name = cross_.get_member_name(structure, at),
                    .type = data_type(element.type),
                    .offset = cross_.get_member_decoration(structure, at, spv::DecorationOffset),
                    .array = std::move(element.array),
                    .members = members_of(element.type)};
      if (member.type.columns > 1) {
        member.row_major = cross_.has_member_decoration(structure, at, spv::DecorationRowMajor);
        // A missing stride is the validator's to explain.
        member.matrix_stride =
            index_.decoration_value(structure, spirv::Decoration::MatrixStride, at).value_or(0);
      }
      member.size = narrow(member.offset + size_of(member)) - member.offset;
      if (!members.empty()) warn_of_overlap(members.back(), member);
      members.push_back(std::move(member));
    }
    return members;
  }

  /// Offsets are fixed at compile time, so specializing an array's length does not move what follows it.
  void warn_of_overlap(const Member& earlier, const Member& later) {
    if (earlier.array.empty() || earlier.offset >= later.offset) return;
    const ArrayDimension& outer = earlier.array[0];
    if (outer.length == 0 || earlier.offset + earlier.size - outer.stride < later.offset) return;
    reflection_.warnings.push_back(
        {.severity = Severity::warning,
         .code = codes::array_overlap,
         .message = fmt::format("at length {}, the array '{}' runs into '{}' at offset {}", outer.length,
                                earlier.name, later.name, later.offset)});
  }

  void read_push_constants(Id variable) {
    const Id type = element_in(variable).type;
    PushConstants block{.name = name_of(variable, type), .members = members_of(type)};
    if (!block.members.empty()) block.offset = std::ranges::min(block.members, {}, &Member::offset).offset;
    block.size = end_of(block.members) - block.offset;
    reflection_.push_constants = std::move(block);
  }

  [[nodiscard]] std::optional<DescriptorType> descriptor_type(const Variable& variable, Id id) const {
    const SPIRType& type = cross_.get_type(id);
    if (variable.storage == StorageClass::StorageBuffer ||
        cross_.has_decoration(id, spv::DecorationBufferBlock)) {
      return DescriptorType::storage_buffer;
    }
    if (variable.storage == StorageClass::Uniform) return DescriptorType::uniform_buffer;
    if (type.basetype == SPIRType::Sampler) return DescriptorType::sampler;
    if (type.basetype == SPIRType::AccelerationStructure) return DescriptorType::acceleration_structure;
    if (type.basetype != SPIRType::Image && type.basetype != SPIRType::SampledImage) return std::nullopt;
    const bool is_storage = type.image.sampled == 2;
    if (type.image.dim == spv::DimSubpassData) return DescriptorType::input_attachment;
    if (type.image.dim == spv::DimBuffer) {
      return is_storage ? DescriptorType::storage_texel_buffer : DescriptorType::uniform_texel_buffer;
    }
    if (type.basetype == SPIRType::SampledImage) return DescriptorType::combined_image_sampler;
    return is_storage ? DescriptorType::storage_image : DescriptorType::sampled_image;
  }

  void read_binding(const Variable& variable) {
    const Element element = element_in(variable.id);
    const std::optional<DescriptorType> descriptor = descriptor_type(variable, element.type);
    if (!descriptor || !cross_.has_decoration(variable.id, spv::DecorationBinding)) {
      if (!variable.used) return;
      reflection_.warnings.push_back(
          {.severity = Severity::warning,
           .code = codes::not_reflected,
           .message = fmt::format("{} is left out of reflection: it has no binding, or is no descriptor",
                                  index_.describe(variable.id))});
      return;
    }
    Binding binding{.set = cross_.get_decoration(variable.id, spv::DecorationDescriptorSet),
                    .binding = cross_.get_decoration(variable.id, spv::DecorationBinding),
                    .name = name_of(variable.id, element.type),
                    .type = *descriptor,
                    .members = members_of(element.type),
                    .used = variable.used};
    for (const ArrayDimension& dimension : element.array) {
      binding.count = narrow(std::uint64_t{binding.count} * dimension.length);
    }
    binding.size = end_of(binding.members);

    const SPIRType& type = cross_.get_type(element.type);
    if (type.basetype == SPIRType::Image || type.basetype == SPIRType::SampledImage) {
      binding.image = ImageType{.dimension = dimension_of(type.image.dim),
                                .texel = numeric_type(index_, type.image.type).base,
                                .arrayed = type.image.arrayed,
                                .multisampled = type.image.ms,
                                .depth = type.image.depth,
                                .format = std::string(format_qualifier(type.image.format))};
    }
    if (binding.type == DescriptorType::storage_buffer || binding.type == DescriptorType::storage_image ||
        binding.type == DescriptorType::storage_texel_buffer) {
      const spirv_cross::Bitset access = type.basetype == SPIRType::Struct
                                             ? cross_.get_buffer_block_flags(variable.id)
                                             : cross_.get_decoration_bitset(variable.id);
      binding.readable = !access.get(spv::DecorationNonReadable);
      binding.writable = !access.get(spv::DecorationNonWritable);
    }
    reflection_.bindings.push_back(std::move(binding));
  }

  /// `target` is a variable, or the struct that has the member.
  [[nodiscard]] InterfaceVariable interface_variable(const std::string& name, const Element& element,
                                                     Id target, spirv::Word member = spirv::no_member) const {
    using enum spirv::Decoration;
    InterfaceVariable variable{.name = name,
                               .type = data_type(element.type),
                               .location = index_.decoration_value(target, Location, member),
                               .component = index_.decoration_value(target, Component, member).value_or(0)};
    for (const ArrayDimension& dimension : element.array) variable.array_lengths.push_back(dimension.length);
    if (const std::optional<spirv::Word> built_in = index_.decoration_value(target, BuiltIn, member))
      variable.built_in = spirv::name_of(spirv::OperandKind::BuiltIn, *built_in);
    return variable;
  }

  /// A block whose members are built-ins or have locations of their own is listed member by member.
  void read_interface(Id id, std::vector<InterfaceVariable>& list) const {
    const Element element = element_in(id);
    const SPIRType& type = cross_.get_type(element.type);
    const bool by_member = !type.member_types.empty() &&
                           (cross_.has_member_decoration(element.type, 0, spv::DecorationBuiltIn) ||
                            cross_.has_member_decoration(element.type, 0, spv::DecorationLocation));
    if (!by_member) return list.push_back(interface_variable(name_of(id, element.type), element, id));
    for (std::uint32_t at = 0; at < type.member_types.size(); ++at) {
      Element member = element_of(type.member_types[at]);
      member.array.insert(member.array.begin(), element.array.begin(), element.array.end());
      list.push_back(interface_variable(cross_.get_member_name(element.type, at), member, element.type, at));
    }
  }

  const spirv::Index& index_;
  spirv_cross::Compiler cross_;
  Reflection& reflection_;
  bool overflowed_ = false;
};

}  // namespace

DataType numeric_type(const spirv::Index& index, Id id) {
  DataType type;
  spirv::Instruction part = index.definition(id);
  if (part.op() == Op::TypeMatrix) {
    type.columns = part[3];
    part = index.definition(part[2]);
  }
  if (part.op() == Op::TypeVector) {
    type.rows = part[3];
    part = index.definition(part[2]);
  }
  if (part.op() == Op::TypeBool) {
    type.base = BaseType::boolean;
  } else {
    if (part.op() == Op::TypeInt)
      type.base = part[3] != 0 ? BaseType::signed_integer : BaseType::unsigned_integer;
    type.bits = part[2];
  }
  const ScalarSpelling spelling = spell_scalar(part, type);
  if (type.columns > 1) {
    type.name = fmt::format("{}mat{}", spelling.prefix, type.columns);
    if (type.rows != type.columns) type.name += fmt::format("x{}", type.rows);
  } else {
    type.name = type.rows > 1 ? fmt::format("{}vec{}", spelling.prefix, type.rows) : spelling.scalar;
  }
  return type;
}

Result<void> describe_resources(const spirv::Index& index, ReflectableModule declarations,
                                Reflection& reflection) {
  try {
    ResourceReader reader(index, std::move(declarations.words), reflection);
    for (const Variable& variable : declarations.variables) {
      if (!reader.read(variable)) {
        return fail(codes::resource_too_large,
                    fmt::format("{} is larger than 4 GiB", index.describe(variable.id)));
      }
    }
  } catch (const spirv_cross::CompilerError& error) {
    return fail(codes::reflection_failed,
                fmt::format("SPIRV-Cross cannot read the module's types: {}", error.what()));
  }
  return {};
}

}  // namespace kiln::reflection
