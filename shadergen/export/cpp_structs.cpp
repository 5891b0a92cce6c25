#include "shadergen/export/cpp_structs.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

namespace kiln {
namespace {

struct CppType {
  std::string spelling;
  std::uint64_t size = 0;
  std::uint32_t alignment = 1;
};

struct StructBody {
  std::string text;
  std::uint64_t end = 0;
  std::uint32_t alignment = 1;
  std::vector<std::pair<std::string, std::uint64_t>> offsets;
  CppScope names;

  void add(std::string_view name, const CppType& type, std::string_view remark = {}) {
    const std::string identifier = names.declare(name);
    text += fmt::format("  {} {}{{}};{}\n", type.spelling, identifier, remark);
    offsets.emplace_back(identifier, end);
    end += type.size;
    alignment = std::max(alignment, type.alignment);
  }

  void pad_to(std::uint64_t offset) {
    if (offset <= end) return;
    // No identifier of a user's starts with an underscore.
    text += fmt::format("  std::byte _pad{}[{}]{{}};\n", end, offset - end);
    end = offset;
  }
};

CppType array_of(const CppType& element, std::uint64_t length) {
  return {fmt::format("std::array<{}, {}>", element.spelling, length), element.size * length,
          element.alignment};
}

/// A scalar, a vector or a matrix. C++ has no small floats, so they are given as their bits.
CppType plain_type(const Member& member) {
  const DataType& type = member.type;
  if (type.base == BaseType::address) return {"std::uint64_t", 8, 8};
  const std::uint32_t bytes = type.base == BaseType::boolean ? 4 : std::max(type.bits / 8, 1U);
  CppType scalar{fmt::format("std::{}int{}_t", type.base == BaseType::signed_integer ? "" : "u", bytes * 8),
                 bytes, bytes};
  if (type.base == BaseType::floating && bytes >= 4) scalar.spelling = bytes == 4 ? "float" : "double";
  if (type.columns == 1) return type.rows == 1 ? scalar : array_of(scalar, type.rows);
  return array_of(array_of(scalar, member.matrix_stride / bytes),
                  member.row_major ? type.rows : type.columns);
}

class StructWriter {
 public:
  explicit StructWriter(CppScope& scope) : scope_(scope) {}

  std::string write(std::span<const CppBlock> blocks) && {
    for (const CppBlock& block : blocks) reserve_member_names(block.members);
    for (const CppBlock& block : blocks) struct_of(block.name, block.members, block.size);
    return std::move(out_);
  }

 private:
  /// A type may not have the name of a member that uses it.
  void reserve_member_names(std::span<const Member> members) {
    for (const Member& member : members) {
      member_names_.insert(cpp_identifier(member.name));
      reserve_member_names(member.members);
    }
  }

  /// The member's type without its outer `dimension` arrays, grown to `stride` bytes.
  CppType type_of(const Member& member, std::size_t dimension, std::uint32_t stride) {
    if (dimension < member.array.size()) {
      const ArrayDimension& array = member.array[dimension];
      return padded(member, array_of(type_of(member, dimension + 1, array.stride), array.length), stride);
    }
    if (member.type.base == BaseType::structure) return struct_of(member.type.name, member.members, stride);
    return padded(member, plain_type(member), stride);
  }

  CppType padded(const Member& member, const CppType& type, std::uint32_t stride) {
    if (stride <= type.size) return type;
    StructBody body;
    body.add("value", type);
    return define("padded_" + member.type.name, std::move(body), stride);
  }

  CppType struct_of(std::string_view name, std::span<const Member> members, std::uint32_t size) {
    std::vector<const Member*> ordered;
    for (const Member& member : members) ordered.push_back(&member);
    std::ranges::stable_sort(ordered, {}, &Member::offset);

    StructBody body;
    for (std::size_t at = 0; at < ordered.size(); ++at) {
      const Member& member = *ordered[at];
      const std::string wanted = member.name.empty() ? fmt::format("member_{}", at) : member.name;
      if (!member.array.empty() && member.array[0].length == 0) {
        const CppType element = type_of(member, 1, member.array[0].stride);
        body.text +=
            fmt::format("  using {} = {};\n", body.names.declare(wanted + "_element"), element.spelling);
        body.text += fmt::format("  static constexpr std::size_t {} = {};\n",
                                 body.names.declare(wanted + "_offset"), member.offset);
        continue;
      }
      body.pad_to(member.offset);
      const CppType type = type_of(member, 0, 0);
      const std::uint64_t room =
          at + 1 < ordered.size() ? ordered[at + 1]->offset - member.offset : type.size;
      if (type.size <= room && member.offset % type.alignment == 0) {
        body.add(wanted, type);
      } else if (room != 0) {
        body.add(wanted, array_of({"std::byte", 1}, std::min(room, type.size)),
                 "  // No C++ type fits here: copy its bytes in.");
      }
    }
    return define(name, std::move(body), size);
  }

  CppType define(std::string_view name, StructBody body, std::uint64_t size) {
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

  CppScope& scope_;
  std::string out_;
  std::set<std::string> member_names_{"value"};
  /// By wanted name and body. One GLSL struct may have several layouts.
  std::map<std::string, CppType> defined_;
};

}  // namespace

std::string define_structs(std::span<const CppBlock> blocks, CppScope& scope) {
  return StructWriter(scope).write(blocks);
}

}  // namespace kiln
