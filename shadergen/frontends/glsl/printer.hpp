// Turns tokens back into text, for glslang and for people.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "shadergen/frontends/glsl/token_stream.hpp"

namespace kiln::glsl {

/// It has no #line. What glslang says of one of its lines is traced back through `lines`.
struct GlslangText {
  std::string text;
  /// The tokens of each line of the text. They are from one line of one file, and may be none.
  std::vector<std::span<const Token>> lines;

  /// By glslang's number for the line. None, if there is no such line.
  [[nodiscard]] std::span<const Token> tokens_on(std::uint32_t line) const {
    return line - 1 < lines.size() ? lines[line - 1] : std::span<const Token>();
  }
};

/// False for the pragmas of other tools, of which a shader may have hundreds.
[[nodiscard]] bool concerns_glslang(const Token& directive);

enum class LineBreaks : std::uint8_t { as_written, after_each_token };

[[nodiscard]] GlslangText print_for_glslang(std::span<const Token> tokens,
                                            LineBreaks breaks = LineBreaks::as_written);

/// A file that compiles on its own, with #line directives that keep the files and the lines.
[[nodiscard]] std::string print_with_lines(const TokenStream& stream);

}  // namespace kiln::glsl
