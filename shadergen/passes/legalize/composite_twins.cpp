// One GLSL type becomes a SPIR-V type for each layout, and its bools become integers in a block. glslang
// often uses one such twin for another: in `?:`, in comparisons and constructors, and in copies of bool
// arrays.
#include <algorithm>
#include <map>

#include "shadergen/passes/legalize/glslang_faults.hpp"
#include "shadergen/passes/legalize/number_writer.hpp"

namespace kiln::passes {
namespace {

constexpr const char* spirv_type_rules = "SPIR-V: Instructions";
constexpr Rule twin_mismatch{codes::composite_mismatch, spirv_type_rules, "convert it"};
constexpr Rule twin_too_large{codes::composite_too_large, spirv_type_rules};

/// From the closest to the farthest, so that a composite is as far as its farthest part.
enum class Kinship : std::uint8_t { same, other_layout, other_bools, none };

class TwinConverter {
 public:
  explicit TwinConverter(Legalizer& legalizer) : legalizer_(legalizer), index_(legalizer.index()) {}

  void run() {
    for (const Function& function : index_.functions()) {
      return_type_ = index_.type_of(function.id);
      for (const Instruction instruction : function.code) inspect(instruction);
    }
  }

 private:
  void inspect(Instruction instruction) {
    user_ = instruction;
    switch (user_.op()) {
      case Op::Store:
        return expect(2, index_.pointee_of(user_[1]));
      case Op::ReturnValue:
        return expect(1, return_type_);
      case Op::Select:
        expect_bool(3);
        expect(4, user_[1]);
        return expect(5, user_[1]);
      case Op::CompositeConstruct:
        for (Word at = 3; at < user_.size(); ++at) expect(at, index_.part_type(user_[1], at - 3));
        return;
      case Op::FunctionCall:
        for (Word at = 4; at < user_.size(); ++at)
          expect(at, index_.definition(index_.definition(user_[3])[4])[at - 1]);
        return;
      case Op::CompositeExtract:
        return mend_extraction();
      case Op::CopyLogical:
        return mend_copy();
      case Op::IEqual:
      case Op::LogicalEqual:
        return mend_comparison(Op::LogicalEqual);
      case Op::INotEqual:
      case Op::LogicalNotEqual:
        return mend_comparison(Op::LogicalNotEqual);
      default:
        return;
    }
  }

  void expect(Word at, Id type) {
    const Id given = index_.type_of(user_[at]);
    if (!needs_conversion(given, type)) return;
    Rewriter& edit = legalizer_.edit();
    edit.set_word(user_, at, convert(edit.before(user_), user_[at], given, type));
  }

  void expect_bool(Word at) {
    const std::optional<NumberType> given = number_type(index_, index_.type_of(user_[at]));
    if (!given || !is_block_bool(*given)) return;
    report();
    NumberWriter writer(legalizer_.edit(), legalizer_.edit().before(user_));
    legalizer_.edit().set_word(user_, at,
                               writer.convert(user_[at], *given, given->with(NumberType::Kind::boolean)));
  }

  void mend_extraction() {
    const Id found = extracted_type(index_, user_);
    if (!needs_conversion(found, user_[1])) return;
    const Rewriter::Place place = legalizer_.edit().replace(user_);
    const Id part = place.value(Op::CompositeExtract, found, user_.words(3));
    place.emit(Op::CopyObject, user_[1], user_[2], convert(place, part, found, user_[1]));
  }

  void mend_copy() {
    const Id given = index_.type_of(user_[3]);
    const Kinship found = kinship(given, user_[1]);
    if (found != Kinship::same && found != Kinship::other_bools) return;
    report();
    const Rewriter::Place place = legalizer_.edit().replace(user_);
    place.emit(Op::CopyObject, user_[1], user_[2], convert(place, user_[3], given, user_[1]));
  }

