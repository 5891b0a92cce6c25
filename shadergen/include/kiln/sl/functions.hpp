// GLSL's built-in functions, in snake case. A scalar or a C++ number widens to go with a vector.
#pragma once

#include <kiln/sl/operators.hpp>

namespace kiln::sl {
namespace detail {

template <class E>
concept OfFloats = requires { typename Floats<E>; };
template <class E>
concept OfNumbers = requires { typename Numbers<E>; };
template <class E>
concept OfIntegers = requires { typename Integers<E>; };
template <class E>
concept OfBools = requires { typename Bools<E>; };
template <class E>
concept OfSquareMatrix = columns<TypeOf<E>> > 1 && columns<TypeOf<E>> == rows<TypeOf<E>>;

template <class E>
Value<TypeOf<E>> unary(Op op, const E& x) {
  return apply(op, {x});
}

}  // namespace detail

// Common functions.

auto abs(const detail::OfNumbers auto& x) { return detail::unary(emit::Op::abs, x); }
auto sign(const detail::OfNumbers auto& x) { return detail::unary(emit::Op::sign, x); }
auto floor(const detail::OfFloats auto& x) { return detail::unary(emit::Op::floor, x); }
auto ceil(const detail::OfFloats auto& x) { return detail::unary(emit::Op::ceil, x); }
auto trunc(const detail::OfFloats auto& x) { return detail::unary(emit::Op::trunc, x); }
auto round(const detail::OfFloats auto& x) { return detail::unary(emit::Op::round, x); }
auto round_even(const detail::OfFloats auto& x) { return detail::unary(emit::Op::round_even, x); }
auto fract(const detail::OfFloats auto& x) { return detail::unary(emit::Op::fract, x); }
auto modf_fraction(const detail::OfFloats auto& x) { return detail::unary(emit::Op::modf_fraction, x); }
auto frexp_significand(const detail::OfFloats auto& x) {
  return detail::unary(emit::Op::frexp_significand, x);
}
template <class A>
detail::Each<int, detail::Floats<A>> frexp_exponent(const A& x) {
  return detail::apply(emit::Op::frexp_exponent, {x});
}
template <class A>
detail::Floats<A> ldexp(const A& x, ArgOrScalar<detail::With<detail::TypeOf<A>, int>> exponent) {
  return detail::apply(emit::Op::ldexp, {x, exponent.operand});
}
template <class A, class B>
detail::Numbers<A, B> mod(const A& x, const B& y) {
  return detail::apply(emit::Op::mod, {x, y});
}
// The parentheses keep <windows.h>'s macros away. Without NOMINMAX, a call needs them too: `(min)(x, y)`.
template <class A, class B>
detail::Numbers<A, B>(min)(const A& x, const B& y) {
  return detail::apply(emit::Op::min, {x, y});
}
template <class A, class B>
detail::Numbers<A, B>(max)(const A& x, const B& y) {
  return detail::apply(emit::Op::max, {x, y});
}
template <class A, class B, class C>
detail::Numbers<A, B, C> clamp(const A& x, const B& low, const C& high) {
  return detail::apply(emit::Op::clamp, {x, low, high});
}
/// In these three, a NaN loses to a number.
template <class A, class B>
detail::Floats<A, B> nmin(const A& x, const B& y) {
  return detail::apply(emit::Op::nmin, {x, y});
}
template <class A, class B>
detail::Floats<A, B> nmax(const A& x, const B& y) {
  return detail::apply(emit::Op::nmax, {x, y});
}
template <class A, class B, class C>
detail::Floats<A, B, C> nclamp(const A& x, const B& low, const C& high) {
  return detail::apply(emit::Op::nclamp, {x, low, high});
}
template <class A, class B, class C>
detail::Floats<A, B, C> mix(const A& x, const B& y, const C& share) {
  return detail::apply(emit::Op::mix, {x, y, share});
}
template <class A, class B>
detail::Floats<A, B> step(const A& edge, const B& x) {
  return detail::apply(emit::Op::step, {edge, x});
}
template <class A, class B, class C>
detail::Floats<A, B, C> smoothstep(const A& low, const B& high, const C& x) {
  return detail::apply(emit::Op::smoothstep, {low, high, x});
}
template <class A, class B, class C>
detail::Floats<A, B, C> fma(const A& a, const B& b, const C& c) {
  return detail::apply(emit::Op::fma, {a, b, c});
}

// Angles and powers. Only the two roots take doubles.

auto radians(const detail::OfFloats auto& x) { return detail::unary(emit::Op::radians, x); }
auto degrees(const detail::OfFloats auto& x) { return detail::unary(emit::Op::degrees, x); }
auto sin(const detail::OfFloats auto& x) { return detail::unary(emit::Op::sin, x); }
auto cos(const detail::OfFloats auto& x) { return detail::unary(emit::Op::cos, x); }
auto tan(const detail::OfFloats auto& x) { return detail::unary(emit::Op::tan, x); }
auto asin(const detail::OfFloats auto& x) { return detail::unary(emit::Op::asin, x); }
auto acos(const detail::OfFloats auto& x) { return detail::unary(emit::Op::acos, x); }
auto atan(const detail::OfFloats auto& x) { return detail::unary(emit::Op::atan, x); }
auto sinh(const detail::OfFloats auto& x) { return detail::unary(emit::Op::sinh, x); }
auto cosh(const detail::OfFloats auto& x) { return detail::unary(emit::Op::cosh, x); }
auto tanh(const detail::OfFloats auto& x) { return detail::unary(emit::Op::tanh, x); }
auto asinh(const detail::OfFloats auto& x) { return detail::unary(emit::Op::asinh, x); }
auto acosh(const detail::OfFloats auto& x) { return detail::unary(emit::Op::acosh, x); }
auto atanh(const detail::OfFloats auto& x) { return detail::unary(emit::Op::atanh, x); }
auto exp(const detail::OfFloats auto& x) { return detail::unary(emit::Op::exp, x); }
auto log(const detail::OfFloats auto& x) { return detail::unary(emit::Op::log, x); }
auto exp2(const detail::OfFloats auto& x) { return detail::unary(emit::Op::exp2, x); }
auto log2(const detail::OfFloats auto& x) { return detail::unary(emit::Op::log2, x); }
auto sqrt(const detail::OfFloats auto& x) { return detail::unary(emit::Op::sqrt, x); }
auto inverse_sqrt(const detail::OfFloats auto& x) { return detail::unary(emit::Op::inverse_sqrt, x); }
template <class A, class B>
detail::Floats<A, B> atan2(const A& y, const B& x) {
  return detail::apply(emit::Op::atan2, {y, x});
}
template <class A, class B>
detail::Floats<A, B> pow(const A& x, const B& y) {
  return detail::apply(emit::Op::pow, {x, y});
}

// Conditions.

Value<bool> any(const detail::OfBools auto& x) { return detail::apply(emit::Op::any, {x}); }
Value<bool> all(const detail::OfBools auto& x) { return detail::apply(emit::Op::all, {x}); }
template <class A>
detail::Each<bool, detail::Floats<A>> is_nan(const A& x) {
  return detail::apply(emit::Op::is_nan, {x});
}
template <class A>
detail::Each<bool, detail::Floats<A>> is_inf(const A& x) {
  return detail::apply(emit::Op::is_inf, {x});
}
/// `condition ? a : b`, with both evaluated. A vector of bools picks component by component.
template <detail::OfBools C, class A, class B>
  requires detail::Alike<A, B> || (std::is_arithmetic_v<A> && std::same_as<A, B>)
auto select(const C& condition, const A& a, const B& b) {
  using Bare = std::conditional_t<std::floating_point<A>, float, A>;
  using T = std::conditional_t<detail::Alike<A, B>, detail::Common<A, B>, Bare>;
  using Picked = std::conditional_t<detail::rows<T> == 1, detail::With<detail::TypeOf<C>, T>, T>;
  if constexpr (detail::Alike<A, B>) {
    return Value<Picked>(detail::apply(emit::Op::select, {condition, a, b}));
  } else {
    const emit::Value first = condition.emitter().constant(detail::Traits<T>::numeric, a);
    return Value<Picked>(detail::apply(emit::Op::select, {condition, first, b}));
  }
}

// Geometry and matrices.

auto normalize(const detail::OfFloats auto& x) { return detail::unary(emit::Op::normalize, x); }
template <class A>
detail::One<detail::Floats<A>> length(const A& x) {
  return detail::apply(emit::Op::length, {x});
}
template <class A, class B>
detail::One<detail::Floats<A, B>> distance(const A& a, const B& b) {
  return detail::apply(emit::Op::distance, {a, b});
}
template <class A, class B>
detail::One<detail::Floats<A, B>> dot(const A& a, const B& b) {
  return detail::apply(emit::Op::dot, {a, b});
}
template <class A, class B>
detail::Floats<A, B> cross(const A& a, const B& b) {
  return detail::apply(emit::Op::cross, {a, b});
}
template <class A, class B>
detail::Floats<A, B> reflect(const A& incident, const B& normal) {
  return detail::apply(emit::Op::reflect, {incident, normal});
}
template <class A, class B, class C>
detail::Floats<A, B, C> face_forward(const A& normal, const B& incident, const C& reference) {
  return detail::apply(emit::Op::face_forward, {normal, incident, reference});
}
template <class A, class B>
detail::Floats<A, B> refract(const A& incident, const B& normal,
                             Arg<detail::Component<detail::Common<A, B>>> ratio) {
  return detail::apply(emit::Op::refract, {incident, normal, ratio.operand});
}
auto inverse(const detail::OfSquareMatrix auto& x) { return detail::unary(emit::Op::inverse, x); }
template <detail::OfSquareMatrix A>
detail::One<A> determinant(const A& matrix) {
  return detail::apply(emit::Op::determinant, {matrix});
}
template <class A, class M = detail::TypeOf<A>>
  requires(detail::columns<M> > 1)
Value<Matrix<detail::Component<M>, detail::rows<M>, detail::columns<M>>> transpose(const A& matrix) {
  return detail::apply(emit::Op::transpose, {matrix});
}
template <detail::OfFloats A, detail::OfFloats B, class C = detail::TypeOf<A>, class R = detail::TypeOf<B>>
Value<Matrix<detail::Component<C>, detail::rows<R>, detail::rows<C>>> outer_product(const A& column,
                                                                                    const B& row) {
  return detail::apply(emit::Op::outer_product, {column, row});
}

// Integers.

/// These three promise that the result does not overflow, where the target has a way to say so.
template <class A, class B>
detail::Integers<A, B> add_no_wrap(const A& a, const B& b) {
  return detail::apply(emit::Op::add_no_wrap, {a, b});
}
template <class A, class B>
detail::Integers<A, B> subtract_no_wrap(const A& a, const B& b) {
  return detail::apply(emit::Op::subtract_no_wrap, {a, b});
}
template <class A, class B>
detail::Integers<A, B> multiply_no_wrap(const A& a, const B& b) {
  return detail::apply(emit::Op::multiply_no_wrap, {a, b});
}
/// The carry, the borrow, and the upper half of the product.
template <class A, class B>
detail::Integers<A, B> add_carry(const A& a, const B& b) {
  return detail::apply(emit::Op::add_carry, {a, b});
}
template <class A, class B>
detail::Integers<A, B> subtract_borrow(const A& a, const B& b) {
  return detail::apply(emit::Op::subtract_borrow, {a, b});
}
template <class A, class B>
detail::Integers<A, B> multiply_high(const A& a, const B& b) {
  return detail::apply(emit::Op::multiply_high, {a, b});
}
auto bit_reverse(const detail::OfIntegers auto& x) { return detail::unary(emit::Op::bit_reverse, x); }
template <class A>
detail::Each<int, detail::Integers<A>> bit_count(const A& x) {
  return detail::apply(emit::Op::bit_count, {x});
}
template <class A>
detail::Each<int, detail::Integers<A>> find_lsb(const A& x) {
  return detail::apply(emit::Op::find_lsb, {x});
}
template <class A>
detail::Each<int, detail::Integers<A>> find_msb(const A& x) {
  return detail::apply(emit::Op::find_msb, {x});
}
template <class A>
detail::Integers<A> bitfield_extract(const A& x, const detail::Index auto& offset,
                                     const detail::Index auto& bits) {
  return detail::apply(emit::Op::bitfield_extract, {x, offset, bits});
}
template <class A, class B>
detail::Integers<A, B> bitfield_insert(const A& x, const B& field, const detail::Index auto& offset,
                                       const detail::Index auto& bits) {
  return detail::apply(emit::Op::bitfield_insert, {x, field, offset, bits});
}

// Packing.

inline Value<uint> pack_snorm4x8(Value<vec4> x) { return detail::apply(emit::Op::pack_snorm4x8, {x}); }
inline Value<uint> pack_unorm4x8(Value<vec4> x) { return detail::apply(emit::Op::pack_unorm4x8, {x}); }
inline Value<uint> pack_snorm2x16(Value<vec2> x) { return detail::apply(emit::Op::pack_snorm2x16, {x}); }
inline Value<uint> pack_unorm2x16(Value<vec2> x) { return detail::apply(emit::Op::pack_unorm2x16, {x}); }
inline Value<uint> pack_half2x16(Value<vec2> x) { return detail::apply(emit::Op::pack_half2x16, {x}); }
inline Value<double> pack_double2x32(Value<uvec2> x) { return detail::apply(emit::Op::pack_double2x32, {x}); }
inline Value<vec4> unpack_snorm4x8(Value<uint> x) { return detail::apply(emit::Op::unpack_snorm4x8, {x}); }
inline Value<vec4> unpack_unorm4x8(Value<uint> x) { return detail::apply(emit::Op::unpack_unorm4x8, {x}); }
inline Value<vec2> unpack_snorm2x16(Value<uint> x) { return detail::apply(emit::Op::unpack_snorm2x16, {x}); }
inline Value<vec2> unpack_unorm2x16(Value<uint> x) { return detail::apply(emit::Op::unpack_unorm2x16, {x}); }
inline Value<vec2> unpack_half2x16(Value<uint> x) { return detail::apply(emit::Op::unpack_half2x16, {x}); }
inline Value<uvec2> unpack_double2x32(Value<double> x) {
  return detail::apply(emit::Op::unpack_double2x32, {x});
}

// Fragment shaders only.

auto dfdx(const detail::OfFloats auto& x) { return detail::unary(emit::Op::dfdx, x); }
auto dfdy(const detail::OfFloats auto& x) { return detail::unary(emit::Op::dfdy, x); }
auto fwidth(const detail::OfFloats auto& x) { return detail::unary(emit::Op::fwidth, x); }
auto dfdx_fine(const detail::OfFloats auto& x) { return detail::unary(emit::Op::dfdx_fine, x); }
auto dfdy_fine(const detail::OfFloats auto& x) { return detail::unary(emit::Op::dfdy_fine, x); }
auto fwidth_fine(const detail::OfFloats auto& x) { return detail::unary(emit::Op::fwidth_fine, x); }
auto dfdx_coarse(const detail::OfFloats auto& x) { return detail::unary(emit::Op::dfdx_coarse, x); }
auto dfdy_coarse(const detail::OfFloats auto& x) { return detail::unary(emit::Op::dfdy_coarse, x); }
auto fwidth_coarse(const detail::OfFloats auto& x) { return detail::unary(emit::Op::fwidth_coarse, x); }
template <class T>
Value<T> interpolate_at_centroid(const Ref<T>& input) {
  return detail::apply(emit::Op::interpolate_at_centroid, {input});
}
template <class T>
Value<T> interpolate_at_sample(const Ref<T>& input, Arg<int> sample) {
  return detail::apply(emit::Op::interpolate_at_sample, {input, sample.operand});
}
template <class T>
Value<T> interpolate_at_offset(const Ref<T>& input, Value<vec2> offset) {
  return detail::apply(emit::Op::interpolate_at_offset, {input, offset});
}

/// Wraps the whole of an index into an array of descriptors, when it may differ among invocations.
auto non_uniform(const detail::OfIntegers auto& x) { return detail::unary(emit::Op::non_uniform, x); }

}  // namespace kiln::sl
