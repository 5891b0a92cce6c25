// SPIR-V 1.4 added operations on whole composites. Below it they are spelt out member by member.
#include <algorithm>

#include "shadergen/passes/legalize/passes.hpp"

namespace kiln::passes {
namespace {

constexpr const char* spirv_1_4_changes = "SPIR-V: changes in 1.4";
constexpr Rule composite_operation{codes::composite_operation, spirv_1_4_changes, "do it member by member"};
constexpr Rule composite_too_large{codes::composite_too_large, spirv_1_4_changes};

/// Over the whole module, so that a few nested arrays cannot ask for gigabytes.
constexpr std::uint64_t max_expanded_members = 1 << 18;

class CompositeExpander {
 public:
  CompositeExpander(Legalizer& legalizer, Instruction original, std::uint64_t& budget)
      : index_(legalizer.index()),
        edit_(legalizer.edit()),
        place_(edit_.replace(original)),
        constant_(original.op() == Op::SpecConstantOp),
        budget_(budget) {}

  /// False if an array's length is specializable, or the budget ran out.
  [[nodiscard]] bool succeeded() const { return succeeded_; }

  Id copy(Id to_type, Id from_type, Id value, Id result) {
    std::vector<Id> parts(member_count(to_type));
    for (Word member = 0; member < parts.size() && succeeded_; ++member) {
      const Id to = index_.part_type(to_type, member);
      const Id from = index_.part_type(from_type, member);
      parts[member] = extract(from, value, member);
      if (to != from) parts[member] = copy(to, from, parts[member], edit_.new_id());
    }
    return construct(to_type, result, parts);
  }

  Id select(Id type, Id condition, Id if_true, Id if_false, Id result) {
    const Instruction definition = index_.definition(type);
    // A constant goes by components, as a new type for its mask would be declared too late for it.
    const bool is_vector = definition.op() == Op::TypeVector;
    if (is_vector && !constant_) {
      const Word count = std::min(definition[3], 16U);
      const Id mask_type = edit_.type(Op::TypeVector, {edit_.type(Op::TypeBool, {}), count});
      const Id mask = construct(mask_type, edit_.new_id(), std::vector<Id>(count, condition));
      return operate(Op::Select, type, result, {mask, if_true, if_false});
    }
    if (!is_vector && !is_memberwise(definition.op()))
      return operate(Op::Select, type, result, {condition, if_true, if_false});
    std::vector<Id> parts(member_count(type));
    for (Word member = 0; member < parts.size() && succeeded_; ++member) {
      const Id part = index_.part_type(type, member);
      const Id first = extract(part, if_true, member);
      const Id second = extract(part, if_false, member);
      parts[member] = select(part, condition, first, second, edit_.new_id());
    }
    return construct(type, result, parts);
  }

  static bool is_memberwise(Op type) {
    return type == Op::TypeStruct || type == Op::TypeArray || type == Op::TypeMatrix;
  }

 private:
  std::size_t member_count(Id id) {
    const Instruction type = index_.definition(id);
    std::optional<std::uint64_t> count;
    if (type.op() == Op::TypeStruct) count = type.size() - 2;
    if (type.op() == Op::TypeMatrix || type.op() == Op::TypeVector) count = type[3];
    if (type.op() == Op::TypeArray) count = index_.constant_value(type[3]);
    succeeded_ &= count && *count <= budget_ && *count + 3 <= max_instruction_words;
    if (!succeeded_) return 0;
    budget_ -= *count;
    return *count;
  }

  Id operate(Op op, Id type, Id result, std::initializer_list<Word> operands) {
    if (constant_) {
      place_.emit(Op::SpecConstantOp, type, result, op, Words(operands));
    } else {
      place_.emit(op, type, result, Words(operands));
    }
    return result;
  }

  Id extract(Id type, Id composite, Word member) {
    return operate(Op::CompositeExtract, type, edit_.new_id(), {composite, member});
  }

  Id construct(Id type, Id result, const std::vector<Id>& parts) {
    place_.emit(constant_ ? Op::SpecConstantComposite : Op::CompositeConstruct, type, result, parts);
    return result;
  }

  const Index& index_;
  Rewriter& edit_;
  Rewriter::Place place_;
  bool constant_;
  std::uint64_t& budget_;
  bool succeeded_ = true;
};

bool needs_expansion(const Index& index, Id type, Id condition) {
  const Op op = index.definition(type).op();
  return CompositeExpander::is_memberwise(op) ||
         (op == Op::TypeVector && index.definition(index.type_of(condition)).op() == Op::TypeBool);
}

}  // namespace

void expand_composite_operations(Legalizer& legalizer) {
  if (!legalizer.below(4)) return;
  const Index& index = legalizer.index();
  std::uint64_t budget = max_expanded_members;
  for (const Section section : {Section::globals, Section::functions}) {
    for (const Instruction instruction : legalizer.module[section]) {
      const bool constant = instruction.op() == Op::SpecConstantOp;
      const Op op = constant ? instruction.as<Op>(3) : instruction.op();
      const std::uint32_t first = constant ? 4 : 3;
      if (op != Op::CopyLogical &&
          (op != Op::Select || !needs_expansion(index, instruction[1], instruction[first])))
        continue;
      CompositeExpander expansion(legalizer, instruction, budget);
      if (op == Op::Select) {
        expansion.select(instruction[1], instruction[first], instruction[first + 1], instruction[first + 2],
                         instruction[2]);
      } else {
        expansion.copy(instruction[1], index.type_of(instruction[first]), instruction[first], instruction[2]);
      }
      if (expansion.succeeded()) {
        legalizer.report(composite_operation, instruction,
                         "{0} works on a whole composite, which needs SPIR-V 1.4");
      } else {
        legalizer.report(
            composite_too_large, instruction,
            "{0} needs SPIR-V 1.4, and cannot be spelt out: an array is too long, or its length is a "
            "specialization constant");
      }
    }
  }
}

}  // namespace kiln::passes
