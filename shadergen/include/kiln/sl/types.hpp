// The types of the shading language. They only describe: a shader's data is a Value<T> or a Ref<T>.
// Its scalars are bool, float, double, `half` and the integers of <cstdint>.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <utility>

#include <kiln/emitter.hpp>

namespace kiln::sl {

using emit::Access;
using emit::Interpolation;
using emit::Layout;
using emit::MemberOptions;
using emit::Memory;
using emit::Packing;
using emit::SamplePoint;
using emit::Sampling;
using emit::Scan;
using emit::Slot;
using emit::Varying;

template <class T, int Rows>
struct Vector;
template <class T, int Columns, int Rows>
struct Matrix;
/// Without a length, the runtime array that ends a storage block.
template <class T, std::uint32_t Length = 0>
struct Array;
/// The device address of a T in a buffer. T may be the struct that holds the address.
template <class T, Layout = Layout::standard>
struct Address;
struct Half;

using half = Half;
using uint = std::uint32_t;
using vec2 = Vector<float, 2>;
using vec3 = Vector<float, 3>;
using vec4 = Vector<float, 4>;
using ivec2 = Vector<int, 2>;
using ivec3 = Vector<int, 3>;
using ivec4 = Vector<int, 4>;
using uvec2 = Vector<uint, 2>;
using uvec3 = Vector<uint, 3>;
using uvec4 = Vector<uint, 4>;
using bvec2 = Vector<bool, 2>;
using bvec3 = Vector<bool, 3>;
using bvec4 = Vector<bool, 4>;
using mat2 = Matrix<float, 2, 2>;
using mat3 = Matrix<float, 3, 3>;
using mat4 = Matrix<float, 4, 4>;

namespace detail {

/// A string literal as a template argument.
template <std::size_t Size>
struct Text {
  constexpr Text(const char (&text)[Size]) {
    for (std::size_t i = 0; i < Size; ++i) letters[i] = text[i];
  }
  [[nodiscard]] constexpr std::string_view view() const { return {letters, Size - 1}; }

  char letters[Size]{};
};

}  // namespace detail

/// The base of a struct, whose members must all be Fields:
///
///     struct Light : Struct<"Light"> {
///       Field<vec3, "position"> position;
///       Field<mat4, "view", MemberOptions{.row_major = true}> view;
///     };
///     lights[i][&Light::position]
template <detail::Text Name, Packing = Packing::padded>
struct Struct {};

template <class T, detail::Text Name, MemberOptions = MemberOptions{}>
struct Field {};

namespace detail {

template <class T>
constexpr emit::Scalar scalar_of() {
  using enum emit::Scalar;
  if constexpr (std::is_same_v<T, bool>) {
    return boolean;
  } else if constexpr (std::is_integral_v<T>) {
    const int sizes_up = sizeof(T) == 8 ? 3 : static_cast<int>(sizeof(T)) / 2;
    return static_cast<emit::Scalar>(static_cast<int>(std::is_signed_v<T> ? i8 : u8) + sizes_up);
  } else {
    return std::is_same_v<T, Half>     ? f16
           : std::is_same_v<T, float>  ? f32
           : std::is_same_v<T, double> ? f64
                                       : none;
  }
}

/// `Part` is what indexing gives, and `With<U>` the same shape of another component.
template <class T>
struct Traits {
  using Component = T;
  template <class U>
  using With = U;
  static constexpr emit::Type numeric{scalar_of<T>()};
};
template <class T, int Rows>
struct Traits<Vector<T, Rows>> {
  using Component = T;
  using Part = T;
  template <class U>
  using With = Vector<U, Rows>;
  static constexpr emit::Type numeric{scalar_of<T>(), Rows};
};
template <class T, int Columns, int Rows>
struct Traits<Matrix<T, Columns, Rows>> {
  using Component = T;
  using Part = Vector<T, Rows>;
  template <class U>
  using With = Matrix<U, Columns, Rows>;
  static constexpr emit::Type numeric{scalar_of<T>(), Rows, Columns};
};
template <class T, std::uint32_t Length>
struct Traits<Array<T, Length>> {
  using Component = void;
  using Part = T;
  static constexpr emit::Type numeric{};
  static constexpr std::uint32_t length = Length;
};
template <class T, Layout Rule>
struct Traits<Address<T, Rule>> {
  using Component = void;
  using Pointee = T;
  static constexpr emit::Type numeric{emit::Scalar::address};
  static constexpr Layout layout = Rule;
};

template <class T>
using Component = typename Traits<T>::Component;
template <class T, class U>
using With = typename Traits<T>::template With<U>;
template <class T, int Rows>
using ScalarOrVector = std::conditional_t<Rows == 1, T, Vector<T, Rows>>;

template <class T>
inline constexpr int rows = Traits<T>::numeric.rows;
template <class T>
inline constexpr int columns = Traits<T>::numeric.columns;

template <class T>
emit::Type type_in(emit::Emitter& emitter);

/// Initializes any Field of an aggregate, and notes what it was.
struct FieldProbe {
  template <class T, Text Name, MemberOptions Options>
  operator Field<T, Name, Options>() const {
    field = {Name.view(), type_in<T>(emitter), Options};
    return {};
  }

  emit::Emitter& emitter;
  emit::Field& field;
};

template <class S, Text Name, Packing Rule, std::size_t... Index>
emit::Type struct_in(emit::Emitter& emitter, Struct<Name, Rule> base,
                     std::index_sequence<Index...> /*fields*/) {
  emit::Field fields[sizeof...(Index)];
  static_cast<void>(S{base, FieldProbe{emitter, fields[Index]}...});
  return emitter.structure(Name.view(), fields, Rule);
}

template <class T>
emit::Type type_in(emit::Emitter& emitter) {
  if constexpr (Traits<T>::numeric.scalar != emit::Scalar::none) {
    return Traits<T>::numeric;
  } else if constexpr (requires { Traits<T>::length; }) {
    return emitter.array(type_in<typename Traits<T>::Part>(emitter), Traits<T>::length);
  } else {
    // A Field takes one byte, so a struct's size counts its members, and their offsets number them.
    return struct_in<T>(emitter, T{}, std::make_index_sequence<sizeof(T)>());
  }
}

template <class S, class Member>
uint field_index(Member S::* member) {
  const S instance{};
  return static_cast<uint>(reinterpret_cast<const char*>(&(instance.*member)) -
                           reinterpret_cast<const char*>(&instance));
}

}  // namespace detail
}  // namespace kiln::sl
