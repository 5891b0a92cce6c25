// Gives a module the locations and bindings that OpenGL's linker would have chosen. It works on the module,
// since only there is the size of each type known.
#pragma once

#include <string>
#include <vector>

#include "shadergen/frontends/draft.hpp"

namespace kiln::glsl {

/// Variables go by their names, and a block with no instance name by its own.
struct Numbering {
  Stage stage = Stage::fragment;
  /// In the order in which they get bindings in set 0, from `first_binding`.
  std::vector<std::string> resources;
  std::uint32_t first_binding = 0;
  /// Inputs and outputs, as they are declared.
  std::vector<std::string> unlocated;
};

/// Vertex inputs and fragment outputs get the free locations in their order. Varyings get them in the order
/// of their names, so two stages that declare the same ones agree. An input that no code reads is dropped, as
/// OpenGL does not ask that anything feeds it.
void apply_numbering(const Numbering& numbering, Draft& draft);

}  // namespace kiln::glsl
