// Perlin, Voronoi and Fresnel nodes on the device, beside their textbook forms in doubles on the CPU.
#include <cmath>
#include <complex>
#include <numbers>
#include <random>

#include "tests/shadergen/frontends/graph/support.hpp"
#include "tests/support/gpu.hpp"

namespace kiln::test {
namespace {

using Triple = std::array<double, 3>;
using Cell = std::array<int, 3>;

constexpr std::size_t sample_count = 4096;

/// From -20 to 20, and exact as floats.
std::vector<Triple> sample_points() {
  std::mt19937 random(5);
  std::vector<Triple> points(sample_count);
  for (Triple& point : points) {
    for (double& coordinate : point) coordinate = static_cast<double>(random() % 163'840) / 4096 - 20;
  }
  return points;
}

/// Runs the node `it` at each point, which its inputs get as "p2" or "p3". `shown` makes a vec4 from its
/// outputs, which `links` names.
std::vector<float> run_at(const std::vector<Triple>& points, const std::string& it, const char* shown,
                          const char* links) {
  const std::string text =
      graph_text({node("points", "bufferread", "", "'as': 'vec4'"), formula("p2", "p.xy", "'p': 'points'"),
                  formula("p3", "p.xyz", "'p': 'points'"), it, formula("shown", shown, links),
                  node("results", "bufferwrite", "'value': 'shown'")},
                 "compute");
  std::vector<float> input;
  for (const Triple& point : points) {
    for (const double coordinate : {point[0], point[1], point[2], 0.0})
      input.push_back(static_cast<float>(coordinate));
  }
  const Launch launch{.resources = {{2, DescriptorType::storage_buffer, to_bytes(input)},
                                    {3, DescriptorType::storage_buffer, to_bytes(input)}},
                      .size = {static_cast<std::uint32_t>(points.size() + 63) / 64, 1, 1}};
  const Shader shader = must(compile_graph(text, {}, {.target = device_target()}));
  return from_bytes<float>(run_compute(shader.words, launch)[1]);
}

/// pcg3d, as 24-bit fractions.
Triple hash_of(Cell cell) {
  std::array<std::uint32_t, 3> v{};
  for (std::size_t i = 0; i < 3; ++i) v[i] = static_cast<std::uint32_t>(cell[i]) * 1664525U + 1013904223U;
  const auto stir = [&] {
    for (std::size_t i = 0; i < 3; ++i) v[i] += v[(i + 1) % 3] * v[(i + 2) % 3];
  };
  stir();
  for (std::uint32_t& word : v) word ^= word >> 16;
  stir();
  return {std::ldexp(v[0] >> 8, -24), std::ldexp(v[1] >> 8, -24), std::ldexp(v[2] >> 8, -24)};
}

Cell cell_of(Triple p) {
  return {static_cast<int>(std::floor(p[0])), static_cast<int>(std::floor(p[1])),
          static_cast<int>(std::floor(p[2]))};
}

double improved_noise(Triple p) {
  // The middles of a cube's edges, and four of them again.
  constexpr int gradients[16][3]{{1, 1, 0},  {-1, 1, 0},  {1, -1, 0}, {-1, -1, 0}, {1, 0, 1},  {-1, 0, 1},
                                 {1, 0, -1}, {-1, 0, -1}, {0, 1, 1},  {0, -1, 1},  {0, 1, -1}, {0, -1, -1},
                                 {1, 1, 0},  {0, -1, 1},  {-1, 1, 0}, {0, -1, -1}};
  double sum = 0;
  for (int number = 0; number < 8; ++number) {
    Cell corner = cell_of(p);
    for (int axis = 0; axis < 3; ++axis) corner[axis] += number >> axis & 1;
    const int* gradient = gradients[static_cast<int>(16 * hash_of(corner)[0])];
    double slope = 0;
    double weight = 1;
    for (int axis = 0; axis < 3; ++axis) {
      const double t = std::abs(p[axis] - corner[axis]);
      slope += gradient[axis] * (p[axis] - corner[axis]);
      weight *= 1 - (6 * std::pow(t, 5) - 15 * std::pow(t, 4) + 10 * std::pow(t, 3));
    }
    sum += weight * slope;
  }
  return sum;
}

class InPlaneOrSpace : public testing::TestWithParam<bool> {
 protected:
  [[nodiscard]] static std::string node_of(const std::string& family, const std::string& inputs) {
    return node("it", family + (GetParam() ? "3d" : "2d"),
                (GetParam() ? "'position': 'p3', " : "'texcoord': 'p2', ") + inputs);
  }
  [[nodiscard]] static Triple scaled(Triple p, double scale) {
    return {p[0] * scale, p[1] * scale, GetParam() ? p[2] * scale : 0};
  }

  const std::vector<Triple> points = sample_points();
};
INSTANTIATE_TEST_SUITE_P(GraphNoise, InPlaneOrSpace, testing::Bool());

TEST_P(InPlaneOrSpace, PerlinIsImprovedNoise) {
  const std::vector<float> got =
      run_at(points, node_of("perlin", "'scale': 0.5, 'octaves': 3, 'roughness': 0.6, 'lacunarity': 2.5"),
             "vec4(v)", "'v': 'it'");
  for (std::size_t i = 0; i < points.size(); ++i) {
    const double sum = improved_noise(scaled(points[i], 0.5)) +
                       0.6 * improved_noise(scaled(points[i], 1.25)) +
                       0.36 * improved_noise(scaled(points[i], 3.125));
    ASSERT_NEAR(got[4 * i], 0.5 + 0.5 * sum / 1.96, 1e-4) << i;
  }
}

struct Site {
  Cell cell;
  Triple point;
  double distance = 0;
};

double apart(Triple a, Triple b) { return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]); }

/// Many more than can matter, the nearest first.
std::vector<Site> sites_round(Triple p, bool in_space) {
  std::vector<Site> sites;
  for (int number = 0; number < (in_space ? 125 : 25); ++number) {
    Site site{cell_of(p)};
    site.cell = {site.cell[0] + number % 5 - 2, site.cell[1] + number / 5 % 5 - 2,
                 in_space ? site.cell[2] + number / 25 - 2 : 0};
    const Triple hash = hash_of(site.cell);
    site.point = {site.cell[0] + hash[0], site.cell[1] + hash[1], in_space ? site.cell[2] + hash[2] : 0};
    site.distance = apart(p, site.point);
    sites.push_back(site);
  }
  std::ranges::sort(sites, {}, &Site::distance);
  return sites;
}

TEST_P(InPlaneOrSpace, VoronoiDistancesAreThoseOfASearchThroughAllPoints) {
  const std::vector<float> got = run_at(points, node_of("voronoi", "'scale': 2"), "vec4(a, b, c, 0)",
                                        "'a': 'it', 'b': 'it.outsecond', 'c': 'it.outedge'");
  for (std::size_t i = 0; i < points.size(); ++i) {
    const std::vector<Site> sites = sites_round(scaled(points[i], 2), GetParam());
    double edge = 9;
    for (const Site& other : std::span(sites).subspan(1)) {
      edge = std::min(edge, (std::pow(other.distance, 2) - std::pow(sites[0].distance, 2)) /
                                (2 * apart(other.point, sites[0].point)));
    }
    ASSERT_NEAR(got[4 * i], sites[0].distance, 1e-4) << i;
    ASSERT_NEAR(got[4 * i + 1], sites[1].distance, 1e-4) << i;
    ASSERT_NEAR(got[4 * i + 2], edge, 2e-4) << i;
  }
}

TEST_P(InPlaneOrSpace, VoronoiGivesTheNearestPointAndItsColourToTheBit) {
  const std::vector<float> got = run_at(points, node_of("voronoi", "'scale': 2"), "vec4(colour, point.y)",
                                        "'colour': 'it.outcolor', 'point': 'it.outpoint'");
  for (std::size_t i = 0; i < points.size(); ++i) {
    const std::vector<Site> sites = sites_round(scaled(points[i], 2), GetParam());
    // On an edge, either cell is right.
    if (sites[1].distance - sites[0].distance < 1e-4) continue;
    ASSERT_EQ((Triple{got[4 * i], got[4 * i + 1], got[4 * i + 2]}), hash_of(sites[0].cell)) << i;
    ASSERT_NEAR(got[4 * i + 3], sites[0].point[1] / 2, 1e-5) << i;
  }
}

TEST(GraphFresnel, FollowsFresnelsEquationsIntoAndOutOfGlass) {
  std::vector<Triple> normals;
  for (int degrees = 0; degrees < 90; ++degrees) {
    const double angle = degrees * std::numbers::pi / 180;
    normals.push_back({3 * std::sin(angle), 0, 3 * std::cos(angle)});
  }
  for (const double ior : {1.5, 1 / 1.5}) {
    const std::vector<float> got =
        run_at(normals, node("it", "fresnel", fmt::format("'normal': 'p3', 'power': 3, 'ior': {}", ior)),
               "vec4(a, b, 0, 0)", "'a': 'it', 'b': 'it.outrim'");
    for (std::size_t i = 0; i < normals.size(); ++i) {
      const double incident = normals[i][2] / 3;
      // It is imaginary past the critical angle.
      const std::complex<double> refracted =
          std::sqrt(std::complex(1 - std::pow(normals[i][0] / 3 / ior, 2)));
      const double s = std::norm((incident - ior * refracted) / (incident + ior * refracted));
      const double p = std::norm((refracted - ior * incident) / (refracted + ior * incident));
      ASSERT_NEAR(got[4 * i], (s + p) / 2, 1e-4) << i << " degrees";
      ASSERT_NEAR(got[4 * i + 1], std::pow(1 - incident, 3), 1e-4) << i << " degrees";
    }
  }
}

}  // namespace
}  // namespace kiln::test
