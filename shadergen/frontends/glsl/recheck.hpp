// Asks glslang what its log leaves out: which token an error is at, and which type an expression has.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "shadergen/frontends/glsl/log_entries.hpp"
#include "shadergen/frontends/glsl/nesting.hpp"
#include "shadergen/frontends/glsl/token_stream.hpp"
#include "shadergen/frontends/glsl/type_descriptions.hpp"

namespace kiln::glsl {

struct EntryAtToken {
  LogEntry entry;
  /// An index into the stream's tokens.
  std::size_t at = 0;
};

/// Each question is one run of glslang. It is given a token to a line, so that a line's number names a token,
/// and no function's body but the faulty ones, so that the run is short.
class Recheck {
 public:
  /// `faulty` are the stretches of the stream's tokens in which glslang has found errors.
  Recheck(const TokenStream& stream, std::span<const TokenRange> faulty);

  /// Those errors again, and perhaps others that come of what is left out.
  [[nodiscard]] std::vector<EntryAtToken> errors() const;
  /// One for each expression. It is empty where glslang did not get that far.
  [[nodiscard]] std::vector<TypeDescription> types_of(std::span<const TokenRange> expressions) const;

 private:
  void keep(std::span<const Token> tokens);
  [[nodiscard]] std::vector<EntryAtToken> check(const Tokens& tokens) const;

  const TokenStream& stream_;
  Tokens kept_;
  /// The index in the stream of each token that is kept.
  std::vector<std::size_t> origins_;
};

}  // namespace kiln::glsl
