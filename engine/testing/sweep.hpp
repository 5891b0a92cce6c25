// The runs of a test, and the shaders that each one draws with.
#pragma once

#include "engine/testing/subject.hpp"

namespace kiln::test_suite {

/// One of the ways in which a test is run.
struct Configuration {
  /// As in "QUALITY=2, SPIR-V 1.3, optimized". Empty if the test has nothing of the kind.
  std::string label;
  /// They replace a scene's own.
  std::vector<Define> variant;
  /// The subject's, unless the test sweeps SPIR-V.
  project::CodeSettings settings;
  /// Compiles from source, even what a pack has, and keeps the lines.
  bool keeps_lines = false;
};

/// At least one. Too many are refused before they are listed.
[[nodiscard]] Result<std::vector<Configuration>> configurations_of(const FoundTest& test,
                                                                   const TestSubject& subject);

/// Fails for each of the test's `variants` that no shader has as an axis or reads as a macro.
[[nodiscard]] Result<void> check_variant_names(const FoundTest& test, const TestSubject& subject,
                                               const TestOptions& options);

/// From the pack if the stage is in one, else as a bake compiles it.
[[nodiscard]] Compilation build_stage(const FoundTest& test, const TestSubject& subject,
                                      const StageUnderTest& stage, const Configuration& configuration,
                                      const TestOptions& options);

}  // namespace kiln::test_suite
