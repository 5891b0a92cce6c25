#include "engine/layer/sources/fold_bitcasts.hpp"

#include <algorithm>

#include "shadergen/passes/optimize/optimize.hpp"
#include "shadergen/spirv/rewriter.hpp"

namespace kiln::layer {
namespace {

using spirv::Id;
using spirv::Instruction;
using spirv::Op;

/// Moves one cast up through the instructions that only move bits. The optimizer then merges what is
/// repeated.
class CastMover {
 public:
  CastMover(const spirv::Index& index, spirv::Rewriter& rewriter, Instruction cast)
      : index_(index),
        rewriter_(rewriter),
        place_(rewriter.before(cast)),
        scalar_(index.scalar_of(cast[1])[1]) {}

  Id retyped(Id value) {
    const Id type = type_for(value);
    if (index_.type_of(value) == type) return value;
    const Instruction made = index_.definition(value);
    if (steps_left_ == 0) return place_.value(Op::Bitcast, type, value);
    --steps_left_;
    if (made.op() == Op::Constant && is_plain_number(made[3])) return rewriter_.constant(type, made[3]);
    if (made.op() == Op::Bitcast && has_words(index_, made[3])) return retyped(made[3]);
    if (made.op() == Op::CompositeExtract && has_words(index_, made[3]))
      return place_.value(made.op(), type, retyped(made[3]), made[4]);
    if (made.op() == Op::VectorShuffle) {
      const Id first = retyped(made[3]);
      return place_.value(made.op(), type, first, retyped(made[4]), made.words(5));
    }
    if (made.op() != Op::CompositeConstruct && made.op() != Op::ConstantComposite)
      return place_.value(Op::Bitcast, type, value);
    std::vector<Id> parts;
    for (const Id part : made.words(3)) parts.push_back(retyped(part));
    return place_.value(Op::CompositeConstruct, type, spirv::Words(parts));
  }

  /// Whether it is a 32-bit number, or a vector of them.
  static bool has_words(const spirv::Index& index, Id value) {
    const Id type = index.type_of(value);
    const Instruction scalar = index.scalar_of(type);
    return index.definition(type).op() != Op::TypeMatrix &&
           (scalar.op() == Op::TypeInt || scalar.op() == Op::TypeFloat) && scalar[2] == 32;
  }

 private:
  Id type_for(Id value) {
    const Instruction type = index_.definition(index_.type_of(value));
    return type.op() == Op::TypeVector ? rewriter_.type(Op::TypeVector, {scalar_, type[3]}) : scalar_;
  }

  /// GLSL cannot spell a NaN, and a compiler may flush a denormal literal.
  [[nodiscard]] bool is_plain_number(spirv::Word bits) const {
    const spirv::Word exponent = bits >> 23 & 0xFF;
    return index_.definition(scalar_).op() != Op::TypeFloat || bits == 0 ||
           (exponent != 0 && exponent != 0xFF);
  }

  const spirv::Index& index_;
  spirv::Rewriter& rewriter_;
  spirv::Rewriter::Place place_;
  Id scalar_;
  int steps_left_ = 32;
};

}  // namespace

std::vector<spirv::Word> with_bitcasts_folded(spirv::Words words) {
  Result<spirv::Module> module = spirv::parse(words);
  if (!module) return {words.begin(), words.end()};
  const spirv::Index index(*module);
  std::vector<Instruction> casts;
  for (const Instruction instruction : (*module)[spirv::Section::functions]) {
    if (instruction.op() == Op::Bitcast && CastMover::has_words(index, instruction[2]) &&
        CastMover::has_words(index, instruction[3]))
      casts.push_back(instruction);
  }
  // Optimizing would cost any other module its variables and functions.
  const auto casts_a_cast = [&](Instruction cast) { return index.definition(cast[3]).op() == Op::Bitcast; };
  if (std::ranges::none_of(casts, casts_a_cast)) return {words.begin(), words.end()};

  spirv::Rewriter rewriter(*module, index);
  for (const Instruction cast : casts) {
    const Id value = CastMover(index, rewriter, cast).retyped(cast[3]);
    rewriter.replace(cast).emit(Op::CopyObject, cast[1], cast[2], value);
  }
  rewriter.commit();
  return optimize(*module).value_or(std::vector(words.begin(), words.end()));
}

}  // namespace kiln::layer
