#include "engine/app/picture_placement.hpp"

#include <algorithm>
#include <cmath>

namespace kiln::app {

void PicturePlacement::arrange(Pixels viewport_start, Pixels viewport_size, Pixels picture_size) {
  viewport_start_ = viewport_start;
  viewport_size_ = viewport_size;
  picture_ = picture_size;
  keep_in_view();
}

void PicturePlacement::set_zoom(double zoom) {
  zoom_ = zoom;
  keep_in_view();
}

void PicturePlacement::zoom_at(Point anchor, int steps) {
  const Point before = to_picture(anchor);
  for (; steps > 0 && scale() < zoom_steps.back(); --steps)
    zoom_ = *std::ranges::upper_bound(zoom_steps, scale());
  for (; steps < 0 && scale() > fitting_scale(); ++steps) {
    const auto step = std::ranges::lower_bound(zoom_steps, scale());
    zoom_ = step != zoom_steps.begin() && step[-1] > fitting_scale() ? step[-1] : 0;
  }
  const Point after = to_picture(anchor);
  pan({(after[0] - before[0]) * scale(), (after[1] - before[1]) * scale()});
}

void PicturePlacement::pan(Point distance) {
  for (const std::size_t axis : {0, 1}) centre_[axis] -= distance[axis] / (picture_[axis] * scale());
  keep_in_view();
}

PicturePlacement::Point PicturePlacement::to_picture(Point in_window) const {
  return {(in_window[0] - start()[0]) / scale(), (in_window[1] - start()[1]) / scale()};
}

std::vector<PicturePlacement::Strip> PicturePlacement::strips(std::size_t axis, std::int32_t pixels) const {
  const double stretch = static_cast<double>(picture_[axis]) / pixels;
  const std::int32_t low = viewport_start_[axis];
  const std::int32_t high = low + viewport_size_[axis];
  const auto within_picture = [&](double place) {
    return std::clamp(static_cast<std::int32_t>(place), 0, pixels);
  };
  const double first = (low - start()[axis]) / (scale() * stretch);
  const double last = (high - start()[axis]) / (scale() * stretch);
  const std::array edges{within_picture(std::floor(first)), within_picture(std::ceil(first)),
                         within_picture(std::max(std::floor(last), std::ceil(first))),
                         within_picture(std::ceil(last))};
  std::vector<Strip> found;
  for (std::size_t at = 0; at + 1 < edges.size(); ++at) {
    const Strip strip{edges[at], edges[at + 1], std::max(to_window(axis, edges[at] * stretch), low),
                      std::min(to_window(axis, edges[at + 1] * stretch), high)};
    if (strip.from_start < strip.from_end && strip.to_start < strip.to_end) found.push_back(strip);
  }
  return found;
}

double PicturePlacement::fitting_scale() const {
  return std::min(static_cast<double>(viewport_size_[0]) / picture_[0],
                  static_cast<double>(viewport_size_[1]) / picture_[1]);
}

std::int32_t PicturePlacement::to_window(std::size_t axis, double in_picture) const {
  const double origin = viewport_size_[axis] / 2.0 - centre_[axis] * picture_[axis] * scale();
  return viewport_start_[axis] +
         static_cast<std::int32_t>(std::lround(origin) + std::lround(in_picture * scale()));
}

/// A picture that is smaller than the viewport is centred, and a larger one leaves no gap.
void PicturePlacement::keep_in_view() {
  for (const std::size_t axis : {0, 1}) {
    const double margin = std::min(viewport_size_[axis] / (2 * picture_[axis] * scale()), 0.5);
    centre_[axis] = std::clamp(centre_[axis], margin, 1 - margin);
  }
}

}  // namespace kiln::app
