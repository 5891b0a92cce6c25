// Ear clipping. tinyobjloader's own fills the holes and notches of concave polygons.
#include <algorithm>
#include <numeric>

#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "engine/media/model_formats.hpp"

namespace kiln::media {
namespace {

/// For each corner. A polygon that crosses itself may have no ears, and is then cut anywhere.
constexpr std::size_t most_ear_tests = 16;

double turn(glm::dvec2 a, glm::dvec2 b, glm::dvec2 c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/// Seen along the axis that is nearest its normal, from the side where it runs anticlockwise.
std::vector<glm::dvec2> flattened(std::span<const std::array<float, 3>> corners) {
  const auto point = [&](std::size_t at) {
    return glm::dvec3(glm::make_vec3(corners[at].data())) - glm::dvec3(glm::make_vec3(corners[0].data()));
  };
  glm::dvec3 normal(0);
  for (std::size_t at = 2; at < corners.size(); ++at) normal += glm::cross(point(at - 1), point(at));
  const glm::dvec3 size = glm::abs(normal);
  int axis = size.x > size.y ? 0 : 1;
  if (size.z >= size[axis]) axis = 2;
  std::vector<glm::dvec2> points;
  points.reserve(corners.size());
  for (std::size_t at = 0; at < corners.size(); ++at)
    points.emplace_back(point(at)[(axis + 1) % 3], point(at)[(axis + 2) % 3] * (normal[axis] < 0 ? -1 : 1));
  return points;
}

}  // namespace

std::vector<std::array<std::uint32_t, 3>> triangulate(std::span<const std::array<float, 3>> corners) {
  if (corners.size() == 3) return {{0, 1, 2}};
  const std::vector<glm::dvec2> points = flattened(corners);
  const auto count = static_cast<std::uint32_t>(points.size());
  std::vector<std::uint32_t> next(count);
  std::iota(next.begin(), next.end(), 1);
  next.back() = 0;
  // Only a corner that is not convex can lie within an ear.
  std::vector<glm::dvec2> hollows;
  for (std::uint32_t at = 0; at < count; ++at) {
    if (turn(points[at], points[next[at]], points[next[next[at]]]) <= 0) hollows.push_back(points[next[at]]);
  }
  const auto is_ear = [&](glm::dvec2 a, glm::dvec2 b, glm::dvec2 c) {
    return turn(a, b, c) > 0 && std::ranges::none_of(hollows, [&](glm::dvec2 p) {
             return p != a && p != b && p != c && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 &&
                    turn(c, a, p) >= 0;
           });
  };

  std::vector<std::array<std::uint32_t, 3>> triangles;
  std::uint32_t first = 0;
  for (std::size_t misses = 0, tests = 0; triangles.size() + 2 < count; ++tests) {
    const std::uint32_t tip = next[first];
    const bool gives_up = misses + triangles.size() >= count || tests > most_ear_tests * count;
    if (gives_up || is_ear(points[first], points[tip], points[next[tip]])) {
      triangles.push_back({first, tip, next[tip]});
      next[first] = next[tip];
      misses = 0;
    } else {
      first = tip;
      ++misses;
    }
  }
  return triangles;
}

}  // namespace kiln::media
