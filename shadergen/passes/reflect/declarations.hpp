// The part of a module that SPIRV-Cross is shown: chosen variables with their types, names and decorations,
// and no code. It then needs time only for the declarations, and never meets an instruction that is newer
// than itself. Ids stay as they were.
#pragma once

#include <span>
#include <vector>

#include <kiln/result.hpp>

#include "shadergen/passes/reflect/constants.hpp"
#include "shadergen/spirv/index.hpp"

namespace kiln::reflection {

struct Variable {
  spirv::Id id = 0;
  spirv::StorageClass storage{};
  /// By the entry point's call tree.
  bool used = false;
};

struct ReflectableModule {
  /// Array lengths are specialized. Buffer references point at a plain integer, which breaks their cycles.
  std::vector<spirv::Word> words;
  /// Those whose types could be expressed. There is a warning for each of the others.
  std::vector<Variable> variables;
  Diagnostics warnings;
};

/// Fails if an array's length is undefined or not positive.
[[nodiscard]] Result<ReflectableModule> extract_declarations(const spirv::Index& index,
                                                             const Constants& constants,
                                                             std::span<const Variable> variables);

}  // namespace kiln::reflection
