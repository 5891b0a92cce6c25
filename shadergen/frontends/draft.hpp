#pragma once

#include <kiln/shader.hpp>

#include "shadergen/passes/legalize/legalize.hpp"

namespace kiln {

/// What a front end makes: SPIR-V that has yet to be legalized.
struct Draft {
  std::vector<std::uint32_t> words;
  Provenance provenance = Provenance::foreign;
  Diagnostics warnings;
  bool upside_down = false;
  std::vector<ParameterHint> hints;
  /// False if another program made it, and did not say in full which files it read.
  bool inputs_known = true;
};

}  // namespace kiln
