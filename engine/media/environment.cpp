// Prefilters by filtered importance sampling: each sample reads the level of a pyramid whose texels are as
// large as the solid angle that it stands for. A sun would still leave blotches, so it is summed exactly.
#include "engine/media/environment.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <numbers>
#include <thread>

#include <glm/gtc/packing.hpp>

#include "shadergen/base/job_queue.hpp"
#include "shadergen/base/try.hpp"

namespace kiln::media {
namespace {

constexpr float half_turn = std::numbers::pi_v<float>;
constexpr std::uint32_t cube_faces = 6;
constexpr std::uint32_t panorama_cube_side = 256;
constexpr std::uint32_t studio_cube_side = 128;
constexpr std::uint32_t irradiance_side = 16;
constexpr std::uint32_t coarsest_side = 8;
constexpr std::uint32_t max_skybox_width = 8192;

/// A direction or a colour.
struct Triple {
  float x = 0;
  float y = 0;
  float z = 0;

  Triple operator+(Triple other) const { return {x + other.x, y + other.y, z + other.z}; }
  Triple operator*(float factor) const { return {x * factor, y * factor, z * factor}; }
  [[nodiscard]] float dot(Triple other) const { return x * other.x + y * other.y + z * other.z; }
  [[nodiscard]] Triple cross(Triple other) const {
    return {y * other.z - z * other.y, z * other.x - x * other.z, x * other.y - y * other.x};
  }
  [[nodiscard]] Triple unit() const { return *this * (1 / std::sqrt(dot(*this))); }
};

/// A panorama, or a cube with its faces one below another.
struct LightMap {
  LightMap(std::uint32_t columns, std::uint32_t rows)
      : width(columns), height(rows), texels(std::size_t{columns} * rows) {}

  /// Bilinear, within the `rows` from `top`. `u` and `v` run from 0 to 1 over those.
  [[nodiscard]] Triple at(float u, float v, std::uint32_t top, std::uint32_t rows) const {
    const float x =
        std::fmin(std::fmax(u * static_cast<float>(width) - 0.5F, 0.0F), static_cast<float>(width - 1));
    const float y =
        std::fmin(std::fmax(v * static_cast<float>(rows) - 0.5F, 0.0F), static_cast<float>(rows - 1));
    const auto column = static_cast<std::uint32_t>(x);
    const auto row = static_cast<std::uint32_t>(y);
    const float across = x - static_cast<float>(column);
    const float down = y - static_cast<float>(row);
    const Triple* upper = texels.data() + std::size_t{top + row} * width + column;
    const Triple* lower = row + 1 < rows ? upper + width : upper;
    const std::size_t next = column + 1 < width ? 1 : 0;
    return (upper[0] * (1 - across) + upper[next] * across) * (1 - down) +
           (lower[0] * (1 - across) + lower[next] * across) * down;
  }

