// The names by which a shader asks for the values and the textures of a mesh's materials.
#pragma once

#include <set>

#include "engine/scene/mesh.hpp"
#include "engine/scene/plan.hpp"

namespace kiln::scene {

/// "base_color", and so on.
[[nodiscard]] std::string_view role_name(media::TextureRole role);

/// The role of a binding named "base_color_texture", "uNormalMap" or the like.
[[nodiscard]] std::optional<media::TextureRole> role_of_texture(std::string_view binding);

/// `member` is as a shader spells it. Empty for a name that is not a material's.
[[nodiscard]] std::vector<double> material_value(std::string_view member, const media::Material& material);

[[nodiscard]] bool is_base_colour_factor(std::string_view member);

/// The names of the textures that a pass samples, in all of the mesh's materials.
[[nodiscard]] std::set<std::string_view> sampled_textures(const Mesh& mesh, const Plan& plan);

/// What the pass asks of the mesh's materials and cannot get.
[[nodiscard]] Diagnostics find_omissions(const Mesh& mesh, const Plan& plan);

}  // namespace kiln::scene
