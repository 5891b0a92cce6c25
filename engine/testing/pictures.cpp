#include "engine/testing/pictures.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "engine/testing/reference.hpp"
#include "shadergen/base/error.hpp"

namespace kiln::test_suite {
namespace {

std::string describe_mismatch(const PictureComparison& measured, const Picture& expected,
                              const Picture& actual, const Tolerance& allowed) {
  if (measured.difference.pixels.empty())
    return fmt::format("it is {}x{}, not {}x{}", actual.width, actual.height, expected.width,
                       expected.height);
  return fmt::format(
      "{:.2f}% of the pixels are off by more than {} ({:.2f}% may be), and the perceptual difference is "
      "{:.4f} "
      "({} is allowed)",
      100 * measured.outliers, allowed.pixel, 100 * allowed.outliers, measured.perceptual,
      allowed.perceptual);
}

}  // namespace

void PictureJudge::expect(Picture picture, std::string source) {
  expected_ = std::move(picture);
  expected_source_ = std::move(source);
}

Result<void> PictureJudge::expect_reference() {
  Result<Reference> reference = read_reference(test_.reference);
  if (!reference && has_code(reference.error(), codes::file_missing)) {
    return test_.fail(
        codes::test_reference_missing,
        fmt::format("there is no reference '{}': `kiln test --update` writes it", to_utf8(test_.reference)));
  }
  if (!reference) return errors_of(reference);
  std::string source = fmt::format("'{}'", to_utf8(test_.reference));
  if (!reference->driver.empty() && reference->driver != result_.driver)
    source += fmt::format(", which {} drew", reference->driver);
  expect(std::move(reference->picture), std::move(source));
  return {};
}

Result<void> PictureJudge::judge(Picture actual, const std::string& label, bool fails_otherwise) {
  if (!expected_) {
    expect(actual, fmt::format("the one with {}", label));
    shows_failure_ = fails_otherwise;
    result_.actual = std::move(actual);
    return {};
  }
  PictureComparison measured = compare_pictures(*expected_, actual, test_.tolerance());
  ++comparisons_;
  worst_outliers_ = std::max(worst_outliers_, measured.outliers);
  worst_perceptual_ = std::max(worst_perceptual_, measured.perceptual);
  Result<void> verdict;
  if (!measured.matches) {
    verdict = test_.fail(codes::test_picture,
                         fmt::format("the picture differs from {}: {}", expected_source_,
                                     describe_mismatch(measured, *expected_, actual, test_.tolerance())));
  }
  if (std::exchange(shows_failure_, shows_failure_ || fails_otherwise || !measured.matches)) return verdict;
  result_.expected = *expected_;
  result_.actual = std::move(actual);
  result_.difference = std::move(measured.difference);
  return verdict;
}

Diagnostics PictureJudge::summary() const {
  if (comparisons_ == 0 || shows_failure_) return {};
  return {{Severity::note, codes::test_compared,
           fmt::format("{} compared: at most {:.2f}% outliers, and {:.4f} perceptually",
                       comparisons_ == 1 ? "1 picture" : fmt::format("{} pictures", comparisons_),
                       100 * worst_outliers_, worst_perceptual_)}};
}

}  // namespace kiln::test_suite
