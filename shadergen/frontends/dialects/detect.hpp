// Tells from a GLSL file's text which dialect it is in. A new dialect is chosen here.
#pragma once

#include <kiln/compile_options.hpp>

#include "shadergen/frontends/glsl/preprocessor.hpp"

namespace kiln::glsl {

/// Preprocesses Vulkan's GLSL, OpenGL's or Shadertoy's, and rewrites the last two. Adds the includes that it
/// reads, or misses, to `record`.
[[nodiscard]] Result<TokenStream> read_source(const std::filesystem::path& file, std::string bytes,
                                              const CompileOptions& options, Compilation& record);

struct DialectAndStage {
  /// Shadertoy's is `webgl2`.
  Dialect dialect = Dialect::vulkan;
  Stage stage = Stage::fragment;
};

/// What `read_source` takes the file for. With an observer in the input, no fault in the text sways it.
[[nodiscard]] DialectAndStage detect_dialect(const Input& input);

/// Nothing unless the file is OpenGL's GLSL. It is preprocessed, but not compiled.
[[nodiscard]] std::optional<Stage> opengl_stage(const std::filesystem::path& file, std::string bytes,
                                                const CompileOptions& options);

/// The same rule on one file's text, with no preprocessing, so that a missing include changes nothing.
[[nodiscard]] bool versionless_text_is_opengl(std::string_view text, const CompileOptions& options);

/// Compiles what `read_source` made.
[[nodiscard]] Result<Draft> compile_tokens(TokenStream stream,
                                           Unreachable unreachable = Unreachable::checked_now);

}  // namespace kiln::glsl
