// The types, handles and operands of kiln::emit::Emitter.
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <string_view>

namespace kiln::emit {

class Emitter;

/// An `address` is a buffer device address, and forms no vectors.
enum class Scalar : std::uint8_t {
  none,
  boolean,
  i8,
  i16,
  i32,
  i64,
  u8,
  u16,
  u32,
  u64,
  f16,
  f32,
  f64,
  address
};

/// `Type{}` is void, `Type{Scalar::f32, 3}` a vec3 and `Type{Scalar::f32, 3, 4}` a matrix of four vec3
/// columns. Arrays and structs come from an Emitter, and belong to it.
struct Type {
  Scalar scalar = Scalar::none;
  std::uint8_t rows = 1;
  std::uint8_t columns = 1;
  /// These two are the Emitter's business.
  std::uint32_t composite = 0;
  const Emitter* owner = nullptr;

  bool operator==(const Type&) const = default;
};

/// How members get their offsets in memory that the host sees.
enum class Layout : std::uint8_t {
  /// std140 in a uniform block, and std430 elsewhere.
  standard,
  std140,
  std430,
  /// As `standard`, but a vector aligns to one component unless it would then cross a 16-byte boundary.
  relaxed,
  /// Everything aligns to its largest scalar.
  scalar,
};

/// The members of a packed struct follow the scalar layout, whatever the layout around it.
enum class Packing : std::uint8_t { padded, packed };

struct MemberOptions {
  static constexpr std::uint32_t next_offset = 0xFFFF'FFFF;

  /// From the start of the struct or block. Offsets must rise from member to member.
  std::uint32_t offset = next_offset;
  /// For a matrix, or an array of them.
  bool row_major = false;

  bool operator==(const MemberOptions&) const = default;
};

struct Field {
  std::string_view name;
  Type type;
  MemberOptions options;
};

/// Refers to something that an Emitter made, and must not outlive it. The fields are the Emitter's business.
template <class Tag>
struct Handle {
  Emitter* owner = nullptr;
  std::uint32_t index = 0;
};

/// The result of a computation. It never changes.
using Value = Handle<struct ValueTag>;
/// A variable, a part of one, or a descriptor.
using Place = Handle<struct PlaceTag>;
using Block = Handle<struct BlockTag>;
using Function = Handle<struct FunctionTag>;
using EntryPoint = Handle<struct EntryPointTag>;

/// What an operation takes: a value, a place that it loads, or a number that takes the type needed there.
/// The default stands for an operand that is left out. The fields are the Emitter's business.
struct Operand {
  enum class Kind : std::uint8_t { absent, value, place, boolean, signed_integer, unsigned_integer, real };

  Operand() = default;
  Operand(Value value) : owner(value.owner), bits(value.index), kind(Kind::value) {}
  Operand(Place place) : owner(place.owner), bits(place.index), kind(Kind::place) {}
  template <std::floating_point T>
  Operand(T number) : bits(std::bit_cast<std::uint64_t>(static_cast<double>(number))), kind(Kind::real) {}
  template <std::integral T>
  Operand(T number)
      : bits(static_cast<std::uint64_t>(+number)),
        kind(std::same_as<T, bool>     ? Kind::boolean
             : std::signed_integral<T> ? Kind::signed_integer
                                       : Kind::unsigned_integer) {}

  explicit operator bool() const { return kind != Kind::absent; }

  Emitter* owner = nullptr;
  std::uint64_t bits = 0;
  Kind kind = Kind::absent;
};

}  // namespace kiln::emit
