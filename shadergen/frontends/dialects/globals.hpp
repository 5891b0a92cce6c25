// Reads the declarations of an edited source. Only in a declaration does a name follow a type, so there is no
// need to parse statements or expressions. Broken code is passed over, for glslang to report.
#pragma once

#include <cstdint>
#include <vector>

#include "shadergen/frontends/dialects/edited_source.hpp"

namespace kiln::glsl {

/// `float[2] name[3] = x` has a type of four tokens, a name, dimensions of three, and an initializer of one.
struct Declarator {
  TokenRange type;
  std::size_t name = 0;
  TokenRange dimensions;
  TokenRange initializer;
};

/// A declaration at the top level.
struct Global {
  /// A struct's definition is of `variables`, even if it declares none.
  enum class Kind : std::uint8_t { variables, block, function };

  Kind kind = Kind::variables;
  /// With its semicolon, or a function's body.
  TokenRange whole;
  TokenRange qualifiers;
  /// With the members, if it defines a struct or a block.
  TokenRange type;
  /// A function has one, which is its name.
  std::vector<Declarator> declarators;
};

struct Parameter {
  TokenRange qualifiers;
  /// Its name may be no word.
  Declarator declarator;
};

[[nodiscard]] std::vector<Global> read_globals(const EditedSource& source);

/// Of a struct or a block, whose opening brace is at `brace`.
[[nodiscard]] std::vector<Global> read_members(const EditedSource& source, std::size_t brace);

[[nodiscard]] std::vector<Parameter> read_parameters(const EditedSource& source, const Global& function);

/// With its braces. It is empty for a prototype.
[[nodiscard]] TokenRange body_of(const EditedSource& source, const Global& function);

/// Empty unless the declaration defines a struct that has one.
[[nodiscard]] std::string_view struct_name_of(const EditedSource& source, const Global& global);

[[nodiscard]] bool is_qualifier(const EditedToken& token);

/// The type at `at`, which may define a struct. It is empty if no type could start there.
[[nodiscard]] TokenRange read_type(const EditedSource& source, std::size_t at);

/// Those that follow the type, which may be none.
[[nodiscard]] std::vector<Declarator> read_declarators(const EditedSource& source, TokenRange type);

/// Where what follows a declarator starts.
[[nodiscard]] inline std::size_t end_of(const Declarator& declarator) {
  return std::max(declarator.dimensions.end, declarator.initializer.end);
}

}  // namespace kiln::glsl
