#include <algorithm>
#include <cmath>

#include "engine/media/gltf.hpp"

namespace kiln::media::gltf {
namespace {

double number_or(const tinygltf::Value& value, double otherwise) {
  return value.IsNumber() ? value.GetNumberAsDouble() : otherwise;
}

std::array<double, 2> pair_or(const tinygltf::Value& value, double otherwise) {
  if (value.ArrayLen() != 2) return {otherwise, otherwise};
  return {number_or(value.Get(0), otherwise), number_or(value.Get(1), otherwise)};
}

Sampler::Wrap wrap_of(int mode) {
  if (mode == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return Sampler::Wrap::clamp;
  return mode == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? Sampler::Wrap::mirror : Sampler::Wrap::repeat;
}

Sampler sampler_of(const tinygltf::Sampler& given) {
  Sampler sampler{.wrap_u = wrap_of(given.wrapS), .wrap_v = wrap_of(given.wrapT)};
  const auto minifies = [&](auto... filters) { return ((given.minFilter == filters) || ...); };
  if (given.magFilter == TINYGLTF_TEXTURE_FILTER_NEAREST) sampler.magnify = Sampler::Filter::nearest;
  if (minifies(TINYGLTF_TEXTURE_FILTER_NEAREST, TINYGLTF_TEXTURE_FILTER_NEAREST_MIPMAP_NEAREST,
               TINYGLTF_TEXTURE_FILTER_NEAREST_MIPMAP_LINEAR))
    sampler.minify = Sampler::Filter::nearest;
  if (minifies(TINYGLTF_TEXTURE_FILTER_NEAREST_MIPMAP_NEAREST, TINYGLTF_TEXTURE_FILTER_LINEAR_MIPMAP_NEAREST))
    sampler.between_levels = Sampler::Filter::nearest;
  if (minifies(TINYGLTF_TEXTURE_FILTER_NEAREST, TINYGLTF_TEXTURE_FILTER_LINEAR))
    sampler.between_levels.reset();
  return sampler;
}

/// tinygltf has three types of texture reference, with these members in common.
template <class Reference>
Result<MaterialTexture> texture_of(const tinygltf::Model& file, const Reference& reference, Model& model) {
  MaterialTexture texture;
  if (reference.index < 0) return texture;
  KILN_TRY(const auto* given, item_at(file.textures, reference.index, "texture"));
  // Without a source, it has only an extension's kind of image.
  if (given->source < 0) return texture;
  KILN_CHECK(item_at(file.images, given->source, "image"));
  texture.image = static_cast<std::uint32_t>(given->source);
  if (given->sampler >= 0) {
    KILN_TRY(const auto* sampler, item_at(file.samplers, given->sampler, "sampler"));
    texture.sampler = sampler_of(*sampler);
  }
  const auto of_transform = [&](const std::string& key) -> const tinygltf::Value& {
    return extension_value(reference.extensions, "KHR_texture_transform", key);
  };
  const double uv_set = number_or(of_transform("texCoord"), reference.texCoord);
  if (uv_set > 1)
    note_omission(model, "only TEXCOORD_0 and TEXCOORD_1 are read, so the first stands in for others");
  texture.uv_set = uv_set == 1 ? 1 : 0;
  const auto [x, y] = pair_or(of_transform("offset"), 0);
  const auto [width, height] = pair_or(of_transform("scale"), 1);
  const double cosine = std::cos(number_or(of_transform("rotation"), 0));
  const double sine = std::sin(number_or(of_transform("rotation"), 0));
  texture.transform = {cosine * width, -sine * width, 0, sine * height, cosine * height, 0, x, y, 1};
  return texture;
}

Material material_of(const tinygltf::Model& file, const tinygltf::Material& given, Model& model) {
  const tinygltf::PbrMetallicRoughness& pbr = given.pbrMetallicRoughness;
  Material material{.metallic = pbr.metallicFactor,
                    .roughness = pbr.roughnessFactor,
                    .normal_scale = given.normalTexture.scale,
                    .occlusion_strength = given.occlusionTexture.strength,
                    .alpha_cutoff = given.alphaCutoff,
                    .double_sided = given.doubleSided,
                    .unlit = given.extensions.contains("KHR_materials_unlit")};
  if (given.alphaMode == "MASK") material.alpha_mode = AlphaMode::mask;
  if (given.alphaMode == "BLEND") material.alpha_mode = AlphaMode::blend;
  if (pbr.baseColorFactor.size() == 4) std::ranges::copy(pbr.baseColorFactor, material.base_colour.begin());
  const double strength =
      number_or(extension_value(given.extensions, "KHR_materials_emissive_strength", "emissiveStrength"), 1);
  if (given.emissiveFactor.size() == 3) {
    std::ranges::transform(given.emissiveFactor, material.emissive.begin(),
                           [&](double factor) { return factor * strength; });
  }

  const auto add = [&](TextureRole role, const auto& reference) {
    const Result<MaterialTexture> texture = texture_of(file, reference, model);
    if (texture) material.texture(role) = *texture;
    if (!texture && !has_errors(model.omissions)) model.omissions.push_back(texture.error().front());
  };
  add(TextureRole::base_colour, pbr.baseColorTexture);
  add(TextureRole::metallic_roughness, pbr.metallicRoughnessTexture);
  add(TextureRole::normal, given.normalTexture);
  add(TextureRole::occlusion, given.occlusionTexture);
  add(TextureRole::emissive, given.emissiveTexture);
  return material;
}

}  // namespace

void add_materials(const tinygltf::Model& file, Model& model) {
  for (const tinygltf::Material& given : file.materials)
    model.materials.push_back(material_of(file, given, model));
  model.materials.emplace_back();
}

}  // namespace kiln::media::gltf
