// Only memory that the host can see may have offsets and strides. Elsewhere each pointer type is redirected
// to an undecorated twin of its pointee. Values keep their types, and convert as they are loaded and stored.
#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "shadergen/passes/legalize/passes.hpp"

namespace kiln::passes {
namespace {

constexpr const char* layout_vuid = "VUID-StandaloneSpirv-None-10684";
constexpr Rule explicit_layout{codes::explicit_layout, layout_vuid,
                               "give it an undecorated twin of the type"};
constexpr Rule layout_initializer{codes::explicit_layout_initializer, layout_vuid};
constexpr Rule stray_stride{codes::array_stride_stray, layout_vuid, "drop the stride"};

bool is_aggregate(Instruction type) { return type.op() == Op::TypeStruct || type.op() == Op::TypeArray; }

Words parts_of(Instruction aggregate) {
  return aggregate.op() == Op::TypeStruct ? aggregate.words(2) : aggregate.words(2).first(1);
}

class LayoutStripper {
 public:
  explicit LayoutStripper(Legalizer& legalizer) : legalizer_(legalizer), index_(legalizer.index()) {}

  void strip() {
    find_laid_out_types();
    for_each_instruction([&](Instruction instruction) {
      if (instruction.op() == Op::Variable) inspect_variable(instruction);
    });
    if (classes_.empty()) return;
    for_each_instruction([&](Instruction instruction) { rewrite(instruction); });
    name_twins();
  }

 private:
  template <class Visit>
  void for_each_instruction(const Visit& visit) {
    for (const Section section : {Section::globals, Section::functions}) {
      for (const Instruction instruction : legalizer_.module[section]) visit(instruction);
    }
  }

  void find_laid_out_types() {
    for (const Instruction type : legalizer_.module[Section::globals]) {
      if (type.op() == Op::Variable && type.as<StorageClass>(3) == StorageClass::Workgroup) {
        workgroup_blocks_ |=
            index_.has_decoration(index_.without_arrays(index_.pointee_of(type[2])), Decoration::Block) &&
            declares(legalizer_.module, Capability::WorkgroupMemoryExplicitLayoutKHR);
      }
      if (!is_aggregate(type)) continue;
      bool laid_out = std::ranges::any_of(parts_of(type), [&](Id part) { return twins_.contains(part); });
      index_.for_each_annotation(type[1], [&](const Annotation& annotation) {
        using enum Decoration;
        const Decoration found = annotation.decoration;
        laid_out |= found == Offset || found == ArrayStride || found == MatrixStride || found == Block ||
                    found == BufferBlock;
      });
      if (laid_out) twins_.emplace(type[1], 0);
    }
  }

  [[nodiscard]] bool forbids_layout(StorageClass storage) const {
    if (storage == StorageClass::Workgroup) return !workgroup_blocks_;
    return (storage == StorageClass::Function || storage == StorageClass::Private) && !legalizer_.below(5);
  }

  void inspect_variable(Instruction variable) {
    const auto storage = variable.as<StorageClass>(3);
    if (!forbids_layout(storage)) return;
    if (const Annotation* stride = index_.find_annotation(variable[1], Decoration::ArrayStride)) {
      legalizer_.report(stray_stride, variable[2],
                        "the pointer type of {0} has an ArrayStride, which its storage class forbids");
      legalizer_.edit().remove(stride->instruction);
    }
    if (!twins_.contains(index_.pointee_of(variable[2]))) return;
    legalizer_.report(explicit_layout, variable[2], "the {1} variable {0} has a type with explicit layout",
                      name_of(OperandKind::StorageClass, word(storage)));
    classes_.insert(storage);
  }

  /// The type itself if it has no layout. A twin is declared right after its original.
  Id twin_of(Id id) {
    const auto found = twins_.find(id);
    if (found == twins_.end()) return id;
    if (found->second != 0) return found->second;
    const Instruction type = index_.definition(id);
    std::vector<Word> operands(type.words(2).begin(), type.words(2).end());
    for (std::size_t part = 0; part < parts_of(type).size(); ++part) operands[part] = twin_of(operands[part]);
    Rewriter& edit = legalizer_.edit();
    const Id twin = found->second = edit.new_id();
    edit.after(type).emit(type.op(), twin, operands);
    index_.for_each_annotation(id, [&](const Annotation& annotation) {
      if (annotation.decoration != Decoration::RelaxedPrecision || annotation.member == no_member) return;
      edit.decorate(twin, annotation.decoration, annotation.member);
    });
    return twin;
  }

