// The stretch of road that every front end ends with: legalize, validate, and optimize if asked.
#pragma once

#include <vector>

#include "shadergen/passes/legalize/legalize.hpp"

namespace kiln {

class Stopwatch;

struct FinishOptions {
  Provenance provenance = Provenance::foreign;
  /// Validating takes far longer than building. Optimizing validates regardless.
  bool validate = true;
  bool optimize = false;
  /// If given, it gets the laps "legalize", "validate" and "optimize", for the steps that ran.
  Stopwatch* stopwatch = nullptr;
};

struct Finished {
  std::vector<spirv::Word> words;
  /// Warnings, and for a foreign module a note on each repair.
  Diagnostics warnings;
  /// False if validation was off, or if the module is newer than the validator.
  bool validated = false;
};

/// The diagnostics name no file.
[[nodiscard]] Result<Finished> finish(spirv::Module module, const Target& target,
                                      const FinishOptions& options);

/// Parses first, so any words are safe to pass.
[[nodiscard]] Result<Finished> finish(spirv::Words words, const Target& target, const FinishOptions& options);

}  // namespace kiln
