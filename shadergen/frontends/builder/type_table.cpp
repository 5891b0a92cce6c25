#include "shadergen/frontends/builder/type_table.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

namespace kiln::emit {
namespace {

std::string key_of(Type type) {
  return fmt::format("{}.{}.{}.{}", static_cast<int>(type.scalar), type.rows, type.columns, type.composite);
}

}  // namespace

Type TypeTable::array(Type element, std::uint32_t length, std::uint32_t length_constant) {
  Composite composite{.element = element, .length = length, .length_constant = length_constant};
  composite.unsized = length == 0;
  composite.specialized = length_constant != 0;
  absorb(composite, element, length);
  return intern(fmt::format("[{} {} {}", key_of(element), length, length_constant), std::move(composite));
}

Type TypeTable::structure(std::string_view name, std::span<const Field> fields, Packing packing) {
  Composite composite{.name = std::string(name), .packing = packing};
  std::string key = fmt::format("{} {}:{}", static_cast<int>(packing), name.size(), name);
  for (const auto& [field, type, options] : fields) {
    composite.fields.push_back({std::string(field), type, options});
    absorb(composite, type, 1);
    composite.has_own_offsets |= packing == Packing::packed || options.offset != MemberOptions::next_offset;
    key +=
        fmt::format(" {} {} {} {}:{}", key_of(type), options.offset, options.row_major, field.size(), field);
  }
  return intern(std::move(key), std::move(composite));
}

void TypeTable::absorb(Composite& whole, Type part, std::uint32_t times) const {
  constexpr std::uint64_t saturated = std::uint64_t{1} << 31;
  std::uint64_t parts = 1;
  if (part.composite == 0) {
    whole.scalars |= 1U << static_cast<unsigned>(part.scalar);
    whole.distinct_parts += 1;
  } else {
    const Composite& inner = (*this)[part];
    whole.scalars |= inner.scalars;
    whole.distinct_parts += inner.distinct_parts;
    whole.depth = std::max(whole.depth, inner.depth + 1);
    whole.unsized |= inner.unsized;
    whole.specialized |= inner.specialized;
    whole.has_own_offsets |= inner.has_own_offsets;
    parts = inner.parts;
  }
  whole.parts = std::min(whole.parts + parts * times, saturated);
}

Type TypeTable::intern(std::string key, Composite composite) {
  const auto [found, added] =
      by_description_.try_emplace(std::move(key), static_cast<std::uint32_t>(composites_.size() + 1));
  if (added) composites_.push_back(std::move(composite));
  return {.composite = found->second, .owner = owner_};
}

bool TypeTable::knows(Type type) const {
  if (type.composite != 0) {
    return type == Type{.composite = type.composite, .owner = owner_} && type.composite <= composites_.size();
  }
  if (type.owner != nullptr || type.scalar == Scalar::none || type.scalar > Scalar::address) return false;
  if (type.rows < 1 || type.rows > 4 || type.columns < 1 || type.columns > 4) return false;
  if (is_matrix(type)) return is_float(type.scalar) && type.rows > 1;
  return type.scalar != Scalar::address || type.rows == 1;
}

std::string TypeTable::name_of(Type type) const {
  if (!knows(type)) return type == Type{} ? "void" : "an unknown type";
  if (type.composite != 0) {
    std::string lengths;
    for (; type.composite != 0 && (*this)[type].is_array(); type = (*this)[type].element) {
      lengths += (*this)[type].length == 0 ? "[]" : fmt::format("[{}]", (*this)[type].length);
    }
    return (type.composite != 0 ? (*this)[type].name : name_of(type)) + lengths;
  }
  static constexpr std::pair<const char*, const char*> spellings[] = {
      {"", ""},        {"bool", "b"},       {"int8_t", "i8"},     {"int16_t", "i16"},
      {"int", "i"},    {"int64_t", "i64"},  {"uint8_t", "u8"},    {"uint16_t", "u16"},
      {"uint", "u"},   {"uint64_t", "u64"}, {"float16_t", "f16"}, {"float", ""},
      {"double", "d"}, {"address", ""}};
  const auto [scalar, prefix] = spellings[static_cast<std::size_t>(type.scalar)];
  if (type.rows == 1) return scalar;
  if (type.columns == 1) return fmt::format("{}vec{}", prefix, type.rows);
  if (type.columns == type.rows) return fmt::format("{}mat{}", prefix, type.rows);
  return fmt::format("{}mat{}x{}", prefix, type.columns, type.rows);
}

}  // namespace kiln::emit