  void mend_comparison(Op logical) {
    const Id left = index_.type_of(user_[3]);
    if (!number_type(index_, left) || kinship(left, index_.type_of(user_[4])) != Kinship::other_bools) return;
    expect_bool(3);
    expect_bool(4);
    legalizer_.edit().replace(user_).emit(logical, user_.words(1));
  }

  bool needs_conversion(Id from, Id to) {
    if (const Kinship found = kinship(from, to); found == Kinship::same || found == Kinship::none)
      return false;
    report();
    return true;
  }

  void report() {
    legalizer_.report(twin_mismatch, user_, "{0} takes a value as another layout of its type");
  }

  static bool is_block_bool(NumberType type) {
    return type.kind == NumberType::Kind::unsigned_integer && type.bits == 32;
  }

  Kinship kinship(Id a, Id b) {
    if (a == b) return Kinship::same;
    if (const auto known = kinships_.find({a, b}); known != kinships_.end()) return known->second;
    const Kinship found = compare(index_.definition(a), index_.definition(b));
    return kinships_[{a, b}] = found;
  }

  Kinship compare(Instruction a, Instruction b) {
    if (a.op() == Op::TypeArray && b.op() == Op::TypeArray && a[3] == b[3])
      return std::max(Kinship::other_layout, kinship(a[2], b[2]));
    if (a.op() == Op::TypeStruct && b.op() == Op::TypeStruct && a.size() == b.size()) {
      Kinship farthest = Kinship::other_layout;
      for (Word at = 2; at < a.size(); ++at) farthest = std::max(farthest, kinship(a[at], b[at]));
      return farthest;
    }
    const auto stores = [](std::optional<NumberType> kept, std::optional<NumberType> real) {
      return kept && is_block_bool(*kept) && real == kept->with(NumberType::Kind::boolean);
    };
    const std::optional<NumberType> first = number_type(index_, result_of(a));
    const std::optional<NumberType> second = number_type(index_, result_of(b));
    return stores(first, second) || stores(second, first) ? Kinship::other_bools : Kinship::none;
  }

  Id convert(const Rewriter::Place& place, Id value, Id from, Id to) {
    if (from == to) return value;
    // Below 1.4, a later pass spells this out.
    if (kinship(from, to) == Kinship::other_layout) return place.value(Op::CopyLogical, to, value);
    const std::optional<NumberType> source = number_type(index_, from);
    const std::optional<NumberType> wanted = number_type(index_, to);
    if (source && wanted) return NumberWriter(legalizer_.edit(), place).convert(value, *source, *wanted);

    std::vector<Id> parts(take_parts(index_.definition(to)));
    for (Word part = 0; part < parts.size(); ++part) {
      const Id type = index_.part_type(from, part);
      parts[part] = convert(place, place.value(Op::CompositeExtract, type, value, part), type,
                            index_.part_type(to, part));
    }
    return place.value(Op::CompositeConstruct, to, parts);
  }

  /// How many parts an array or a struct has, or 0 once it has been refused.
  std::size_t take_parts(Instruction type) {
    const std::optional<std::uint64_t> count =
        type.op() == Op::TypeStruct ? type.size() - 2 : index_.constant_value(type[3]);
    if (count && *count <= parts_left_ && *count + 3 <= max_instruction_words) {
      parts_left_ -= *count;
      return *count;
    }
    if (std::exchange(refused_, user_) != user_) {
      legalizer_.report(
          twin_too_large, user_,
          "{0} copies the bools of a block, and cannot be spelt out: an array is too long, or its "
          "length is a specialization constant");
    }
    return 0;
  }

  Legalizer& legalizer_;
  const Index& index_;
  Instruction user_;
  Instruction refused_;
  Id return_type_ = 0;
  std::map<std::pair<Id, Id>, Kinship> kinships_;
  /// Over the whole module, so that a few nested arrays cannot ask for gigabytes.
  std::uint64_t parts_left_ = 1 << 18;
};

}  // namespace

void convert_composite_twins(Legalizer& legalizer) {
  if (is_from_glslang(legalizer.module)) TwinConverter(legalizer).run();
}

}  // namespace kiln::passes
