#include "shadergen/export/cpp_structs.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace kiln {

void CppStructs::Body::add(std::string_view name, const Type& type, std::string_view remark) {
  const std::string identifier = names.declare(name);
  text += fmt::format("  {} {}{{}};{}\n", type.spelling, identifier, remark);
  offsets.emplace_back(identifier, end);
  end += type.size;
  alignment = std::max(alignment, type.alignment);
}

void CppStructs::Body::pad_to(std::uint64_t offset) {
  if (offset <= end) return;
  // No identifier of a user's starts with an underscore.
  text += fmt::format("  std::byte _pad{}[{}]{{}};\n", end, offset - end);
  end = offset;
}

void CppStructs::reserve_member_names(std::span<const Member> members) {
  for (const Member& member : members) {
    member_names_.insert(cpp_identifier(member.name));
    reserve_member_names(member.members);
  }
}

void CppStructs::define_block(std::string_view name, std::span<const Member> members, std::uint32_t size) {
  struct_of(name, members, size);
}

CppStructs::Type CppStructs::array_of(const Type& element, std::uint64_t length) {
  return {fmt::format("std::array<{}, {}>", element.spelling, length), element.size * length,
          element.alignment};
}

/// A scalar, a vector or a matrix. C++ has no small floats, so they are given as their bits.
CppStructs::Type CppStructs::plain_type(const Member& member) {
  const DataType& type = member.type;
  if (type.base == BaseType::address) return {"std::uint64_t", 8, 8};
  const std::uint32_t bytes = type.base == BaseType::boolean ? 4 : std::max(type.bits / 8, 1U);
  Type scalar{fmt::format("std::{}int{}_t", type.base == BaseType::signed_integer ? "" : "u", bytes * 8),
              bytes, bytes};
  if (type.base == BaseType::floating && bytes >= 4) scalar.spelling = bytes == 4 ? "float" : "double";
  if (type.columns == 1) return type.rows == 1 ? scalar : array_of(scalar, type.rows);
  return array_of(array_of(scalar, member.matrix_stride / bytes),
                  member.row_major ? type.rows : type.columns);
}

/// The member's type without its outer `dimension` arrays, grown to `stride` bytes.
CppStructs::Type CppStructs::type_of(const Member& member, std::size_t dimension, std::uint32_t stride) {
  if (dimension < member.array.size()) {
    const ArrayDimension& array = member.array[dimension];
    return padded(member, array_of(type_of(member, dimension + 1, array.stride), array.length), stride);
  }
  if (member.type.base == BaseType::structure) return struct_of(member.type.name, member.members, stride);
  return padded(member, plain_type(member), stride);
}

CppStructs::Type CppStructs::padded(const Member& member, const Type& type, std::uint32_t stride) {
  if (stride <= type.size) return type;
  Body body;
  body.add("value", type);
  return define("padded_" + member.type.name, std::move(body), stride);
}

CppStructs::Type CppStructs::struct_of(std::string_view name, std::span<const Member> members,
                                       std::uint32_t size) {
  std::vector<const Member*> ordered;
  for (const Member& member : members) ordered.push_back(&member);
  std::ranges::stable_sort(ordered, {}, &Member::offset);

  Body body;
  for (std::size_t at = 0; at < ordered.size(); ++at) {
    const Member& member = *ordered[at];
    const std::string wanted = member.name.empty() ? fmt::format("member_{}", at) : member.name;
    if (!member.array.empty() && member.array[0].length == 0) {
      const Type element = type_of(member, 1, member.array[0].stride);
      body.text +=
          fmt::format("  using {} = {};\n", body.names.declare(wanted + "_element"), element.spelling);
      body.text += fmt::format("  static constexpr std::size_t {} = {};\n",
                               body.names.declare(wanted + "_offset"), member.offset);
      continue;
    }
    body.pad_to(member.offset);
    const Type type = type_of(member, 0, 0);
    const std::uint64_t room = at + 1 < ordered.size() ? ordered[at + 1]->offset - member.offset : type.size;
    if (type.size <= room && member.offset % type.alignment == 0) {
      body.add(wanted, type);
    } else if (room != 0) {
      body.add(wanted, array_of({"std::byte", 1}, std::min(room, type.size)),
               "  // No C++ type fits here: copy its bytes in.");
    }
  }
  return define(name, std::move(body), size);
}

CppStructs::Type CppStructs::define(std::string_view name, Body body, std::uint64_t size) {
  if (!body.offsets.empty()) {
    body.pad_to((std::max(size, body.end) + body.alignment - 1) / body.alignment * body.alignment);
  }
  std::string camel_case;
  for (char previous = '_'; const char c : cpp_identifier(name)) {
    if (c != '_')
      camel_case += previous == '_' && c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
    previous = c;
  }
  const auto [known, is_new] = defined_.try_emplace(camel_case + body.text);
  if (!is_new) return known->second;

  std::string identifier = scope_.declare(camel_case);
  while (member_names_.contains(identifier)) identifier = scope_.declare(camel_case + "Type");
  out_ += fmt::format("\nstruct {} {{\n{}}};\n", identifier, body.text);
  for (const auto& [member, offset] : body.offsets)
    out_ += fmt::format("static_assert(offsetof({}, {}) == {});\n", identifier, member, offset);
  if (body.end != 0) out_ += fmt::format("static_assert(sizeof({}) == {});\n", identifier, body.end);
  return known->second = {identifier, std::max<std::uint64_t>(body.end, 1), body.alignment};
}

}  // namespace kiln
