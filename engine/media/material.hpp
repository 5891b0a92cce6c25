// A glTF metallic-roughness material. Other formats' materials are converted to it.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>

namespace kiln::media {

struct Sampler {
  enum class Filter : std::uint8_t { nearest, linear };
  enum class Wrap : std::uint8_t { clamp, repeat, mirror };

  Filter magnify = Filter::linear;
  Filter minify = Filter::linear;
  /// Absent to use only the first level.
  std::optional<Filter> between_levels = Filter::linear;
  Wrap wrap_u = Wrap::repeat;
  Wrap wrap_v = Wrap::repeat;

  auto operator<=>(const Sampler&) const = default;
};

enum class TextureRole : std::uint8_t { base_colour, metallic_roughness, normal, occlusion, emissive };
inline constexpr std::size_t texture_role_count = 5;

[[nodiscard]] constexpr bool holds_srgb(TextureRole role) {
  return role == TextureRole::base_colour || role == TextureRole::emissive;
}

struct MaterialTexture {
  /// An index among the model's images.
  std::optional<std::uint32_t> image;
  Sampler sampler;
  /// 0 for Vertex::uv, or 1 for Vertex::uv1.
  std::uint32_t uv_set = 0;
  /// Multiplies (u, v, 1). Column by column.
  std::array<double, 9> transform{1, 0, 0, 0, 1, 0, 0, 0, 1};
};

enum class AlphaMode : std::uint8_t { opaque, mask, blend };

/// The defaults are glTF's.
struct Material {
  [[nodiscard]] const MaterialTexture& texture(TextureRole role) const {
    return textures[static_cast<std::size_t>(role)];
  }
  [[nodiscard]] MaterialTexture& texture(TextureRole role) {
    return textures[static_cast<std::size_t>(role)];
  }

  std::array<double, 4> base_colour{1, 1, 1, 1};
  double metallic = 1;
  double roughness = 1;
  /// With the emissive strength in it.
  std::array<double, 3> emissive{};
  double normal_scale = 1;
  double occlusion_strength = 1;
  AlphaMode alpha_mode = AlphaMode::opaque;
  double alpha_cutoff = 0.5;
  bool double_sided = false;
  bool unlit = false;
  std::array<MaterialTexture, texture_role_count> textures;
};

/// For surfaces whose format has no default of its own: light grey plastic.
inline constexpr Material plain_material{
    .base_colour = {0.8, 0.8, 0.8, 1}, .metallic = 0, .roughness = 0.5, .double_sided = true};

}  // namespace kiln::media
