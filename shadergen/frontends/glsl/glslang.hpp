// Kiln's only calls into glslang. Any number of threads may make them at once.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <kiln/result.hpp>

#include "shadergen/frontends/draft.hpp"
#include "shadergen/frontends/glsl/token_stream.hpp"

namespace kiln::glsl {

struct LanguageVersion {
  int number = 450;
  /// Empty, "core", "compatibility" or "es".
  std::string_view profile;
};

/// Reads GlslOptions::version. The profile points into the text.
[[nodiscard]] Result<LanguageVersion> parse_language_version(std::string_view text);

/// Reads a #version line. The profile points into the text.
[[nodiscard]] LanguageVersion version_in(std::string_view directive);

/// As "12.0.0". It does not start glslang.
[[nodiscard]] std::string glslang_version();

/// The number that a macro of glslang's own stands for, or nothing if it is undefined. That varies with all
/// the arguments and with glslang's release, so glslang is asked, once. Null settings stand for WebGL.
[[nodiscard]] std::optional<std::string> predefined_macro(std::string_view name, LanguageVersion version,
                                                          const GlslangSettings* settings);

/// glslang's listing of its symbol table, which `BuiltIns` reads.
[[nodiscard]] std::string list_built_ins(LanguageVersion version, const GlslangSettings& settings);

/// What glslang says when it parses the text, which must be within the limits that `translate` checks.
[[nodiscard]] std::string log_of_parsing(std::string_view text, const GlslangSettings& settings);

enum class Product : std::uint8_t { module, diagnostics };

/// Compiles exactly these tokens to unoptimized SPIR-V with names, or only checks them and leaves the words
/// empty.
[[nodiscard]] Result<Draft> translate(const TokenStream& stream, Product product = Product::module);

/// The same for a caller that has no use for the errors, which take time to explain.
[[nodiscard]] std::optional<Draft> try_to_translate(const TokenStream& stream,
                                                    Product product = Product::module);

}  // namespace kiln::glsl