  std::uint32_t width;
  std::uint32_t height;
  std::vector<Triple> texels;
};

LightMap halved(const LightMap& map) {
  LightMap half((map.width + 1) / 2, (map.height + 1) / 2);
  for (std::size_t at = 0; at < half.texels.size(); ++at) {
    const auto middle = [](std::size_t index, std::uint32_t count) {
      return (static_cast<float>(index) + 0.5F) / static_cast<float>(count);
    };
    half.texels[at] =
        map.at(middle(at % half.width, half.width), middle(at / half.width, half.height), 0, map.height);
  }
  return half;
}

/// Not of unit length. `s` and `t` run from -1 to 1, as in Vulkan's table of faces.
Triple through_face(std::uint32_t face, float s, float t) {
  const float sign = face % 2 == 0 ? 1.0F : -1.0F;
  if (face < 2) return {sign, -t, -sign * s};
  return face < 4 ? Triple{s, sign, sign * t} : Triple{sign * s, -t, sign};
}

/// Through a place in a cube's rows, in texels.
Triple through_texel(std::uint32_t side, std::uint32_t column, std::uint32_t row, float x = 0.5F,
                     float y = 0.5F) {
  const float scale = 2 / static_cast<float>(side);
  return through_face(row / side, (static_cast<float>(column) + x) * scale - 1,
                      (static_cast<float>(row % side) + y) * scale - 1);
}

/// With a `border` of 1, each face has a rim of its neighbours' texels, and so no seam shows.
Triple sample_cube(const LightMap& cube, Triple to, float border) {
  const float reach = 0.5F - border / static_cast<float>(cube.width);
  const Triple size{std::abs(to.x), std::abs(to.y), std::abs(to.z)};
  const auto on_face = [&](std::uint32_t face, float s, float t, float major) {
    return cube.at(0.5F + reach * s / major, 0.5F + reach * t / major, face * cube.width, cube.width);
  };
  if (size.x >= size.y && size.x >= size.z)
    return to.x > 0 ? on_face(0, -to.z, -to.y, size.x) : on_face(1, to.z, -to.y, size.x);
  if (size.y >= size.z) return to.y > 0 ? on_face(2, to.x, to.z, size.y) : on_face(3, to.x, -to.z, size.y);
  return to.z > 0 ? on_face(4, to.x, -to.y, size.z) : on_face(5, -to.x, -to.y, size.z);
}

/// `light(column, row)` is called on several threads.
template <class Light>
LightMap make_cube(std::uint32_t side, const Light& light) {
  LightMap cube(side, cube_faces * side);
  JobQueue jobs(std::clamp(std::thread::hardware_concurrency(), 1U, cube_faces));
  for (std::uint32_t face = 0; face < cube_faces; ++face) {
    jobs.run([&, face] {
      for (std::uint32_t row = face * side; row < (face + 1) * side; ++row) {
        for (std::uint32_t column = 0; column < side; ++column)
          cube.texels[std::size_t{row} * side + column] = light(column, row);
      }
    });
  }
  jobs.wait_until_idle();
  return cube;
}

LightMap with_border(const LightMap& cube) {
  const std::uint32_t side = cube.width + 2;
  const auto place = [&](std::uint32_t texel) {
    return (2 * static_cast<float>(texel) - 1) / static_cast<float>(cube.width) - 1;
  };
  return make_cube(side, [&](std::uint32_t column, std::uint32_t row) {
    return sample_cube(cube, through_face(row / side, place(column), place(row % side)), 0);
  });
}

/// Hammersley's points, as directions about +z. `cosine` gives a direction's z from a number between 0 and 1.
template <class Cosine>
std::vector<Triple> spread_directions(std::uint32_t count, const Cosine& cosine) {
  std::vector<Triple> directions;
  for (std::uint32_t index = 0; index < count; ++index) {
    float turn = 0;
    for (std::uint32_t bit = 1; bit <= index; bit *= 2)
      turn += (index & bit) != 0 ? 0.5F / static_cast<float>(bit) : 0;
    const float z = cosine((static_cast<float>(index) + 0.5F) / static_cast<float>(count));
    const float radius = std::sqrt(std::max(1 - z * z, 0.0F));
    directions.push_back(
        {radius * std::cos(2 * half_turn * turn), radius * std::sin(2 * half_turn * turn), z});
  }
  return directions;
}

std::vector<Triple> ggx_half_vectors(std::uint32_t count, float alpha) {
  return spread_directions(
      count, [&](float share) { return std::sqrt((1 - share) / (1 + (alpha * alpha - 1) * share)); });
}

/// The light that comes from around one direction, times its solid angle.
struct Glare {
  Triple direction;
  Triple flux;
};

/// Clips the cube's brightest spots, and returns what it took from them.
std::vector<Glare> take_glare(LightMap& cube) {
  constexpr std::uint32_t cells_a_side = 64;
  constexpr std::size_t most_cells = 256;
  constexpr double least_contrast = 8;
  const std::uint32_t side = cube.width;
  const auto brightness = [](Triple light) { return light.x + light.y + light.z; };
  const auto cell_of = [&, step = side / cells_a_side](std::uint32_t at) {
    return at / side / step * cells_a_side + at % side / step;
  };
  std::vector<float> peaks(std::size_t{cube_faces} * cells_a_side * cells_a_side);
  double total = 0;
  for (std::uint32_t at = 0; at < cube.texels.size(); ++at) {
    peaks[cell_of(at)] = std::max(peaks[cell_of(at)], brightness(cube.texels[at]));
    total += brightness(cube.texels[at]);
  }
  std::ranges::nth_element(peaks, peaks.begin() + most_cells, std::greater());
  const float limit =
      std::max(peaks[most_cells],
               static_cast<float>(least_contrast * total / static_cast<double>(cube.texels.size())));

  std::map<std::uint32_t, Glare> cells;
  for (std::uint32_t at = 0; at < cube.texels.size(); ++at) {
    Triple& light = cube.texels[at];
    if (brightness(light) <= limit) continue;
    const float kept = limit / brightness(light);
    const Triple through = through_texel(side, at % side, at / side);
    const float solid_angle = 4 / (static_cast<float>(side * side) * std::pow(through.dot(through), 1.5F));
    Glare& cell = cells[cell_of(at)];
    cell.flux = cell.flux + light * ((1 - kept) * solid_angle);
    cell.direction = cell.direction + through.unit() * (1 / kept);
    light = light * kept;
  }
  std::vector<Glare> glare;
  glare.reserve(cells.size());
  for (const auto& [index, cell] : cells) glare.push_back({cell.direction.unit(), cell.flux});
  return glare;
}

/// The density of the directions that GGX reflects a view along the normal to, by their cosine.
float reflected_density(float alpha, float cosine) {
  const float spread = (1 + cosine) / 2 * (alpha * alpha - 1) + 1;
  return alpha * alpha / (4 * half_turn * spread * spread);
}

/// The pyramid's cubes have borders, and lack the glare.
LightMap blurred_by_ggx(const std::vector<LightMap>& pyramid, const std::vector<Glare>& glare,
                        std::uint32_t side, float roughness, std::uint32_t count) {
  const float alpha = roughness * roughness;
  std::vector<std::pair<Triple, const LightMap*>> samples;
  float total = 0;
  for (const Triple half : ggx_half_vectors(count, alpha)) {
    const Triple to_light = half * (2 * half.z) + Triple{0, 0, -1};
    if (to_light.z <= 0) continue;
    const float density = reflected_density(alpha, to_light.z);
    const auto first_texels = static_cast<float>(pyramid[0].texels.size());
    const float texels_covered = first_texels / (4 * half_turn * density * static_cast<float>(count));
    const float level =
        std::clamp(std::log2(texels_covered) / 2 + 1, 0.0F, static_cast<float>(pyramid.size() - 1));
    samples.emplace_back(to_light, &pyramid[static_cast<std::size_t>(level)]);
    total += to_light.z;
  }
  return make_cube(side, [&](std::uint32_t column, std::uint32_t row) {
    const Triple normal = through_texel(side, column, row).unit();
    const Triple tangent = Triple{0, 1, 0}.cross(normal).unit();
    const Triple bitangent = normal.cross(tangent);
    Triple sum;
    for (const auto& [to, level] : samples)
      sum = sum + sample_cube(*level, tangent * to.x + bitangent * to.y + normal * to.z, 1) * to.z;
    for (const Glare& spot : glare) {
      const float cosine = std::clamp(normal.dot(spot.direction), 0.0F, 1.0F);
      sum = sum + spot.flux * (reflected_density(alpha, cosine) * cosine * static_cast<float>(count));
    }
    return sum * (1 / total);
  });
}

LightMap irradiance_from(const LightMap& cube) {
  // Each texel's direction, times its solid angle up to a constant.
  std::vector<Triple> weighted;
  for (std::uint32_t at = 0; at < cube.texels.size(); ++at) {
    const Triple through = through_texel(cube.width, at % cube.width, at / cube.width);
    weighted.push_back(through * (1 / (through.dot(through) * through.dot(through))));
  }
  return make_cube(irradiance_side, [&](std::uint32_t column, std::uint32_t row) {
    const Triple normal = through_texel(irradiance_side, column, row);
    Triple sum;
    float total = 0;
    const Triple* light = cube.texels.data();
    for (const Triple& direction : weighted) {
      if (const float weight = normal.dot(direction); weight > 0) {
        sum = sum + *light * weight;
        total += weight;
      }
      ++light;
    }
    return sum * (1 / total);
  });
}

void append_halves(const LightMap& map, std::vector<std::uint8_t>& bytes) {
  const auto to_half = [](float value) { return glm::packHalf1x16(std::fmin(value, 65504.0F)); };
  std::size_t end = bytes.size();
  bytes.resize(end + map.texels.size() * 4 * sizeof(std::uint16_t));
  const std::uint16_t one = to_half(1);
  for (const Triple& texel : map.texels) {
    const std::array halves{to_half(texel.x), to_half(texel.y), to_half(texel.z), one};
    std::memcpy(bytes.data() + end, halves.data(), sizeof halves);
    end += sizeof halves;
  }
}

Texels flat_texels(const LightMap& map) {
  Texels texels{"rgba16f", {map.width, map.height, 1}};
  append_halves(map, texels.bytes);
  return texels;
}

Texels cube_texels(const LightMap& cube) {
  Texels texels = flat_texels(cube);
  texels.size[1] = cube.width;
  texels.kind = project::ImageKind::cube;
  return texels;
}

Environment prefilter(Texels panorama, LightMap cube) {
  const std::uint32_t side = cube.width;
  Texels specular = cube_texels(cube);
  LightMap coarse = halved(cube);
  while (coarse.width > irradiance_side) coarse = halved(coarse);
  Texels irradiance = cube_texels(irradiance_from(coarse));

  const std::vector<Glare> glare = take_glare(cube);
  std::vector<LightMap> pyramid;
  for (; cube.width >= coarsest_side; cube = halved(cube)) pyramid.push_back(with_border(cube));
  for (; specular.levels < specular_levels; ++specular.levels) {
    const std::uint32_t level = specular.levels;
    // Wider lobes need more samples, and their levels have fewer texels to pay for them.
    const std::uint32_t count = std::min(16U << 2 * level, 1024U);
    const float roughness = static_cast<float>(level) / (specular_levels - 1);
    append_halves(blurred_by_ggx(pyramid, glare, side >> level, roughness, count), specular.bytes);
  }
  return {std::move(panorama), std::move(specular), std::move(irradiance)};
}

/// What is negative or not a number gives no light, and an infinity would flood every blurred texel.
LightMap light_in(const Texels& picture) {
  const std::vector<float> rgba = rgba_floats(picture);
  const auto tamed = [](float value) {
    return std::isinf(value) && value > 0 ? 65504.0F : std::fmin(std::fmax(value, 0.0F), 1e9F);
  };
  LightMap map(picture.size[0], picture.size[1]);
  const float* channel = rgba.data();
  for (Triple& texel : map.texels) {
    texel = {tamed(channel[0]), tamed(channel[1]), tamed(channel[2])};
    channel += 4;
  }
  return map;
}

Triple studio_light(Triple to) {
  struct SoftBox {
    Triple direction;
    /// The cosine of its angular radius.
    float edge;
    Triple light;
  };
  static const std::array boxes{SoftBox{Triple{-0.4F, 0.65F, 0.65F}.unit(), 0.92F, {5.6F, 5.45F, 5.15F}},
                                SoftBox{Triple{0.9F, 0.2F, 0.35F}.unit(), 0.88F, {1, 1.05F, 1.2F}},
                                SoftBox{Triple{0.25F, 0.65F, -0.7F}.unit(), 0.94F, {4.5F, 4.5F, 4.5F}},
                                SoftBox{Triple{-0.85F, 0.15F, -0.5F}.unit(), 0.9F, {1.5F, 1.5F, 1.5F}}};
  const auto ramp = [](float value) { return std::fmin(std::fmax(value, 0.0F), 1.0F); };
  const float wall = 0.1F + 0.12F * ramp(0.5F + 4 * to.y) + 0.1F * ramp(to.y);
  Triple light{wall, wall, wall};
  for (const SoftBox& box : boxes)
    light = light + box.light * ramp(0.5F + 40 * (to.dot(box.direction) - box.edge));
  return light;
}

}  // namespace

Result<Environment> prefilter_panorama(std::string_view bytes) {
  KILN_TRY(Texels picture, decode_picture(bytes, {.srgb = true}));
  if (picture.kind != project::ImageKind::flat)
    return fail(codes::texture_unreadable, "an environment must be one equirectangular picture");
  LightMap map = light_in(std::exchange(picture, {}));
  while (map.width > max_skybox_width) map = halved(map);
  Texels panorama = flat_texels(map);
  // From here on, four samples in a texel of the cube miss none of the panorama's.
  while (map.width > 6 * panorama_cube_side) map = halved(map);
  const auto light = [&](std::uint32_t column, std::uint32_t row) {
    Triple sum;
    for (const float y : {0.25F, 0.75F}) {
      for (const float x : {0.25F, 0.75F}) {
        const Triple to = through_texel(panorama_cube_side, column, row, x, y).unit();
        sum = sum + map.at(0.5F + std::atan2(to.x, -to.z) / (2 * half_turn), std::acos(to.y) / half_turn, 0,
                           map.height);
      }
    }
    return sum * 0.25F;
  };
  return prefilter(std::move(panorama), make_cube(panorama_cube_side, light));
}

Environment studio_environment() {
  LightMap backdrop(1, 64);
  for (std::uint32_t row = 0; row < backdrop.height; ++row) {
    const float height =
        std::cos(half_turn * (static_cast<float>(row) + 0.5F) / static_cast<float>(backdrop.height));
    backdrop.texels[row] = Triple{1, 1.02F, 1.06F} * (0.125F + 0.05F * std::tanh(2 * height));
  }
  return prefilter(flat_texels(backdrop),
                   make_cube(studio_cube_side, [](std::uint32_t column, std::uint32_t row) {
                     return studio_light(through_texel(studio_cube_side, column, row).unit());
                   }));
}

Texels brdf_table() {
  constexpr std::uint32_t side = brdf_table_side;
  constexpr std::uint32_t count = 512;
  const auto schlick = [](float cosine) {
    const float rest = 1 - cosine;
    return rest * rest * rest * rest * rest;
  };
  const auto view_at = [](std::uint32_t column) {
    const float cosine = std::max(static_cast<float>(column) / (side - 1), 1e-3F);
    return Triple{std::sqrt(1 - cosine * cosine), 0, cosine};
  };
  std::array<float, side> diffuse{};
  for (const Triple to_light : spread_directions(count, [](float share) { return std::sqrt(1 - share); })) {
    for (std::uint32_t column = 0; column < side; ++column)
      diffuse[column] += schlick((view_at(column) + to_light).unit().dot(to_light)) / count;
  }

  LightMap table(side, side);
  for (std::uint32_t row = 0; row < side; ++row) {
    const float alpha = static_cast<float>(row * row) / ((side - 1) * (side - 1));
    const auto unmasked = [&](float cosine) {
      return 2 * cosine / (cosine + std::sqrt(alpha * alpha + (1 - alpha * alpha) * cosine * cosine));
    };
    const std::vector<Triple> halves = ggx_half_vectors(count, alpha);
    for (std::uint32_t column = 0; column < side; ++column) {
      const Triple view = view_at(column);
      Triple& sum = table.texels[row * side + column] = {0, 0, diffuse[column]};
      for (const Triple half : halves) {
        const float v_dot_h = view.dot(half);
        const float n_dot_l = 2 * v_dot_h * half.z - view.z;
        if (n_dot_l <= 0) continue;
        const float weight = unmasked(n_dot_l) * unmasked(view.z) * v_dot_h / (half.z * view.z * count);
        sum = sum + Triple{1 - schlick(v_dot_h), schlick(v_dot_h), 0} * weight;
      }
    }
  }
  return flat_texels(table);
}

}  // namespace kiln::media
