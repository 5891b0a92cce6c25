// A shader's values and references. Neither may outlive the builder that made it.
#pragma once

#include <concepts>
#include <source_location>
#include <type_traits>

#include <kiln/sl/types.hpp>

namespace kiln::sl {

template <class T>
class Value;
template <class T>
class Ref;

namespace detail {

using emit::Op;
using emit::Operand;

template <class E>
struct Unwrap {
  using Type = void;
};
template <class T>
struct Unwrap<Value<T>> {
  using Type = T;
};
template <class T>
struct Unwrap<Ref<T>> {
  using Type = T;
};

/// The T of a Value<T> or a Ref<T>, and void for anything else.
template <class E>
using TypeOf = typename Unwrap<E>::Type;

template <class E>
concept Expression = !std::is_void_v<TypeOf<E>>;

template <class T>
concept Float = std::floating_point<T> || std::same_as<T, Half>;
template <class T>
concept Integer = std::integral<T> && !std::same_as<T, bool>;
template <class T>
concept Number = Float<T> || Integer<T>;

/// A C++ number that may stand for the scalar T. Only a float takes a fraction.
template <class N, class T>
concept LiteralFor = (Integer<N> && Number<T>) || (std::floating_point<N> && Float<T>) ||
                     (std::same_as<N, bool> && std::same_as<T, bool>);

template <class E, class T>
concept Gives = std::same_as<TypeOf<E>, T> || LiteralFor<E, T>;
/// A T, or a scalar to stand for each of its components.
template <class E, class T>
concept Fills = std::same_as<TypeOf<E>, T> || (!std::is_void_v<Component<T>> && Gives<E, Component<T>>);
template <class E>
concept Index = Integer<E> || Integer<TypeOf<E>>;

/// A handle that the emitter has just returned, on its way to being typed.
template <class Handle>
struct Made {
  Handle handle;
};

/// At least one operand must come from an emitter.
inline Made<emit::Value> apply(Op op, std::initializer_list<Operand> operands) {
  const Operand* operand = operands.begin();
  while (operand->owner == nullptr) ++operand;
  return {operand->owner->apply(op, operands)};
}

/// An operand, with the line of the statement that takes it.
struct Located {
  void mark(emit::Emitter& emitter) const { emitter.mark_line(where.file_name(), where.line()); }

  Operand operand;
  std::source_location where;
};

/// What values and references share. A part of a reference is a reference, but a swizzle is always a value.
template <template <class> class Self, class T, class Handle>
class Parts {
 public:
  explicit Parts(Handle handle) : handle_(handle) {}

  /// For calls to the emitter.
  [[nodiscard]] Handle handle() const { return handle_; }
  [[nodiscard]] emit::Emitter& emitter() const { return *handle_.owner; }
  operator Operand() const { return handle_; }

  template <Index I, class Whole = T>
  Self<typename Traits<Whole>::Part> operator[](const I& index) const {
    return part(index);
  }
  template <std::same_as<T> S, class Member, Text Name, MemberOptions Options>
  Self<Member> operator[](Field<Member, Name, Options> S::* member) const {
    return part(field_index(member));
  }
  /// What an address points at.
  template <class Whole = T>
  Ref<typename Traits<Whole>::Pointee> operator*() const {
    const emit::Type pointee = type_in<typename Traits<T>::Pointee>(emitter());
    return Made<emit::Place>{emitter().dereference(handle_, pointee, Traits<T>::layout)};
  }

  [[nodiscard]] auto x() const { return component<0>(); }
  [[nodiscard]] auto y() const { return component<1>(); }
  [[nodiscard]] auto z() const { return component<2>(); }
  [[nodiscard]] auto w() const { return component<3>(); }
  [[nodiscard]] auto r() const { return x(); }
  [[nodiscard]] auto g() const { return y(); }
  [[nodiscard]] auto b() const { return z(); }
  [[nodiscard]] auto a() const { return w(); }
  [[nodiscard]] auto rg() const { return xy(); }
  [[nodiscard]] auto rgb() const { return xyz(); }
  [[nodiscard]] auto xy() const { return swizzle<"xy">(); }
  [[nodiscard]] auto xz() const { return swizzle<"xz">(); }
  [[nodiscard]] auto yz() const { return swizzle<"yz">(); }
  [[nodiscard]] auto zw() const { return swizzle<"zw">(); }
  [[nodiscard]] auto xyz() const { return swizzle<"xyz">(); }

  /// Letters from "xyzw" or from "rgba".
  template <Text Letters>
  [[nodiscard]] Value<ScalarOrVector<Component<T>, Letters.view().size()>> swizzle() const {
    return Made<emit::Value>{emitter().swizzle(handle_, Letters.view())};
  }

 private:
  template <int At>
  [[nodiscard]] Self<Component<T>> component() const {
    static_assert(columns<T> == 1 && rows<T> > 1 && At < rows<T>, "this type has no such component");
    return part(At);
  }

