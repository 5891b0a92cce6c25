#pragma once

#include "engine/testing/definition.hpp"

namespace kiln::test_suite {

/// Holds each picture of a test to one expected picture, and keeps the ones to show in the result.
class PictureJudge {
 public:
  explicit PictureJudge(TestResult& result) : result_(result) {}

  /// Without this, the first picture judged is the expected one. `source` names it in failures.
  void expect(Picture picture, std::string source);
  [[nodiscard]] Result<void> expect_reference();
  [[nodiscard]] const std::optional<Picture>& expected() const { return expected_; }

  /// `label` names the run. The pictures of the first run that fails, in this way or `otherwise`, are kept.
  [[nodiscard]] Result<void> judge(Picture actual, const std::string& label, bool fails_otherwise);

  /// A note of what was measured, if every comparison held.
  [[nodiscard]] Diagnostics summary() const;

 private:
  TestResult& result_;
  const FoundTest& test_ = *result_.test.definition;
  std::optional<Picture> expected_;
  std::string expected_source_;
  bool shows_failure_ = false;
  int comparisons_ = 0;
  double worst_outliers_ = 0;
  double worst_perceptual_ = 0;
};

/// Puts the pictures of a failed test in the folder "kiln-failures" beside its file, and adds a note that
/// says where. Those of an earlier run go. A file that Kiln did not leave there is never replaced or removed.
void keep_failure_pictures(TestResult& result);

}  // namespace kiln::test_suite
