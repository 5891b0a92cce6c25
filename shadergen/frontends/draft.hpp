#pragma once

#include <functional>
#include <memory>

#include <kiln/shader.hpp>

#include "shadergen/passes/legalize/legalize.hpp"

namespace kiln {

namespace glsl {
struct TokenStream;
}  // namespace glsl

/// When GLSL's functions that the entry point never reaches are checked for errors.
enum class Unreachable : std::uint8_t { checked_now, checked_later };

/// What a front end makes: SPIR-V that has yet to be legalized.
struct Draft {
  std::vector<std::uint32_t> words;
  Provenance provenance = Provenance::foreign;
  Diagnostics warnings;
  bool upside_down = false;
  std::vector<ParameterHint> hints;
  std::optional<OpenGlStyle> opengl;
  /// False if another program made it, and did not say in full which files it read.
  bool inputs_known = true;
  /// What went to glslang. Like the next, it is set only for GLSL, and with `Unreachable::checked_later`.
  std::shared_ptr<const glsl::TokenStream> tokens;
  /// Gives the errors and the further warnings of what did not. Any thread may call it, at any time. It is
  /// empty if nothing was left out.
  std::function<Diagnostics()> check_unreachable;
};

}  // namespace kiln
