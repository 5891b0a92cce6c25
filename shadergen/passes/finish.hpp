// What every front end ends with: from a module to a Shader.
#pragma once

#include <optional>
#include <string>

#include <kiln/shader.hpp>

#include "shadergen/passes/legalize/legalize.hpp"

namespace kiln {

class Stopwatch;

struct FinishOptions {
  Provenance provenance = Provenance::foreign;
  /// Validating takes far longer than building. Optimizing validates regardless.
  bool validate = true;
  /// Also replace what is legal only with a feature that the target does not say is enabled: LocalSizeId.
  bool portable = true;
  /// Without it, Shader::reflection stays empty.
  bool reflect = true;
  bool optimize = false;
  /// Take names, lines and other debug text out of the words.
  bool strip = false;
  /// Exempts names from `strip`.
  bool keep_names = false;
  /// These choose the entry point to reflect, as in ReflectOptions.
  std::string entry_point;
  std::optional<Stage> stage;
  /// If given, it gets the laps "legalize", "validate", "reflect" and "optimize", for the steps that ran.
  Stopwatch* stopwatch = nullptr;
};

/// Legalizes, validates, reflects, strips and optimizes. Reflection comes before the last two, so it is the
/// same with and without them. A foreign module gets a note for each repair. The diagnostics name no file.
[[nodiscard]] Result<Shader> finish(spirv::Module module, const Target& target, const FinishOptions& options);

/// Parses first, so any words are safe to pass.
[[nodiscard]] Result<Shader> finish(spirv::Words words, const Target& target, const FinishOptions& options);

}  // namespace kiln