  /// Besides helping debuggers, this suits Mesa 22, which refuses OpCopyLogical between differently named
  /// structs.
  void name_twins() {
    for (const Instruction name : legalizer_.module[Section::names]) {
      if (const auto found = twins_.find(name[1]); found != twins_.end() && found->second != 0)
        legalizer_.edit().append(Section::names).emit(name.op(), found->second, name.words(2));
    }
  }

  /// What a pointer value will point at.
  Id new_pointee(Id pointer) {
    const Id pointee = index_.pointee_of(pointer);
    return classes_.contains(index_.storage_of(pointer)) ? twin_of(pointee) : pointee;
  }

  /// `type` is the one that the constant should have. Following it, and not the constant, bounds the
  /// recursion.
  Id twin_constant(Id id, Id type) {
    const Instruction constant = index_.definition(id);
    if (!twins_.contains(type) || constant[1] != type) return id;
    if (const auto known = constants_.find(id); known != constants_.end()) return known->second;
    if ((!is_constant(constant.op()) && constant.op() != Op::Undef) || constant.op() == Op::SpecConstantOp) {
      legalizer_.report(
          layout_initializer, id,
          "{0} initializes a variable that may not have explicit layout, and cannot be converted");
      return id;
    }
    std::vector<Word> parts;
    for (const Id part : constant.words(3))
      parts.push_back(twin_constant(part, index_.part_type(type, word(parts.size()))));
    const Id twin = constants_[id] = legalizer_.edit().new_id();
    legalizer_.edit().after(constant).emit(constant.op(), twin_of(type), twin, parts);
    return twin;
  }

  void rewrite(Instruction instruction) {
    switch (instruction.op()) {
      case Op::TypePointer:
        if (classes_.contains(instruction.as<StorageClass>(2)) && twins_.contains(instruction[3])) {
          legalizer_.edit()
              .replace(instruction)
              .emit(Op::TypePointer, instruction[1], instruction[2], twin_of(instruction[3]));
        }
        break;
      case Op::Variable:
        if (instruction[4] != 0 && classes_.contains(instruction.as<StorageClass>(3))) {
          legalizer_.edit().set_word(instruction, 4,
                                     twin_constant(instruction[4], index_.pointee_of(instruction[2])));
        }
        break;
      case Op::Load:
        if (const Id twin = new_pointee(instruction[3]); twin != index_.pointee_of(instruction[3])) {
          const Rewriter::Place place = legalizer_.edit().replace(instruction);
          place.emit(Op::CopyLogical, instruction[1], instruction[2],
                     place.value(Op::Load, twin, instruction.words(3)));
        }
        break;
      case Op::Store:
        if (const Id twin = new_pointee(instruction[1]); twin != index_.pointee_of(instruction[1])) {
          const Rewriter::Place place = legalizer_.edit().replace(instruction);
          place.emit(Op::Store, instruction[1], place.value(Op::CopyLogical, twin, instruction[2]),
                     instruction.words(3));
        }
        break;
      case Op::CopyMemory:
        if (const Id to = new_pointee(instruction[1]), from = new_pointee(instruction[2]);
            to != from && index_.pointee_of(instruction[1]) == index_.pointee_of(instruction[2])) {
          split_copy_memory(legalizer_, instruction, to, from);
        }
        break;
      default:
        break;
    }
  }

  Legalizer& legalizer_;
  const Index& index_;
  /// A key for each type with a layout anywhere in it. The twin is 0 until it is needed.
  std::unordered_map<Id, Id> twins_;
  std::unordered_map<Id, Id> constants_;
  /// Those with a variable at fault. All their pointers change, since any may be derived from it.
  std::unordered_set<StorageClass> classes_;
  bool workgroup_blocks_ = false;
};

}  // namespace

void strip_explicit_layouts(Legalizer& legalizer) { LayoutStripper(legalizer).strip(); }

}  // namespace kiln::passes
