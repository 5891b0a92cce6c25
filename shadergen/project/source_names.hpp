// The names in a shader's text, whichever way its #ifs go. Reflection knows one variant; this tells a name
// that another variant declares from one that none does, without compiling them all.
#pragma once

#include <set>
#include <span>

#include "shadergen/project/sources.hpp"

namespace kiln::project {

struct DeclaredNames {
  using Set = std::set<std::string, std::less<>>;

  /// Every word outside comments.
  Set mentioned;
  /// Declared in a block or a struct.
  Set members;
  /// Declared outside those, and outside functions.
  Set globals;
  /// Those of the last two that stand under an #if, or whose length is an axis of variants.
  Set conditional;
  /// Those that are part of a `uniform` or `buffer` declaration.
  Set resources;

  /// Whether a path such as "lights[2].power" ends in one of `declared`, and depends on the variant.
  [[nodiscard]] bool is_in_some_variant(std::string_view path, const Set& declared) const;
};

/// The last name in a path such as "lights[2].power".
[[nodiscard]] std::string_view last_name_in(std::string_view path);

/// Follows includes. A file that cannot be read adds nothing.
[[nodiscard]] DeclaredNames scan_names(std::span<const ShaderSpec> shaders, const CompileOptions& options);

/// Whether the word is in the source or its includes.
[[nodiscard]] bool source_mentions(const BakeSource& source, std::string_view word, CompileOptions options);

}  // namespace kiln::project
