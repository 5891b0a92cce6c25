// C++ structs that lie in memory as a shader's blocks do.
#pragma once

#include <map>
#include <span>

#include <kiln/reflection.hpp>

#include "shadergen/export/identifiers.hpp"

namespace kiln {

class CppStructs {
 public:
  /// Declares its types in `scope`, and appends their definitions to `out`.
  CppStructs(CppScope& scope, std::string& out) : scope_(scope), out_(out) {}

  /// Call it for every block before any `define`: a type may not have the name of a member that uses it.
  void reserve_member_names(std::span<const Member> members);

  /// Defines the structs inside it first.
  void define_block(std::string_view name, std::span<const Member> members, std::uint32_t size);

 private:
  struct Type {
    std::string spelling;
    std::uint64_t size = 0;
    std::uint32_t alignment = 1;
  };
  struct Body {
    std::string text;
    std::uint64_t end = 0;
    std::uint32_t alignment = 1;
    std::vector<std::pair<std::string, std::uint64_t>> offsets;
    CppScope names;

    void add(std::string_view name, const Type& type, std::string_view remark = {});
    void pad_to(std::uint64_t offset);
  };

  static Type array_of(const Type& element, std::uint64_t length);
  static Type plain_type(const Member& member);
  Type type_of(const Member& member, std::size_t dimension, std::uint32_t stride);
  Type padded(const Member& member, const Type& type, std::uint32_t stride);
  Type struct_of(std::string_view name, std::span<const Member> members, std::uint32_t size);
  Type define(std::string_view name, Body body, std::uint64_t size);

  CppScope& scope_;
  std::string& out_;
  std::set<std::string> member_names_{"value"};
  /// By wanted name and body. One GLSL struct may have several layouts.
  std::map<std::string, Type> defined_;
};

}  // namespace kiln
