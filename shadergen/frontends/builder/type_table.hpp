// Types as a programmer sees them, with no layout.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <kiln/emit/types.hpp>

namespace kiln::emit {

constexpr bool is_signed(Scalar scalar) { return scalar >= Scalar::i8 && scalar <= Scalar::i64; }
constexpr bool is_unsigned(Scalar scalar) { return scalar >= Scalar::u8 && scalar <= Scalar::u64; }
constexpr bool is_integer(Scalar scalar) { return is_signed(scalar) || is_unsigned(scalar); }
constexpr bool is_float(Scalar scalar) { return scalar >= Scalar::f16 && scalar <= Scalar::f64; }
constexpr bool is_number(Scalar scalar) { return is_integer(scalar) || is_float(scalar); }

/// In a block, where a bool takes 32.
constexpr std::uint32_t bits_of(Scalar scalar) {
  constexpr std::uint8_t bits[] = {0, 32, 8, 16, 32, 64, 8, 16, 32, 64, 16, 32, 64, 64};
  return bits[static_cast<std::size_t>(scalar)];
}

constexpr bool is_matrix(Type type) { return type.columns > 1; }
constexpr bool is_vector(Type type) { return type.rows > 1 && type.columns == 1; }
constexpr bool is_scalar_or_vector(Type type) {
  return type.columns == 1 && type.scalar != Scalar::none && type.scalar != Scalar::address;
}
constexpr Type with_scalar(Type type, Scalar scalar) { return {scalar, type.rows, type.columns}; }

struct StructField {
  std::string name;
  Type type;
  MemberOptions options;
};

/// An array, or a struct if it has fields.
struct Composite {
  Type element;
  /// 0 for a runtime array.
  std::uint32_t length = 0;
  /// Identifies the specialization constant that gives the length, if one does.
  std::uint32_t length_constant = 0;

  std::string name;
  std::vector<StructField> fields;
  Packing packing = Packing::padded;

  // The rest sums up the whole tree.
  std::uint32_t depth = 1;
  /// Counting an array's element once, and then as often as it occurs. The second saturates.
  std::uint64_t distinct_parts = 1;
  std::uint64_t parts = 1;
  /// A bit for each Scalar that occurs.
  std::uint32_t scalars = 0;
  bool unsized = false;
  bool specialized = false;
  /// A struct in it is packed, or gives a member an offset.
  bool has_own_offsets = false;

  [[nodiscard]] bool is_array() const { return fields.empty(); }
  [[nodiscard]] bool holds(Scalar scalar) const {
    return (scalars >> static_cast<unsigned>(scalar) & 1) != 0;
  }
};

/// Interns composites, so that types compare with ==. The caller checks what it passes in.
class TypeTable {
 public:
  explicit TypeTable(const Emitter* owner = nullptr) : owner_(owner) {}

  Type array(Type element, std::uint32_t length, std::uint32_t length_constant = 0);
  Type structure(std::string_view name, std::span<const Field> fields, Packing packing);

  /// Valid until another composite is added.
  const Composite& operator[](Type type) const { return composites_[type.composite - 1]; }
  [[nodiscard]] std::size_t size() const { return composites_.size(); }

  /// True for every well-formed type but void and another table's.
  [[nodiscard]] bool knows(Type type) const;
  [[nodiscard]] std::string name_of(Type type) const;

 private:
  Type intern(std::string key, Composite composite);
  void absorb(Composite& whole, Type part, std::uint32_t times) const;

  const Emitter* owner_;
  std::vector<Composite> composites_;
  std::map<std::string, std::uint32_t> by_description_;
};

}  // namespace kiln::emit
