#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include <kiln/member_values.hpp>

#include "shadergen/base/float16.hpp"
#include "shadergen/base/text.hpp"

namespace kiln {
namespace {

static_assert(std::endian::native == std::endian::little, "narrow scalars are taken from the low bytes");

std::size_t offset_in_block(MemberPlace place, std::uint32_t component) {
  const std::uint32_t rows = place.member->type.rows;
  return place.offset + component_offset(*place.member, component / rows, component % rows);
}

/// Takes "[N]" from the front of `path`.
std::optional<std::size_t> take_subscript(std::string_view& path) {
  const std::size_t close = path.find(']');
  if (!path.starts_with('[') || close == std::string_view::npos) return std::nullopt;
  const std::optional<std::uint32_t> element = parse_number<std::uint32_t>(path.substr(1, close - 1));
  path.remove_prefix(close + 1);
  return element;
}

}  // namespace

std::uint64_t encode_scalar(const DataType& type, double value) {
  if (type.base == BaseType::floating) {
    if (type.bits == 16) return to_float16(value);
    return type.bits == 32 ? std::bit_cast<std::uint32_t>(static_cast<float>(value))
                           : std::bit_cast<std::uint64_t>(value);
  }
  if (std::isnan(value)) return 0;
  if (type.base == BaseType::boolean) return value != 0 ? 1 : 0;
  const bool is_signed = type.base == BaseType::signed_integer;
  const double end = std::ldexp(1.0, static_cast<int>(type.bits) - (is_signed ? 1 : 0));
  const double whole = std::clamp(std::round(value), is_signed ? -end : 0.0, std::nextafter(end, 0.0));
  return is_signed ? static_cast<std::uint64_t>(static_cast<std::int64_t>(whole)) &
                         ~std::uint64_t{0} >> (64 - type.bits)
                   : static_cast<std::uint64_t>(whole);
}

double decode_scalar(const DataType& type, std::uint64_t bits) {
  if (type.base == BaseType::floating) {
    if (type.bits == 16) return from_float16(bits);
    return type.bits == 32 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                           : std::bit_cast<double>(bits);
  }
  if (type.base != BaseType::signed_integer) return static_cast<double>(bits);
  const std::uint32_t unused = 64 - type.bits;
  return static_cast<double>(static_cast<std::int64_t>(bits << unused) >> unused);
}

std::uint32_t component_offset(const Member& member, std::uint32_t column, std::uint32_t row) {
  if (member.row_major && member.type.columns > 1) std::swap(column, row);
  return column * member.matrix_stride + row * (member.type.bits / 8);
}

std::optional<MemberPlace> find_member(std::span<const Member> members, std::string_view path) {
  const std::string_view name = path.substr(0, path.find_first_of(".["));
  const auto member = std::ranges::find(members, name, &Member::name);
  if (member == members.end()) return std::nullopt;
  path.remove_prefix(name.size());

  std::size_t offset = member->offset;
  for (const ArrayDimension& dimension : member->array) {
    const std::optional<std::size_t> element = take_subscript(path);
    if (!element || (dimension.length != 0 && *element >= dimension.length)) return std::nullopt;
    offset += *element * dimension.stride;
  }
  if (path.empty() && member->type.base != BaseType::structure) return MemberPlace{&*member, offset};
  if (!path.starts_with('.')) return std::nullopt;
  std::optional<MemberPlace> inner = find_member(member->members, path.substr(1));
  if (inner) inner->offset += offset;
  return inner;
}

void write_member(MemberPlace place, std::span<const double> values, std::span<std::byte> bytes) {
  const DataType& type = place.member->type;
  const std::size_t count = std::min<std::size_t>(values.size(), type.rows * type.columns);
  for (std::uint32_t component = 0; component < count; ++component) {
    const std::size_t offset = offset_in_block(place, component);
    const std::uint64_t bits = encode_scalar(type, values[component]);
    if (offset + type.bits / 8 <= bytes.size()) std::memcpy(&bytes[offset], &bits, type.bits / 8);
  }
}

std::vector<double> read_member(MemberPlace place, std::span<const std::byte> bytes) {
  const DataType& type = place.member->type;
  std::vector<double> values(type.rows * type.columns);
  for (std::uint32_t component = 0; component < values.size(); ++component) {
    const std::size_t offset = offset_in_block(place, component);
    if (offset + type.bits / 8 > bytes.size()) return {};
    std::uint64_t bits = 0;
    std::memcpy(&bits, &bytes[offset], type.bits / 8);
    values[component] = decode_scalar(type, bits);
  }
  return values;
}

}  // namespace kiln
