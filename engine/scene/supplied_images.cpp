#include "engine/scene/supplied_images.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/media/environment.hpp"
#include "engine/scene/materials.hpp"
#include "shadergen/base/spelling.hpp"

namespace kiln::scene {
namespace {

// The leading '/' keeps these apart from a scene's own images, and out of the inspector.
constexpr std::string_view specular_image = "/environment_specular";
constexpr std::string_view irradiance_image = "/environment_irradiance";
constexpr std::string_view panorama_image = "/environment_panorama";
constexpr std::string_view brdf_image = "/environment_brdf";
/// For a material that lacks a texture, these leave its factors and its normals as they are.
constexpr std::string_view white_image = "/white";
constexpr std::string_view flat_normal_image = "/flat_normal";

struct EnvironmentBinding {
  /// As `fold_name` gives it, without a leading 'u'.
  std::string_view name;
  std::string_view image;
  VkImageViewType view;
  SamplerSpec sampling;
};

constexpr std::array environment_bindings{
    EnvironmentBinding{"environmentspecular", specular_image, VK_IMAGE_VIEW_TYPE_CUBE, {Filter::mipmap}},
    EnvironmentBinding{"environmentirradiance", irradiance_image, VK_IMAGE_VIEW_TYPE_CUBE, {}},
    EnvironmentBinding{"environmentpanorama", panorama_image, VK_IMAGE_VIEW_TYPE_2D, {.wrap = Wrap::repeat}},
    EnvironmentBinding{"environmentbrdf", brdf_image, VK_IMAGE_VIEW_TYPE_2D, {}}};

/// With the type that the binding must have.
std::optional<std::pair<Descriptor, VkImageViewType>> find_supplied(const Planning& planning,
                                                                    const Binding& binding) {
  if (!binding.image) return std::nullopt;
  const std::string folded = fold_name(binding.name);
  const bool is_viewers = binding.name == "u_cubeMap" && is_opengl(planning.plan.dialect);
  const std::string_view name =
      is_viewers ? "environmentspecular" : std::string_view(folded).substr(folded.starts_with('u') ? 1 : 0);
  if (const EnvironmentBinding* found = find_named(environment_bindings, name))
    return {{{std::string(found->image), found->sampling}, found->view}};

  // A lone surface graph on its sphere gets noise for every texture, which shows more than white would.
  const PassSpec& pass = planning.pass;
  const std::optional<media::TextureRole> role = role_of_texture(binding.name);
  if (!role || pass.mesh.name.empty() || !pass.materials.value_or(!planning.scene.lone)) return std::nullopt;
  const std::string_view blank = role == media::TextureRole::normal ? flat_normal_image : white_image;
  return {{{.resource = std::string(blank), .sampling = {Filter::mipmap, Wrap::repeat}, .role = role},
           VK_IMAGE_VIEW_TYPE_2D}};
}

media::Texels generate_image(std::string_view name) {
  if (name == brdf_image) return media::brdf_table();
  if (name == white_image) return {"rgba8", {1, 1, 1}, {255, 255, 255, 255}};
  // (0.5, 0.5, 1, 1), which 8 bits cannot hold.
  return {"rgba16f", {1, 1, 1}, {0, 0x38, 0, 0x38, 0, 0x3C, 0, 0x3C}};
}

}  // namespace

std::optional<Descriptor> supplied_descriptor(const Planning& planning, const Binding& binding) {
  const auto found = find_supplied(planning, binding);
  const bool suits = found && view_type(*binding.image) == found->second && !binding.image->depth &&
                     binding.image->texel == BaseType::floating &&
                     binding.type != DescriptorType::storage_image;
  return suits ? std::optional(found->first) : std::nullopt;
}

std::string why_not_supplied(const Planning& planning, const Binding& binding) {
  const auto found = find_supplied(planning, binding);
  // A lone shader that was given no panorama may mean an image of its own, and gets a stand-in.
  const Description& scene = planning.scene;
  if (!found || (scene.lone && scene.environment.name.empty() && !found->first.role)) return {};
  return fmt::format("the image of that name is for a {}",
                     found->second == VK_IMAGE_VIEW_TYPE_CUBE ? "samplerCube" : "sampler2D");
}

void plan_materials(Planning& planning) {
  Plan& plan = planning.plan;
  if (planning.pass.mesh.name.empty()) return;
  // Unasked, only a texture that the scene lacks brings materials in. A value such as base_color_factor is an
  // ordinary parameter without them, and a stored scene may count on that.
  const bool samples_them = std::ranges::any_of(
      plan.slots, [](const PassSlot& slot) { return !slot.descriptors.empty() && slot.descriptors[0].role; });
  const bool has_factor = std::ranges::any_of(plan.value_blocks(), [](const ValueBlock& block) {
    return std::ranges::any_of(block.members, is_base_colour_factor, &Member::name);
  });
  plan.uses_materials = planning.pass.materials.value_or(samples_them || planning.replaces_material_texture);
  plan.tints_colours = !plan.uses_materials || !has_factor;
}

Result<SuppliedImages::Textures> SuppliedImages::for_pass(const gpu::Vulkan& vk, const LoadedScene& loaded,
                                                          const PassSpec& pass, const Plan& plan) {
  Textures textures;
  for (const std::string& name : plan.supplied_images) {
    KILN_TRY(textures[name], named(vk, loaded, name));
  }
  if (!plan.uses_materials) return textures;
  const Mesh& mesh = loaded.assets.mesh(pass.mesh.name);
  for (const std::string_view name : sampled_textures(mesh, plan)) {
    if (const auto& texture = mesh.textures.at(std::string(name))) textures.emplace(name, *texture);
  }
  return textures;
}

Result<std::shared_ptr<const Asset>> SuppliedImages::named(const gpu::Vulkan& vk, const LoadedScene& loaded,
                                                           const std::string& name) {
  if (name != specular_image && name != irradiance_image && name != panorama_image) {
    std::shared_ptr<const Asset>& texture = generated_[name];
    if (!texture) {
      KILN_TRY(texture, share_texture(vk, generate_image(name)));
    }
    return texture;
  }
  const std::string& file = loaded.description.environment.name;
  if (file.empty() && !studio_) {
    KILN_TRY(studio_, upload_environment(vk, media::studio_environment()));
  }
  const EnvironmentMaps& maps = file.empty() ? *studio_ : loaded.assets.environment(file);
  if (name == panorama_image) return maps.panorama;
  return name == specular_image ? maps.specular : maps.irradiance;
}

}  // namespace kiln::scene