  [[nodiscard]] Made<Handle> part(Operand index) const {
    if constexpr (std::same_as<Handle, emit::Place>) {
      return {emitter().index(handle_, index)};
    } else {
      return {emitter().extract(handle_, index)};
    }
  }

  Handle handle_;
};

}  // namespace detail

/// A parameter that takes a Value<T>, a Ref<T> or, for a scalar, a C++ number.
template <class T>
struct Arg : detail::Located {
  Arg(const detail::Gives<T> auto& from, std::source_location line = std::source_location::current())
      : Located{from, line} {}
};

/// As Arg, but it also takes a scalar for all the components of a vector or a matrix.
template <class T>
struct ArgOrScalar : detail::Located {
  ArgOrScalar(const detail::Fills<T> auto& from, std::source_location line = std::source_location::current())
      : Located{from, line} {}
};

/// The result of a computation. It can be used until the branch, loop or function that made it ends.
/// Assigning to it only renames things in C++; what must change as the shader runs is a Ref.
template <class T>
class Value : public detail::Parts<Value, T, emit::Value> {
 public:
  Value(detail::Made<emit::Value> made) : Value::Parts(made.handle) {}
  Value(const Ref<T>& ref) : Value(ref.load()) {}
  Value(const Value&) = default;
  /// Not for temporaries, so that `v.xy() = w`, which would store nothing, does not compile.
  Value& operator=(const Value&) & = default;
};

/// A variable, an input, an output, or a part of one or of a block. It acts as a C++ reference does: a copy
/// refers to the same memory, each use loads, and assignment stores.
template <class T>
class Ref : public detail::Parts<Ref, T, emit::Place> {
 public:
  Ref(detail::Made<emit::Place> made) : Ref::Parts(made.handle) {}
  Ref(const Ref&) = default;

  [[nodiscard]] Value<T> load() const { return detail::Made<emit::Value>{this->emitter().load(*this)}; }
  void store(Arg<T> value) const {
    this->emitter().store(this->handle(), value.operand);
    value.mark(this->emitter());
  }

  /// Stores to some components: `colour.store<"rgb">(light)`.
  template <detail::Text Letters>
  void store(Arg<detail::ScalarOrVector<detail::Component<T>, Letters.view().size()>> value) const {
    this->emitter().store_components(this->handle(), Letters.view(), value.operand);
    value.mark(this->emitter());
  }

  /// Never chosen, so that assigning from another Ref goes through Arg too, and has a source line.
  void operator=(const Ref&) const
    requires std::is_void_v<T>;
  // A chain of assignments would hide a load, so none returns anything.
  void operator=(Arg<T> value) const { store(value); }
  void operator+=(ArgOrScalar<T> value) const { update(detail::Op::add, value); }
  void operator-=(ArgOrScalar<T> value) const { update(detail::Op::subtract, value); }
  void operator*=(ArgOrScalar<T> value) const { update(detail::Op::multiply, value); }
  /// A vector times a matrix.
  void operator*=(Arg<Matrix<detail::Component<T>, detail::rows<T>, detail::rows<T>>> matrix) const
    requires(detail::rows<T> > 1 && detail::columns<T> == 1)
  {
    update(detail::Op::multiply, matrix);
  }
  void operator/=(ArgOrScalar<T> value) const { update(detail::Op::divide, value); }
  void operator%=(ArgOrScalar<T> value) const { update(detail::Op::remainder, value); }
  void operator&=(ArgOrScalar<T> value) const { update(detail::Op::bit_and, value); }
  void operator|=(ArgOrScalar<T> value) const { update(detail::Op::bit_or, value); }
  void operator^=(ArgOrScalar<T> value) const { update(detail::Op::bit_xor, value); }
  void operator<<=(ArgOrScalar<T> value) const { update(detail::Op::shift_left, value); }
  void operator>>=(ArgOrScalar<T> value) const { update(detail::Op::shift_right, value); }

  /// Of a storage block's runtime array.
  [[nodiscard]] Value<uint> length() const
    requires(detail::Traits<T>::length == 0)
  {
    return detail::Made<emit::Value>{this->emitter().array_length(this->handle())};
  }

 private:
  void update(detail::Op op, const detail::Located& value) const {
    this->emitter().store(this->handle(), this->emitter().apply(op, {*this, value.operand}));
    value.mark(this->emitter());
  }
};

/// Converts each component to the scalar U: `to<float>(pixel)`.
template <class U, detail::Expression E>
Value<detail::With<detail::TypeOf<E>, U>> to(const E& value) {
  return detail::Made<emit::Value>{value.emitter().convert(detail::scalar_of<U>(), value)};
}

/// Reads the same bits as a U. An Address has 64 of them.
template <class U, detail::Expression E>
Value<U> bits_as(const E& value) {
  return detail::Made<emit::Value>{value.emitter().bit_cast(detail::Traits<U>::numeric, value)};
}

}  // namespace kiln::sl
