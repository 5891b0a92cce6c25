#include "shadergen/passes/optimize/evaluate.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace kiln::spirv {
namespace {

using Bits = std::optional<std::uint64_t>;

std::int64_t as_signed(Scalar scalar) {
  return scalar.type.width == 32 ? static_cast<std::int32_t>(scalar.bits)
                                 : static_cast<std::int64_t>(scalar.bits);
}

double as_real(Scalar scalar) {
  return scalar.type.width == 32 ? double{std::bit_cast<float>(word(scalar.bits))}
                                 : std::bit_cast<double>(scalar.bits);
}

bool is_ordinary(double value, ScalarType type) {
  using Single = std::numeric_limits<float>;
  if (value == 0) return true;
  if (type.width == 64) return std::isnormal(value);
  return std::abs(value) >= Single::min() && std::abs(value) <= Single::max();
}

bool are_ordinary(std::span<const Scalar> operands) {
  return std::ranges::all_of(operands, [](Scalar operand) {
    if (operand.type.kind != ScalarKind::floating) return true;
    // Asking the bits gives the same answer in a host that flushes subnormals.
    const bool is_zero = operand.bits << (65 - operand.type.width) == 0;
    return is_zero || (as_real(operand) != 0 && is_ordinary(as_real(operand), operand.type));
  });
}

/// A double has digits enough that rounding a sum, product or quotient twice is as good as rounding once.
Bits real_bits(double value, ScalarType type) {
  if (type.kind != ScalarKind::floating || !is_ordinary(value, type)) return std::nullopt;
  return type.width == 32 ? std::bit_cast<Word>(static_cast<float>(value))
                          : std::bit_cast<std::uint64_t>(value);
}

Bits within_width(Bits bits, ScalarType type) {
  return bits && type.width < 64 ? *bits & ((std::uint64_t{1} << type.width) - 1) : bits;
}

template <class Integer>
Bits integer_to_real(Integer value, ScalarType type) {
  return real_bits(type.width == 32 ? double{static_cast<float>(value)} : static_cast<double>(value), type);
}

Bits evaluate_unary(Op op, ScalarType result, Scalar a) {
  const double half_range = std::ldexp(1.0, static_cast<int>(result.width) - 1);
  switch (op) {
    case Op::SNegate:
      return 0 - a.bits;
    case Op::Not:
    case Op::LogicalNot:
      return ~a.bits;
    case Op::UConvert:
      return a.bits;
    case Op::SConvert:
      return as_signed(a);
    case Op::Bitcast:
      return a.type.width == result.width ? Bits(a.bits) : std::nullopt;
    case Op::FNegate:
      return real_bits(-as_real(a), result);
    case Op::FConvert:
      return real_bits(as_real(a), result);
    case Op::ConvertSToF:
      return integer_to_real(as_signed(a), result);
    case Op::ConvertUToF:
      return integer_to_real(a.bits, result);
    case Op::ConvertFToS:
      return std::abs(as_real(a)) < half_range ? Bits(static_cast<std::int64_t>(as_real(a))) : std::nullopt;
    case Op::ConvertFToU:
      return as_real(a) >= 0 && as_real(a) < 2 * half_range ? Bits(static_cast<std::uint64_t>(as_real(a)))
                                                            : std::nullopt;
    case Op::IsNan:
    case Op::IsInf:
      return 0;
    default:
      return std::nullopt;
  }
}

bool is_whole(double value) { return value == std::floor(value); }

bool is_power_of_two(double value) {
  int exponent = 0;
  return std::frexp(value, &exponent) == 0.5;
}

/// Devices approximate these functions, but all agree where the arguments are this simple.
std::optional<double> exact_value(GlslStd450 op, double x, double y) {
  using enum GlslStd450;
  if (op == Pow && is_power_of_two(x) && is_whole(y) && std::abs(y) < 128)
    return std::ldexp(1.0, std::clamp(std::ilogb(x) * static_cast<int>(y), -1024, 1024));
  if (op == Exp2 && is_whole(x) && std::abs(x) < 128) return std::ldexp(1.0, static_cast<int>(x));
  if (op == Log2 && is_power_of_two(x)) return std::ilogb(x);
  if (op == Cos && x == 0) return 1;
  if (op == Sin && x == 0) return x;
  if (op == FSign && x != 0) return std::copysign(1.0, x);
  return std::nullopt;
}

Bits evaluate_reals(Op op, ScalarType result, double a, double b) {
  switch (op) {
    case Op::FAdd:
      return real_bits(a + b, result);
    case Op::FSub:
      return real_bits(a - b, result);
    case Op::FMul:
    case Op::VectorTimesScalar:
      return real_bits(a * b, result);
    case Op::FDiv:
      return b != 0 ? real_bits(a / b, result) : std::nullopt;
    case Op::FMod:
      // Devices divide, which is exact only by a power of two.
      return a > 0 && is_power_of_two(b) && is_whole(b) ? real_bits(std::fmod(a, b), result) : std::nullopt;
    case Op::FOrdEqual:
    case Op::FUnordEqual:
      return a == b;
    case Op::FOrdNotEqual:
    case Op::FUnordNotEqual:
      return a != b;
    case Op::FOrdLessThan:
    case Op::FUnordLessThan:
      return a < b;
    case Op::FOrdGreaterThan:
    case Op::FUnordGreaterThan:
      return a > b;
    case Op::FOrdLessThanEqual:
    case Op::FUnordLessThanEqual:
      return a <= b;
    case Op::FOrdGreaterThanEqual:
    case Op::FUnordGreaterThanEqual:
      return a >= b;
    default:
      return std::nullopt;
  }
}

Bits evaluate_signed(Op op, std::int64_t a, std::int64_t b) {
  switch (op) {
    case Op::SDiv:
      return b != 0 && b != -1 ? Bits(a / b) : std::nullopt;
    case Op::SRem:
    case Op::SMod:
      // Vulkan leaves negative operands undefined.
      return a >= 0 && b > 0 ? Bits(a % b) : std::nullopt;
    case Op::SLessThan:
      return a < b;
    case Op::SGreaterThan:
      return a > b;
    case Op::SLessThanEqual:
      return a <= b;
    case Op::SGreaterThanEqual:
      return a >= b;
    default:
      return std::nullopt;
  }
}

Bits evaluate_integers(Op op, Scalar left, Scalar right) {
  const std::uint64_t a = left.bits;
  const std::uint64_t b = right.bits;
  switch (op) {
    case Op::IAdd:
      return a + b;
    case Op::ISub:
      return a - b;
    case Op::IMul:
      return a * b;
    case Op::UDiv:
      return b != 0 ? Bits(a / b) : std::nullopt;
    case Op::UMod:
      return b != 0 ? Bits(a % b) : std::nullopt;
    case Op::ShiftLeftLogical:
      return b < left.type.width ? Bits(a << b) : std::nullopt;
    case Op::ShiftRightLogical:
      return b < left.type.width ? Bits(a >> b) : std::nullopt;
    case Op::ShiftRightArithmetic:
      return b < left.type.width ? Bits(as_signed(left) >> b) : std::nullopt;
    case Op::BitwiseAnd:
    case Op::LogicalAnd:
      return a & b;
    case Op::BitwiseOr:
    case Op::LogicalOr:
      return a | b;
    case Op::BitwiseXor:
      return a ^ b;
    case Op::IEqual:
    case Op::LogicalEqual:
      return a == b;
    case Op::INotEqual:
    case Op::LogicalNotEqual:
      return a != b;
    case Op::ULessThan:
      return a < b;
    case Op::UGreaterThan:
      return a > b;
    case Op::ULessThanEqual:
      return a <= b;
    case Op::UGreaterThanEqual:
      return a >= b;
    default:
      return evaluate_signed(op, as_signed(left), as_signed(right));
  }
}

/// Minimum, maximum and clamp, on the numbers that `read` makes of the operands.
template <class Read>
Bits pick(std::span<const Scalar> operands, bool wants_least, const Read& read) {
  if (operands.size() == 2) {
    const auto a = read(operands[0]);
    const auto b = read(operands[1]);
    return operands[(wants_least ? b < a : a < b) ? 1 : 0].bits;
  }
  if (operands.size() != 3 || read(operands[1]) > read(operands[2])) return std::nullopt;
  if (read(operands[0]) < read(operands[1])) return operands[1].bits;
  return operands[read(operands[2]) < read(operands[0]) ? 2 : 0].bits;
}

}  // namespace

