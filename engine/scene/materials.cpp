#include "engine/scene/materials.hpp"

#include <algorithm>

#include "shadergen/base/spelling.hpp"

namespace kiln::scene {
namespace {

using media::TextureRole;

constexpr std::array<std::string_view, media::texture_role_count> role_names{
    "base_color", "metallic_roughness", "normal", "occlusion", "emissive"};
constexpr std::array<std::string_view, media::texture_role_count> folded_role_names{
    "basecolor", "metallicroughness", "normal", "occlusion", "emissive"};

/// Folded, spelt as in glTF, and without the prefix of "u_normalScale".
std::string as_in_gltf(std::string_view name) {
  std::string folded = fold_name(name);
  if (folded.starts_with('u')) folded.erase(0, 1);
  if (const std::size_t at = folded.find("colour"); at != std::string::npos) folded.erase(at + 4, 1);
  return folded;
}

/// Removes a role from the start of the name.
std::optional<TextureRole> take_role(std::string_view& name) {
  for (std::size_t role = 0; role < folded_role_names.size(); ++role) {
    if (!name.starts_with(folded_role_names[role])) continue;
    name.remove_prefix(folded_role_names[role].size());
    return static_cast<TextureRole>(role);
  }
  return std::nullopt;
}

std::vector<double> truth(bool holds) { return {holds ? 1.0 : 0.0}; }

std::vector<double> texture_value(std::string_view name, const media::Material& material) {
  const bool asks_whether = name.starts_with("has");
  if (asks_whether) name.remove_prefix(3);
  const std::optional<TextureRole> role = take_role(name);
  if (!role) return {};
  const media::MaterialTexture& texture = material.texture(*role);
  if (asks_whether) return name == "texture" ? truth(texture.image.has_value()) : std::vector<double>();
  if (name == "texcoord") return {static_cast<double>(texture.uv_set)};
  if (name == "transform") return {texture.transform.begin(), texture.transform.end()};
  return {};
}

}  // namespace

std::string_view role_name(TextureRole role) { return role_names[static_cast<std::size_t>(role)]; }

std::optional<TextureRole> role_of_texture(std::string_view binding) {
  const std::string folded = as_in_gltf(binding);
  std::string_view rest = folded;
  const std::optional<TextureRole> role = take_role(rest);
  return rest == "texture" || rest == "map" || rest == "sampler" ? role : std::nullopt;
}

bool is_base_colour_factor(std::string_view member) { return as_in_gltf(member) == "basecolorfactor"; }

std::vector<double> material_value(std::string_view member, const media::Material& material) {
  const std::string name = as_in_gltf(member);
  if (name == "basecolorfactor") return {material.base_colour.begin(), material.base_colour.end()};
  if (name == "metallicfactor") return {material.metallic};
  if (name == "roughnessfactor") return {material.roughness};
  if (name == "emissivefactor") return {material.emissive.begin(), material.emissive.end()};
  if (name == "normalscale") return {material.normal_scale};
  if (name == "occlusionstrength") return {material.occlusion_strength};
  if (name == "alphamode") return {static_cast<double>(material.alpha_mode)};
  if (name == "alphacutoff") return {material.alpha_cutoff};
  if (name == "doublesided") return truth(material.double_sided);
  if (name == "isunlit") return truth(material.unlit);
  return texture_value(name, material);
}

std::set<std::string_view> sampled_textures(const Mesh& mesh, const Plan& plan) {
  std::set<std::string_view> names;
  for (const PassSlot& slot : plan.slots) {
    if (slot.descriptors.empty() || !slot.descriptors[0].role) continue;
    for (const auto& [index, material] : mesh.materials)
      names.insert(material.textures[static_cast<std::size_t>(*slot.descriptors[0].role)]);
  }
  names.erase("");
  return names;
}

Diagnostics find_omissions(const Mesh& mesh, const Plan& plan) {
  Diagnostics found;
  for (const Diagnostic& omission : mesh.omissions) {
    if (plan.uses_materials) {
      found.push_back(omission);
    } else if (omission.severity == Severity::error || omission.code == codes::mesh_unreadable) {
      found.emplace_back(omission).severity = Severity::warning;
    }
  }
  const bool has_points =
      std::ranges::count(mesh.special_styles, media::PartKind::points, &PartStyle::kind) != 0;
  if (has_points && !plan.sizes_points && (plan.uses_materials || mesh.index_count == 0))
    found.push_back({Severity::warning, codes::mesh_unsupported,
                     "a model's points are drawn only if the vertex shader writes gl_PointSize"});
  for (const std::string_view name : sampled_textures(mesh, plan)) {
    const auto& texture = mesh.textures.at(std::string(name));
    if (!texture && found.size() < Faults::most) add_once(found, texture.error());
  }
  return found;
}

}  // namespace kiln::scene
