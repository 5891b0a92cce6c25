// Image-based lighting: the maps from which a shader lights a surface with a whole panorama, by the split
// sum.
#pragma once

#include "engine/media/picture_formats.hpp"

namespace kiln::media {

/// The graph nodes that sample the environment spell these two out.
inline constexpr std::uint32_t specular_levels = 6;
inline constexpr std::uint32_t brdf_table_side = 32;

/// All are rgba16f.
struct Environment {
  /// What a skybox shows: equirectangular, with -z in the middle and +y at the top.
  Texels panorama;
  /// A cube. Its levels hold the light that GGX reflects, at even steps of roughness from 0 to 1.
  Texels specular;
  /// A cube: the light that a white matte surface reflects, by its normal.
  Texels irradiance;
};

/// From the bytes of an equirectangular picture. The diagnostics name no file.
[[nodiscard]] Result<Environment> prefilter_panorama(std::string_view bytes);

/// Soft boxes in a grey room. Its panorama is only a backdrop.
[[nodiscard]] Environment studio_environment();

/// glTF's BRDF, integrated over the hemisphere. From the first texel to the last, dot(n, v) runs from 0 to 1
/// across, and roughness down. The specular lobe reflects f0 * red + green, and blue is the mean of Schlick's
/// weight over the diffuse lobe.
[[nodiscard]] Texels brdf_table();

}  // namespace kiln::media