Bits evaluate(Op op, ScalarType result, std::span<const Scalar> operands) {
  if (op == Op::Select && operands.size() == 3) return operands[operands[0].bits != 0 ? 1 : 2].bits;
  if (!are_ordinary(operands)) return std::nullopt;
  if (operands.size() == 1) return within_width(evaluate_unary(op, result, operands[0]), result);
  if (operands.size() != 2) return std::nullopt;
  return within_width(operands[0].type.kind == ScalarKind::floating
                          ? evaluate_reals(op, result, as_real(operands[0]), as_real(operands[1]))
                          : evaluate_integers(op, operands[0], operands[1]),
                      result);
}

Bits evaluate(GlslStd450 op, ScalarType result, std::span<const Scalar> operands) {
  if (operands.empty() || !are_ordinary(operands)) return std::nullopt;
  using enum GlslStd450;
  const Scalar x = operands.back();
  switch (op) {
    case FAbs:
      return real_bits(std::abs(as_real(x)), result);
    case SAbs:
      return within_width(as_signed(x) < 0 ? 0 - x.bits : x.bits, result);
    case Floor:
      return real_bits(std::floor(as_real(x)), result);
    case Ceil:
      return real_bits(std::ceil(as_real(x)), result);
    case Trunc:
      return real_bits(std::trunc(as_real(x)), result);
    case Fract:
      return as_real(x) > 0 ? real_bits(as_real(x) - std::floor(as_real(x)), result) : std::nullopt;
    case Sqrt:
      return as_real(x) >= 0 ? real_bits(std::sqrt(as_real(x)), result) : std::nullopt;
    case Exp:
      // The weights of Gaussian blurs. The spare digits of a double hide how hosts' libraries differ.
      return result.width == 32 ? real_bits(std::exp(as_real(x)), result) : std::nullopt;
    case Step:
      return real_bits(as_real(x) < as_real(operands[0]) ? 0 : 1, result);
    case FMin:
    case FMax:
    case FClamp:
      return pick(operands, op == FMin, as_real);
    case SMin:
    case SMax:
    case SClamp:
      return pick(operands, op == SMin, as_signed);
    case UMin:
    case UMax:
    case UClamp:
      return pick(operands, op == UMin, [](Scalar scalar) { return scalar.bits; });
    default:
      const std::optional<double> value = exact_value(op, as_real(operands[0]), as_real(x));
      return value ? real_bits(*value, result) : std::nullopt;
  }
}

}  // namespace kiln::spirv
