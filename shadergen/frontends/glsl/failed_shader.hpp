// A shader that glslang has refused, with all that the wording of its errors asks of it.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shadergen/frontends/glsl/log_entries.hpp"
#include "shadergen/frontends/glsl/nesting.hpp"
#include "shadergen/frontends/glsl/token_stream.hpp"
#include "shadergen/frontends/glsl/type_descriptions.hpp"

namespace kiln::glsl {

/// One error of glslang's.
struct Fault {
  LogEntry entry;
  /// The token that glslang blames. Past the last, that is the end of the text.
  std::size_t at = 0;
  /// Of the expressions that `operands_of` names.
  std::vector<TypeDescription> operand_types;
};

struct MacroDefinition {
  std::string_view name;
  /// The whole #define.
  std::string_view text;
  /// Null for a -D.
  const SourceFile* file = nullptr;
};

/// It gathers the diagnostics. A note belongs to the error before it.
class FailedShader {
 public:
  explicit FailedShader(const TokenStream& source) : stream(source), tokens(source.tokens) {}

  /// A token's text, without the prefix that a dialect gives it.
  [[nodiscard]] std::string_view name(std::size_t at) const { return unprefixed(tokens[at].text); }
  [[nodiscard]] std::string_view unprefixed(std::string_view word) const;
  /// As GLSL spells it, with a struct's own name. It is "?" for a type that is not known.
  [[nodiscard]] std::string spell(const TypeDescription& type);
  /// Every #define of the files, in the branches that are not taken too.
  [[nodiscard]] const std::vector<MacroDefinition>& macros();

  /// If the token `focus` comes from a macro's body, a note shows it there.
  void error(std::string message, TokenRange range, std::size_t focus);
  void error(std::string message, std::size_t at) { error(std::move(message), {at, at + 1}, at); }
  void error_after(std::string message, std::size_t at);
  /// Without a token that has a place, it is on the error's line.
  void note(std::string message, std::optional<std::size_t> at = {});
  /// `part` is a part of the macro's text.
  void note(std::string message, const MacroDefinition& macro, std::string_view part);

  const TokenStream& stream;
  const Nesting tokens;
  Diagnostics diagnostics;

 private:
  void note_macro_of(std::size_t at);

  std::optional<std::vector<MacroDefinition>> macros_;
  /// The opening braces of the structs and blocks.
  std::optional<std::vector<std::size_t>> aggregates_;
};

}  // namespace kiln::glsl
