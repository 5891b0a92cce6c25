// The rule that tells OpenGL's GLSL from Vulkan's. It reads what a file declares, and compiles nothing. What
// compiles for Vulkan stays Vulkan's, and so does a #version 450 shader with one slip.
#pragma once

#include <optional>
#include <span>

#include "shadergen/frontends/glsl/glslang.hpp"

namespace kiln::glsl {

struct OpenGlSigns {
  /// Plain uniforms, declarations that lack a location or a binding, and built-ins that Vulkan has removed.
  int forbidden = 0;
  int located_varyings = 0;
  /// A uniform block with a binding, which is where a Vulkan shader keeps its values.
  bool has_bound_block = false;
  /// Such as `set`, `push_constant` or `gl_VertexIndex`.
  bool has_vulkan_word = false;
  /// `gl_FragColor`, `varying` or another word that WebGL 2 has dropped.
  bool has_old_word = false;
  std::optional<LanguageVersion> version;
  /// Nothing that glslc knows gives the stage. That counts only beside a #version below 450.
  bool lacks_stage = false;

  /// Whether the #version is one that Vulkan lacks.
  [[nodiscard]] bool has_old_version() const;
  [[nodiscard]] bool mean_opengl() const;
};

/// It takes any tokens, so that a file does not change its dialect while a line is half typed.
[[nodiscard]] OpenGlSigns find_opengl_signs(std::span<const Token> tokens, Stage stage,
                                            std::optional<LanguageVersion> version);

/// For OpenGL's files, whose names often do not say.
[[nodiscard]] Stage guess_stage(std::span<const Token> tokens);

}  // namespace kiln::glsl
