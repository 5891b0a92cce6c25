// A C++17 header that mirrors shaders' interfaces. docs/exports.md shows one.
#pragma once

#include <map>
#include <span>

#include <kiln/compile_options.hpp>

#include "shadergen/export/identifiers.hpp"

namespace kiln {

class CppHeader {
 public:
  /// `outer_namespace` may be nested, as "game::shaders" is.
  CppHeader(std::string_view outer_namespace, bool embed_words);

  /// Gives the shader a namespace.
  void add_shader(std::string_view name, const Shader& shader);
  /// Gives a variant of the latest shader a namespace within that one, or an alias for one that reads the
  /// same.
  void add_variant(std::span<const Define> defines, const Shader& shader);

  [[nodiscard]] std::string finish();

 private:
  [[nodiscard]] std::string describe(const Shader& shader, CppScope& scope) const;
  void end_shader();

  std::string outer_;
  bool embed_words_;
  std::string text_;
  CppScope shaders_;
  /// Of the latest shader: its namespace, what that declares, and the namespace of each description.
  std::string current_;
  std::string current_name_;
  CppScope declared_;
  std::map<std::string, std::string> namespaces_;
};

/// "0x07230203,0x00010000,...", with a line break after every `per_line` words but the last.
[[nodiscard]] std::string word_list(std::span<const std::uint32_t> words, std::size_t per_line);

}  // namespace kiln
