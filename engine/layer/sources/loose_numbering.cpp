#include "engine/layer/sources/loose_numbering.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace kiln::layer {
namespace {

using spirv::Op;
using spirv::Word;

/// The instructions of GLSL.std.450 that matter here.
enum class Standard : Word {
  sin = 13,
  cos = 14,
  pow = 26,
  exp = 27,
  log = 28,
  exp2 = 29,
  log2 = 30,
  sqrt = 31,
  mix = 46,
  fma = 50,
  /// Each one below this works on components.
  pack_snorm_4x8 = 54,
};

std::optional<double> folded(Standard function, double x, double y) {
  // clang-format off
  switch (function) {
    case Standard::sin: return std::sin(x);
    case Standard::cos: return std::cos(x);
    case Standard::pow: return std::pow(x, y);
    case Standard::exp: return std::exp(x);
    case Standard::log: return std::log(x);
    case Standard::exp2: return std::exp2(x);
    case Standard::log2: return std::log2(x);
    case Standard::sqrt: return std::sqrt(x);
    default: return std::nullopt;
  }
  // clang-format on
}

}  // namespace

Hash LooseNumbering::scalar_constant(spirv::Id type, spirv::Words bits) {
  const Instruction scalar = index().definition(type);
  if ((scalar.op() != Op::TypeFloat && scalar.op() != Op::TypeInt) || scalar[2] != 32)
    return ValueNumbering::scalar_constant(type, bits);
  const Word word = bits.empty() ? 0 : bits[0];
  if (scalar.op() == Op::TypeFloat) return algebra_.constant(std::bit_cast<float>(word));
  // A large integer is a seed or a mask, of which every bit counts.
  const auto integer = static_cast<std::int32_t>(word);
  return integer > 0xFFFF || integer < -0xFFFF ? mix(Op::Constant, word) : algebra_.constant(integer);
}

/// Which values it may be, whatever decides among them: a branch, a nest of branches or a select.
Hash LooseNumbering::chosen(const Hashes& values, spirv::Id type) {
  Hashes parts(part_count(type));
  for (Word at = 0; at < parts.size(); ++at) {
    Hashes of_part;
    for (const Hash value : values) of_part.push_back(part(value, at));
    parts[at] = chosen(of_part, index().part_type(type, at));
  }
  if (!parts.empty()) return compose(std::move(parts));
  std::set<Hash> choices;
  for (const Hash value : values) {
    const auto inner = choices_.find(value);
    if (inner != choices_.end()) choices.insert(inner->second.begin(), inner->second.end());
    if (inner == choices_.end() && value != undefined) choices.insert(value);
  }
  if (choices.size() < 2) return choices.empty() ? undefined : *choices.begin();
  constexpr std::size_t most_kept = 64;
  const Hash hash = operation(Op::Select, {choices.begin(), choices.end()});
  if (choices.size() <= most_kept) choices_.try_emplace(hash, std::move(choices));
  return hash;
}

/// From the blocks that have been numbered.
Hashes LooseNumbering::incoming_values(Instruction phi) {
  Hashes values;
  for (std::uint32_t at = 3; at + 1 < phi.size(); at += 2) {
    if (is_numbered(phi[at + 1])) values.push_back(use(phi[at]));
  }
  return values;
}

Hash LooseNumbering::merged(Instruction phi) {
  const Hashes values = incoming_values(phi);
  const Hash start = chosen(values, phi[1]);
  const bool is_flag = index().definition(phi[1]).op() == Op::TypeBool;
  if (values.size() == (phi.size() - 3) / 2 || is_flag || start == in_parts(undefined, phi[1])) return start;
  return loop_variables_[phi[2]] = mix(Op::Phi, start);
}

void LooseNumbering::close_phi(Instruction phi) {
  if (const auto variable = loop_variables_.find(phi[2]); variable != loop_variables_.end())
    add_store(variable->second, chosen(incoming_values(phi), phi[1]), phi[1]);
}

bool LooseNumbering::works_on_components(Instruction instruction) const {
  using spirv::OpClass;
  if (instruction.op() == Op::ExtInst) {
    return index().definition(instruction[3]).string(2) == "GLSL.std.450" &&
           instruction.as<Standard>(4) < Standard::pack_snorm_4x8;
  }
  const OpClass kind = spirv::find_op(instruction.op())->op_class;
  return (instruction.op() < Op::MatrixTimesScalar || instruction.op() > Op::Dot) &&
         instruction.op() != Op::Any && instruction.op() != Op::All &&
         (kind == OpClass::Arithmetic || kind == OpClass::Conversion || kind == OpClass::Bit ||
          kind == OpClass::RelationalAndLogical);
}

Hash LooseNumbering::computed(Instruction instruction) {
  const spirv::Id type = instruction[1];
  if (instruction.op() == Op::Select) return chosen({use(instruction[4]), use(instruction[5])}, type);
  if (instruction.op() == Op::Dot) {
    Hash sum = algebra_.constant(0);
    for (Word at = 0; at < part_count(index().type_of(instruction[3])); ++at)
      sum =
          algebra_.add(sum, algebra_.multiply(part(use(instruction[3]), at), part(use(instruction[4]), at)));
    return sum;
  }
  if (!works_on_components(instruction)) return ValueNumbering::computed(instruction);

  const spirv::Words arguments = instruction.words(instruction.op() == Op::ExtInst ? 5 : 3);
  Hashes results(std::max(part_count(type), 1U));
  for (Word at = 0; at < results.size(); ++at) {
    Hashes operands;
    for (const spirv::Id argument : arguments) {
      const bool has_parts = part_count(index().type_of(argument)) == results.size();
      operands.push_back(has_parts ? part(use(argument), at) : use(argument));
    }
    results[at] = scalar_result(instruction, std::move(operands));
    // With branches out of sight, comparisons stand for them.
    const bool compares = index().scalar_of(type).op() == Op::TypeBool && !arguments.empty() &&
                          index().scalar_of(index().type_of(arguments[0])).op() != Op::TypeBool;
    if (compares) add_effect(results[at]);
  }
  return part_count(type) == 0 ? results[0] : compose(std::move(results));
}

Hash LooseNumbering::scalar_result(Instruction instruction, Hashes x) {
  const Op op = instruction.op();
  x.resize(std::max<std::size_t>(x.size(), 3));
  if (op == Op::FAdd || op == Op::IAdd) return algebra_.add(x[0], x[1]);
  if (op == Op::FSub || op == Op::ISub) return algebra_.add(x[0], algebra_.negate(x[1]));
  if (op == Op::FMul || op == Op::IMul || op == Op::VectorTimesScalar) return algebra_.multiply(x[0], x[1]);
  if (op == Op::FDiv) return algebra_.multiply(x[0], algebra_.invert(x[1]));
  if (op == Op::FNegate || op == Op::SNegate) return algebra_.negate(x[0]);
  const auto function = op == Op::ExtInst ? instruction.as<Standard>(4) : Standard();
  if (function == Standard::fma) return algebra_.add(algebra_.multiply(x[0], x[1]), x[2]);
  if (function == Standard::mix)
    return algebra_.add(x[0], algebra_.multiply(x[2], algebra_.add(x[1], algebra_.negate(x[0]))));
  const std::optional<double> first = algebra_.value_of(x[0]);
  const std::optional<double> second = algebra_.value_of(x[1]);
  if (const auto value = first && second ? folded(function, *first, *second) : std::nullopt)
    return algebra_.constant(*value);
  print().traits.push_back(mix(op, function));
  x.push_back(spirv::word(function));
  return operation(op, std::move(x));
}

}  // namespace kiln::layer
