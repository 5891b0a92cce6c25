// Vulkan has no uniform outside a block, so the plain uniforms of a dialect become the members of one. That
// block stands first, after only the structs and constants that its members name.
#pragma once

#include <map>

#include "shadergen/frontends/dialects/globals.hpp"

namespace kiln::glsl {

class PlainUniforms {
 public:
  PlainUniforms(EditedSource& source, std::span<const Global> globals);

  /// Takes each declarator whose name is not dropped. If an initializer is no constant, they stay where they
  /// are, as variables.
  void take(const Global& global);

  [[nodiscard]] bool empty() const { return members_.empty(); }

  /// What must stand before the block.
  void write_needs(EditWriter& out) const;
  void write_members(EditWriter& out) const;

  /// Gives the stream's hints the initializers' values, unless a @default has, and makes a toggle of each
  /// bool. `head` is the code that a shader of the dialect starts with.
  [[nodiscard]] Result<void> add_hints(TokenStream& stream, std::span<const Token> head) const;

 private:
  struct Member {
    Declarator declarator;
    /// The name that is made for a struct which has none.
    std::string type_name;
  };

  [[nodiscard]] bool is_constant(TokenRange expression) const;
  [[nodiscard]] bool repeats_member(const Declarator& declarator) const;
  void need(TokenRange range);
  void need_definition(const Global& global);
  void write_member(const Member& member, EditWriter& out) const;
  [[nodiscard]] Result<std::vector<ParameterHint>> initial_values(TokenStream stream) const;

  EditedSource& source_;
  /// Constants and structs, by each name that they declare.
  std::unordered_map<std::string_view, const Global*> definitions_;
  std::vector<Member> members_;
  std::unordered_map<std::string_view, std::size_t> member_named_;
  /// In the order of the source, each with the name that is made for it, if any.
  std::map<const Global*, std::string> needs_;
};

}  // namespace kiln::glsl
