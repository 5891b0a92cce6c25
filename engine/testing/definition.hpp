// A [[tests]] table, with what the search that found it knows.
#pragma once

#include <kiln/testing.hpp>

#include "shadergen/project/tests.hpp"

namespace kiln::test_suite {

struct FoundTest : project::TestSpec {
  /// The test's file. Null if that cannot be read.
  std::shared_ptr<const project::Manifest> manifest;
  /// Where the search began.
  std::filesystem::path searched_folder;
  /// The tests that have this reference, this one among them. Null if it is the only one.
  std::shared_ptr<const std::vector<ShaderTest>> sharers;

  [[nodiscard]] Tolerance tolerance() const {
    const Tolerance usual;
    return {pixel_tolerance.value_or(usual.pixel), outlier_tolerance.value_or(usual.outliers),
            perceptual_tolerance.value_or(usual.perceptual)};
  }
};

}  // namespace kiln::test_suite
