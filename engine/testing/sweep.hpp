#pragma once

#include "engine/testing/definition.hpp"

namespace kiln::test_suite {

/// One of the ways in which a test is run.
struct Setting {
  /// As in "QUALITY=2, SPIR-V 1.3, optimized". Empty if the test has nothing of the kind.
  std::string label;
  CompileOptions compile;
  /// Among `compile`'s too. They replace a scene's own.
  std::vector<Define> variant;
};

/// At least one.
[[nodiscard]] Result<std::vector<Setting>> settings_of(const Definition& test, const CompileOptions& base);

}  // namespace kiln::test_suite
