// Operators on values and references. Both sides share a component type, which a C++ number takes on, and a
// scalar widens to go with a vector. Comparisons go component by component. && and || evaluate both sides.
#pragma once

#include <concepts>
#include <type_traits>

#include <kiln/sl/values.hpp>

namespace kiln::sl {
namespace detail {

template <class T>
inline constexpr int breadth = std::is_void_v<T> ? 0 : rows<T> * columns<T>;

template <class... Es>
struct Widest {
  using Type = void;
};
template <class E, class... Es>
struct Widest<E, Es...> {
  using Rest = typename Widest<Es...>::Type;
  using Type = std::conditional_t<(breadth<TypeOf<E>> > breadth<Rest>), TypeOf<E>, Rest>;
};

/// The type that the operands of a componentwise operation widen to.
template <class... Es>
using Common = typename Widest<Es...>::Type;

template <class... Es>
concept Alike = (Expression<Es> || ...) && (Fills<Es, Common<Es...>> && ...);
/// Scalars and vectors.
template <class... Es>
concept Plain = Alike<Es...> && columns<Common<Es...>> == 1 &&
                scalar_of<Component<Common<Es...>>>() != emit::Scalar::none;

// Each of these is the result's type where the operands suit, and takes its function out of the running
// elsewhere.
template <class... Es>
  requires Alike<Es...> && Number<Component<Common<Es...>>>
using Arithmetic = Value<Common<Es...>>;
template <class... Es>
  requires Plain<Es...> && Number<Component<Common<Es...>>>
using Numbers = Value<Common<Es...>>;
template <class... Es>
  requires Plain<Es...> && Float<Component<Common<Es...>>>
using Floats = Value<Common<Es...>>;
template <class... Es>
  requires Plain<Es...> && Integer<Component<Common<Es...>>>
using Integers = Value<Common<Es...>>;
template <class... Es>
  requires Plain<Es...> && std::same_as<Component<Common<Es...>>, bool>
using Bools = Value<Common<Es...>>;
template <class... Es>
  requires Plain<Es...>
using Same = Value<Common<Es...>>;

/// A result of the same shape but of U, and a result of one component.
template <class U, class Result>
using Each = Value<With<TypeOf<Result>, U>>;
template <class Result>
using One = Value<Component<TypeOf<Result>>>;

template <class E>
using AsValue = std::conditional_t<std::same_as<E, int> || std::same_as<E, uint>, Value<E>, E>;
/// The amount may be of any integer type, and a bare int or uint on the left keeps its own.
template <class A, class B, class T = TypeOf<AsValue<A>>>
  requires(Expression<A> || Expression<B>) && (Integer<B> || Integer<Component<TypeOf<B>>>)
using Shifted = Integers<AsValue<A>, Value<With<TypeOf<B>, Component<T>>>>;

template <class A, class B>
struct Product {};
template <class T, int Columns, int Rows>
struct Product<Matrix<T, Columns, Rows>, Vector<T, Columns>> {
  using Type = Vector<T, Rows>;
};
template <class T, int Columns, int Rows>
struct Product<Vector<T, Rows>, Matrix<T, Columns, Rows>> {
  using Type = Vector<T, Columns>;
};
template <class T, int Columns, int Inner, int Rows>
struct Product<Matrix<T, Inner, Rows>, Matrix<T, Columns, Inner>> {
  using Type = Matrix<T, Columns, Rows>;
};

}  // namespace detail

template <class A>
detail::Arithmetic<A> operator-(const A& a) {
  return detail::apply(emit::Op::negate, {a});
}
template <class A, class B>
detail::Arithmetic<A, B> operator+(const A& a, const B& b) {
  return detail::apply(emit::Op::add, {a, b});
}
template <class A, class B>
detail::Arithmetic<A, B> operator-(const A& a, const B& b) {
  return detail::apply(emit::Op::subtract, {a, b});
}
template <class A, class B>
  requires(detail::columns<detail::TypeOf<A>> == 1 || detail::columns<detail::TypeOf<B>> == 1)
detail::Arithmetic<A, B> operator*(const A& a, const B& b) {
  return detail::apply(emit::Op::multiply, {a, b});
}
/// The linear-algebra product.
template <class A, class B>
Value<typename detail::Product<detail::TypeOf<A>, detail::TypeOf<B>>::Type> operator*(const A& a,
                                                                                      const B& b) {
  return detail::apply(emit::Op::multiply, {a, b});
}
template <class A, class B>
detail::Arithmetic<A, B> operator/(const A& a, const B& b) {
  return detail::apply(emit::Op::divide, {a, b});
}
/// Takes the sign of `a`, as in C++. mod() takes that of `b`.
template <class A, class B>
detail::Numbers<A, B> operator%(const A& a, const B& b) {
  return detail::apply(emit::Op::remainder, {a, b});
}

template <class A>
detail::Integers<A> operator~(const A& a) {
  return detail::apply(emit::Op::bit_not, {a});
}
template <class A, class B>
detail::Integers<A, B> operator&(const A& a, const B& b) {
  return detail::apply(emit::Op::bit_and, {a, b});
}
template <class A, class B>
detail::Integers<A, B> operator|(const A& a, const B& b) {
  return detail::apply(emit::Op::bit_or, {a, b});
}
template <class A, class B>
detail::Integers<A, B> operator^(const A& a, const B& b) {
  return detail::apply(emit::Op::bit_xor, {a, b});
}
template <class A, class B>
detail::Shifted<A, B> operator<<(const A& a, const B& b) {
  return detail::apply(emit::Op::shift_left, {a, b});
}
template <class A, class B>
detail::Shifted<A, B> operator>>(const A& a, const B& b) {
  return detail::apply(emit::Op::shift_right, {a, b});
}

template <class A, class B>
detail::Each<bool, detail::Same<A, B>> operator==(const A& a, const B& b) {
  return detail::apply(emit::Op::equal, {a, b});
}
template <class A, class B>
detail::Each<bool, detail::Same<A, B>> operator!=(const A& a, const B& b) {
  return detail::apply(emit::Op::not_equal, {a, b});
}
template <class A, class B>
detail::Each<bool, detail::Numbers<A, B>> operator<(const A& a, const B& b) {
  return detail::apply(emit::Op::less, {a, b});
}
template <class A, class B>
detail::Each<bool, detail::Numbers<A, B>> operator<=(const A& a, const B& b) {
  return detail::apply(emit::Op::less_equal, {a, b});
}
template <class A, class B>
detail::Each<bool, detail::Numbers<A, B>> operator>(const A& a, const B& b) {
  return detail::apply(emit::Op::greater, {a, b});
}
template <class A, class B>
detail::Each<bool, detail::Numbers<A, B>> operator>=(const A& a, const B& b) {
  return detail::apply(emit::Op::greater_equal, {a, b});
}

template <class A>
detail::Bools<A> operator!(const A& a) {
  return detail::apply(emit::Op::logical_not, {a});
}
template <class A, class B>
detail::Bools<A, B> operator&&(const A& a, const B& b) {
  return detail::apply(emit::Op::logical_and, {a, b});
}
template <class A, class B>
detail::Bools<A, B> operator||(const A& a, const B& b) {
  return detail::apply(emit::Op::logical_or, {a, b});
}

}  // namespace kiln::sl
