#include "shadergen/passes/reflect/declarations.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include <fmt/core.h>

#include "shadergen/base/error.hpp"

namespace kiln::reflection {
namespace {

using spirv::Decoration;
using spirv::Id;
using spirv::Instruction;
using spirv::Op;
using spirv::Section;
using spirv::Word;

constexpr std::array reflected_decorations{
    Decoration::Block,         Decoration::BufferBlock, Decoration::RowMajor,    Decoration::ArrayStride,
    Decoration::MatrixStride,  Decoration::BuiltIn,     Decoration::NonWritable, Decoration::NonReadable,
    Decoration::Location,      Decoration::Component,   Decoration::Binding,     Decoration::Offset,
    Decoration::DescriptorSet,
};

class Extractor {
 public:
  Extractor(const spirv::Index& index, const Constants& constants)
      : index_(index), constants_(constants), copied_(index.module().bound) {
    out_.bound = index.module().bound;
    out_.version = {1, 3};
    uint_ = out_.new_id();
    globals().emit(Op::TypeInt, uint_, 32, 0);
    out_[Section::entry_points].emit(Op::EntryPoint, spirv::ExecutionModel::GLCompute, out_.new_id(),
                                     std::string_view("main"));
  }

  Result<ReflectableModule> run(std::span<const Variable> variables) {
    ReflectableModule declarations;
    for (const Variable& variable : variables) {
      const Instruction definition = index_.definition(variable.id);
      obstacle_ = definition.op();
      if (is_well_typed(definition) && copy_type(definition[1])) {
        globals().emit(Op::Variable, definition[1], variable.id, variable.storage);
        finish_copy(variable.id);
        declarations.variables.push_back(variable);
      } else if (!bad_length_.empty()) {
        return fail(codes::array_length,
                    fmt::format("an array in {} has {}", index_.describe(variable.id), bad_length_));
      } else {
        declarations.warnings.push_back(
            {.severity = Severity::warning,
             .code = codes::not_reflected,
             .message = fmt::format("{} is left out of reflection: SPIRV-Cross does not know its kind of {}",
                                    index_.describe(variable.id), spirv::name_of(obstacle_))});
      }
    }
    copy_names();
    declarations.words = out_.words();
    return declarations;
  }

 private:
  spirv::Code& globals() { return out_[Section::globals]; }

  [[nodiscard]] bool has_member(Id type, Word member) const {
    return is_struct(type) && member < index_.definition(type).size() - 2;
  }

  [[nodiscard]] bool is_struct(Id type) const { return index_.definition(type).op() == Op::TypeStruct; }

  /// SPIRV-Cross asserts that a storage buffer is a struct.
  [[nodiscard]] bool is_well_typed(Instruction variable) const {
    const Instruction pointer = index_.definition(variable[1]);
    if (variable.op() != Op::Variable || pointer.op() != Op::TypePointer || pointer[2] != variable[3])
      return false;
    return variable.as<spirv::StorageClass>(3) != spirv::StorageClass::StorageBuffer ||
           is_struct(index_.without_arrays(pointer[3]));
  }

  [[nodiscard]] bool is_numeric(Id type) const {
    const Op op = index_.definition(type).op();
    return op == Op::TypeBool || op == Op::TypeInt || op == Op::TypeFloat || op == Op::TypeVector;
  }

  /// The parser has bounded this recursion.
  bool copy_type(Id id) {
    const Instruction type = index_.definition(id);
    if (!type || type[1] != id) return false;
    if (copied_[id]) return true;
    obstacle_ = type.op();
    if (type.op() == Op::TypePointer &&
        type.as<spirv::StorageClass>(2) == spirv::StorageClass::PhysicalStorageBuffer) {
      globals().emit(Op::TypePointer, id, type[2], uint_);
    } else if (type.op() == Op::TypeArray) {
      const std::optional<Word> length = length_of(type);
      if (!length || !copy_type(type[2])) return false;
      const Id constant = out_.new_id();
      globals().emit(Op::Constant, uint_, constant, *length);
      globals().emit(Op::TypeArray, id, type[2], constant);
    } else if (type.op() == Op::TypeFloat && type[2] == 8) {
      // Only its size matters to SPIRV-Cross: scalars are described from the original.
      globals().emit(Op::TypeInt, id, 8, 0);
    } else if (copy_parts(type)) {
      globals().append(type.words());
    } else {
      return false;
    }
    finish_copy(id);
    return true;
  }

  bool copy_parts(Instruction type) {
    switch (type.op()) {
      case Op::TypeVoid:
      case Op::TypeBool:
      case Op::TypeSampler:
      case Op::TypeAccelerationStructureKHR:
        return true;
      case Op::TypeInt:
      case Op::TypeFloat:
        return type[2] == 8 || type[2] == 16 || type[2] == 32 || type[2] == 64;
      case Op::TypeVector:
      case Op::TypeMatrix:
        return type[3] >= 2 && type[3] <= 4 && is_numeric(type[2]) && copy_type(type[2]);
      case Op::TypeSampledImage:
        return index_.definition(type[2]).op() == Op::TypeImage && copy_type(type[2]);
      case Op::TypeImage:
      case Op::TypeRuntimeArray:
        return copy_type(type[2]);
      case Op::TypePointer:
        return copy_type(type[3]);
      case Op::TypeStruct:
        return std::ranges::all_of(type.words(2), [&](Id member) { return copy_type(member); });
      default:
        return false;
    }
  }

  std::optional<Word> length_of(Instruction array) {
    const std::optional<ScalarConstant> length = constants_.scalar(array[3]);
    if (!length) {
      bad_length_ = "an undefined length, as after a division by zero";
      return std::nullopt;
    }
    const bool is_signed = index_.definition(index_.type_of(array[3]))[3] != 0;
    const std::int64_t value = is_signed ? length->as_signed() : static_cast<std::int64_t>(length->bits);
    if (value > 0 && value <= std::numeric_limits<Word>::max()) return static_cast<Word>(value);
    bad_length_ = fmt::format("the length {}", value);
    return std::nullopt;
  }

  void finish_copy(Id id) {
    copied_[id] = true;
    index_.for_each_annotation(id, [&](const spirv::Annotation& annotation) {
      if (std::ranges::find(reflected_decorations, annotation.decoration) == reflected_decorations.end())
        return;
      if (annotation.decoration == Decoration::BufferBlock && !is_struct(id)) return;
      spirv::Code& annotations = out_[Section::annotations];
      if (annotation.member == spirv::no_member) {
        annotations.emit(Op::Decorate, id, annotation.decoration, annotation.parameters);
      } else if (has_member(id, annotation.member)) {
        annotations.emit(Op::MemberDecorate, id, annotation.member, annotation.decoration,
                         annotation.parameters);
      }
    });
  }

  void copy_names() {
    for (const Instruction name : index_.module()[Section::names]) {
      if (name[1] >= copied_.size() || !copied_[name[1]]) continue;
      if (name.op() == Op::Name || (name.op() == Op::MemberName && has_member(name[1], name[2]))) {
        out_[Section::names].append(name.words());
      }
    }
  }

  const spirv::Index& index_;
  const Constants& constants_;
  spirv::Module out_;
  Id uint_ = 0;
  std::vector<bool> copied_;
  /// Why the latest copy failed: a type that SPIRV-Cross does not know, or an array's length.
  Op obstacle_{};
  std::string bad_length_;
};

}  // namespace

Result<ReflectableModule> extract_declarations(const spirv::Index& index, const Constants& constants,
                                               std::span<const Variable> variables) {
  return Extractor(index, constants).run(variables);
}

}  // namespace kiln::reflection
