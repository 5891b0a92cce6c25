// Kiln's one preprocessor. glslang gets what it leaves, and finds no macro, include or comment there.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "shadergen/frontends/glsl/glslang.hpp"
#include "shadergen/frontends/glsl/sources.hpp"
#include "shadergen/frontends/glsl/token_stream.hpp"

namespace kiln::glsl {

class PreprocessorObserver;

struct Input {
  Sources& sources;
  /// The #define lines that come before the preamble and the main file.
  std::string defines;
  Stage stage = Stage::fragment;
  /// False if nothing names the stage, and `stage` is a guess.
  bool has_stage = true;
  /// With one, preprocessing takes any text. See observer.hpp.
  PreprocessorObserver* observer = nullptr;
};

enum class Dialect : std::uint8_t {
  vulkan,
  /// The version that the file states, or else GLSL ES 1.00. It is as lenient as the next.
  opengl,
  /// GLSL ES 3.00, whatever #version says. It takes what the desktop players take, and gives no warnings.
  webgl2,
  /// And Slang. Only a limit fails it, since their own compiler finds the faults.
  hlsl
};

/// What the #version line that counts says, if there is one.
[[nodiscard]] std::optional<LanguageVersion> stated_version(const Sources& sources);

/// Stops at the first error. `ending` is read after the main file, and must last as long as the stream.
[[nodiscard]] Result<TokenStream> preprocess(const Input& input, Dialect dialect,
                                             std::string_view ending = {});

}  // namespace kiln::glsl
