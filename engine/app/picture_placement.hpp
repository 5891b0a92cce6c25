// Where a picture lies in a viewport, at some zoom. All is in the window's pixels, or else in the picture's.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace kiln::app {

class PicturePlacement {
 public:
  /// These have x, then y.
  using Pixels = std::array<std::int32_t, 2>;
  using Point = std::array<double, 2>;

  /// A run of the picture's rows or columns, and the run of the window's that shows it. Ends are left out.
  struct Strip {
    std::int32_t from_start = 0;
    std::int32_t from_end = 0;
    std::int32_t to_start = 0;
    std::int32_t to_end = 0;
  };

  /// The window's pixels to one of the picture's.
  static constexpr std::array<double, 17> zoom_steps{0.125, 0.25, 0.5, 1,  2,  3,  4,  6,  8,
                                                     12,    16,   24,  32, 48, 64, 96, 128};

  /// Call it first, and whenever either may have changed.
  void arrange(Pixels viewport_start, Pixels viewport_size, Pixels picture_size);
  /// 0 fits the picture, also after later changes.
  void set_zoom(double zoom);
  /// By so many steps, in or out, down to a fit. What is under `anchor` stays there.
  void zoom_at(Point anchor, int steps);
  void pan(Point distance);

  [[nodiscard]] bool is_fitted() const { return zoom_ == 0; }
  [[nodiscard]] double scale() const { return is_fitted() ? fitting_scale() : zoom_; }
  /// The picture's top left in the window, and its bottom right. They may be outside the viewport.
  [[nodiscard]] Pixels start() const { return {to_window(0, 0), to_window(1, 0)}; }
  [[nodiscard]] Pixels end() const { return {to_window(0, picture_[0]), to_window(1, picture_[1])}; }
  [[nodiscard]] Point to_picture(Point in_window) const;
  /// What is in view along an axis, of an image that has so many pixels on it and is stretched over the
  /// picture. A pixel that the viewport's edge cuts gets a strip of its own, so that scaling each strip
  /// evenly gives all the others their exact size.
  [[nodiscard]] std::vector<Strip> strips(std::size_t axis, std::int32_t pixels) const;

 private:
  [[nodiscard]] double fitting_scale() const;
  [[nodiscard]] std::int32_t to_window(std::size_t axis, double in_picture) const;
  void keep_in_view();

  Pixels viewport_start_{};
  Pixels viewport_size_{1, 1};
  Pixels picture_{1, 1};
  double zoom_ = 0;
  /// The point at the viewport's middle, in fractions of the picture.
  Point centre_{0.5, 0.5};
};

}  // namespace kiln::app
