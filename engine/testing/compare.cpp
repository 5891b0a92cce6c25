// Drivers disagree by a level or two everywhere, and by more at scattered pixels. A fault moves a whole patch
// one way. Blurring the signed difference cancels the first and keeps the second.
#include <algorithm>
#include <array>
#include <cmath>

#include <kiln/testing.hpp>

namespace kiln {
namespace {

/// Oklab, then alpha.
using Appearance = std::array<float, 4>;

Appearance appearance_of(const std::uint8_t* pixel) {
  // No screen is wholly black. Without this, the darkest levels would lie further apart than any others.
  constexpr float flare = 0.01F;
  static const float scale = 1 / (std::cbrt(1 + flare) - std::cbrt(flare));
  const auto light = [](std::uint8_t level) {
    const float coded = static_cast<float>(level) / 255;
    return flare + (coded <= 0.04045F ? coded / 12.92F : std::pow((coded + 0.055F) / 1.055F, 2.4F));
  };
  const float r = light(pixel[0]);
  const float g = light(pixel[1]);
  const float b = light(pixel[2]);
  const float l = scale * std::cbrt(0.412221F * r + 0.536333F * g + 0.051446F * b);
  const float m = scale * std::cbrt(0.211903F * r + 0.680700F * g + 0.107397F * b);
  const float s = scale * std::cbrt(0.088302F * r + 0.281719F * g + 0.629979F * b);
  return {0.210454F * l + 0.793618F * m - 0.004072F * s, 1.977998F * l - 2.428592F * m + 0.450594F * s,
          0.025904F * l + 0.782772F * m - 0.808676F * s, static_cast<float>(pixel[3]) / 255};
}

/// Blurs along the rows, and returns the result transposed.
std::vector<Appearance> blur_and_turn(const std::vector<Appearance>& field, std::ptrdiff_t width) {
  constexpr std::array weights{1 / 16.0F, 4 / 16.0F, 6 / 16.0F, 4 / 16.0F, 1 / 16.0F};
  const std::ptrdiff_t height = std::ssize(field) / width;
  std::vector<Appearance> turned(field.size());
  for (std::ptrdiff_t at = 0; at < std::ssize(field); ++at) {
    const std::ptrdiff_t x = at % width;
    Appearance& sum = turned[x * height + at / width];
    for (std::ptrdiff_t tap = 0; tap < std::ssize(weights); ++tap) {
      const Appearance& near = field[at - x + std::clamp<std::ptrdiff_t>(x + tap - 2, 0, width - 1)];
      for (std::size_t part = 0; part < sum.size(); ++part) sum[part] += weights[tap] * near[part];
    }
  }
  return turned;
}

std::vector<Appearance> blurred_difference(const Picture& expected, const Picture& actual) {
  std::vector<Appearance> field(expected.pixels.size() / 4);
  if (expected == actual) return field;
  for (std::size_t at = 0; at < field.size(); ++at) {
    if (std::equal(&actual.pixels[4 * at], &actual.pixels[4 * at] + 4, &expected.pixels[4 * at])) continue;
    std::ranges::transform(appearance_of(&actual.pixels[4 * at]), appearance_of(&expected.pixels[4 * at]),
                           field[at].begin(), std::minus());
  }
  return blur_and_turn(blur_and_turn(field, expected.width), expected.height);
}

}  // namespace

PictureComparison compare_pictures(const Picture& expected, const Picture& actual,
                                   const Tolerance& tolerance) {
  const std::size_t count = std::size_t{expected.width} * expected.height;
  if (count == 0 || expected.width != actual.width || expected.height != actual.height ||
      expected.pixels.size() != 4 * count || actual.pixels.size() != 4 * count) {
    return {};
  }
  const std::vector<Appearance> field = blurred_difference(expected, actual);
  PictureComparison result{.perceptual = 0, .difference = expected};
  std::size_t outliers = 0;
  for (std::size_t at = 0; at < count; ++at) {
    std::uint8_t* pixel = &result.difference.pixels[4 * at];
    int furthest = 0;
    float square = 0;
    for (std::size_t part = 0; part < 4; ++part) {
      furthest = std::max(furthest, std::abs(pixel[part] - actual.pixels[4 * at + part]));
      square += field[at][part] * field[at][part];
    }
    const double seen = std::sqrt(square);
    result.perceptual = std::max(result.perceptual, seen);
    outliers += furthest > tolerance.pixel ? 1 : 0;

    const auto grey = static_cast<std::uint8_t>((pixel[0] + 2 * pixel[1] + pixel[2]) / 12);
    std::array<std::uint8_t, 4> mark{grey, grey, grey, 255};
    if (furthest > tolerance.pixel) mark = {255, 220, 0, 255};
    if (seen > tolerance.perceptual) mark = {255, 0, 0, 255};
    std::ranges::copy(mark, pixel);
  }
  result.outliers = static_cast<double>(outliers) / static_cast<double>(count);
  result.matches = result.outliers <= tolerance.outliers && result.perceptual <= tolerance.perceptual;
  return result;
}

}  // namespace kiln
