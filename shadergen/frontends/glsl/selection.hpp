// Chooses the declarations of a shader that go to glslang.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "shadergen/frontends/glsl/declarations.hpp"
#include "shadergen/frontends/glsl/token_stream.hpp"

namespace kiln::glsl {

/// Some of a shader's declarations, with all that they need to compile. It goes by names, so a call keeps
/// every overload, and a local keeps the global that it hides. It views the declarations.
///
/// Only functions and plain variables are ever left out. A plain variable is a global of a value type, with
/// no qualifier but `const` or a precision, whose initializer is mere arithmetic.
class Selection {
 public:
  /// Starts with the declarations that cannot be left out.
  explicit Selection(std::span<const Declaration> declarations);

  /// Adds `main`, and whatever else bears on the module or on its reflection.
  void keep_module(std::span<const std::string_view> guessed_names);
  void keep(std::size_t index);

  [[nodiscard]] bool has(std::size_t index) const { return is_kept_[index]; }
  [[nodiscard]] bool is_whole() const { return functions_.empty() && variables_.empty(); }
  [[nodiscard]] bool lacks_function(std::string_view name) const { return functions_.contains(name); }
  [[nodiscard]] std::size_t lacking_variables() const { return variables_.size(); }
  [[nodiscard]] Tokens tokens() const;

 private:
  using IndicesByName = std::unordered_map<std::string_view, std::vector<std::size_t>>;

  void keep_interface_readers();
  void keep_variables_if_few();
  void add(std::size_t index);
  void add_named(std::string_view name, IndicesByName& left_out);
  void add_needs();

  std::span<const Declaration> declarations_;
  std::vector<bool> is_kept_;
  std::vector<bool> is_plain_variable_;
  /// Those that are left out.
  IndicesByName functions_;
  IndicesByName variables_;
  /// Declarations that are kept, but whose needs are yet to be added.
  std::vector<std::size_t> unread_;
};

}  // namespace kiln::glsl
