// A [[tests]] table, with what the search that found it knows.
#pragma once

#include <kiln/testing.hpp>

#include "shadergen/project/tests.hpp"

namespace kiln::test_suite {

/// All that `find_tests` read, from which another process can make the same tests.
struct TestSearch {
  struct File {
    std::filesystem::path path;
    std::string text;
    /// Why it could not be read.
    Diagnostics faults;
  };

  std::filesystem::path place;
  std::vector<File> files;
};

[[nodiscard]] std::vector<ShaderTest> tests_of(TestSearch search);

struct FoundTest : project::TestSpec {
  /// The test's file. Null if that cannot be read.
  std::shared_ptr<const project::Manifest> manifest;
  /// Where the search began.
  std::filesystem::path searched_folder;
  /// With a manifest, this is `tests_of(*search)[number]`.
  std::shared_ptr<const TestSearch> search;
  std::size_t number = 0;
  /// The tests that have this reference, this one among them. Null if it is the only one.
  std::shared_ptr<const std::vector<ShaderTest>> sharers;

  [[nodiscard]] Tolerance tolerance() const {
    const Tolerance usual;
    return {pixel_tolerance.value_or(usual.pixel), outlier_tolerance.value_or(usual.outliers),
            perceptual_tolerance.value_or(usual.perceptual)};
  }
};

}  // namespace kiln::test_suite
