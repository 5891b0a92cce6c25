#include "engine/scene/chosen_textures.hpp"

#include <algorithm>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

namespace kiln::scene {
namespace {

void describe_bound(const Description& scene, const Descriptor& descriptor, SamplerState& state) {
  state.image = descriptor.resource;
  if (const ImageSpec* image = find_named(scene.images, descriptor.resource)) {
    state.source = image->files.empty() ? image->name : to_utf8(image->files[0].filename());
    state.is_srgb = image->srgb || image->format == "rgba8_srgb";
  } else if (descriptor.role) {
    state.image.clear();
    state.source = "the material's";
    state.is_srgb = media::holds_srgb(*descriptor.role);
  } else if (descriptor.resource.starts_with("/environment")) {
    state.source = "the environment";
  }
}

void add_slot_samplers(const Description& scene, const PassSlot& slot, std::vector<SamplerState>& states) {
  if (!takes_texture(slot.binding)) return;
  for (std::uint32_t element = 0; element < slot.binding.count; ++element) {
    SamplerState& state = states.emplace_back(
        SamplerState{.name = sampler_name(slot.binding, element), .is_used = slot.binding.used});
    if (state.is_used && element < slot.descriptors.size())
      describe_bound(scene, slot.descriptors[element], state);
  }
}

void describe_choice(const LoadedScene& loaded, const PassSampler& sampler, const ChosenTexture& texture,
                     SamplerState& state) {
  state.chosen = texture;
  state.source = to_utf8(texture.file.filename());
  state.is_srgb = texture.srgb.value_or(state.is_srgb);
  const auto tried = loaded.textures.find(sampler);
  if (tried == loaded.textures.end() || tried->second != texture) return;
  const std::string image = chosen_image_name(sampler);
  const bool is_loaded = has_named(loaded.description.images, image);
  state.has_failed = !is_loaded || (!state.image.empty() && state.image != image);
  state.image = is_loaded ? image : "";
}

}  // namespace

std::string chosen_image_name(const PassSampler& sampler) { return sampler.pass + '/' + sampler.name; }

bool takes_texture(const Binding& binding) {
  return !binding.name.empty() && (binding.type == DescriptorType::combined_image_sampler ||
                                   binding.type == DescriptorType::sampled_image);
}

std::string sampler_name(const Binding& binding, std::uint32_t element) {
  return binding.count > 1 ? fmt::format("{}[{}]", binding.name, element) : binding.name;
}

std::vector<SamplerState> samplers_of(const LoadedScene& loaded, const Pass& pass,
                                      const ChosenTextures& chosen) {
  std::vector<SamplerState> states;
  if (pass.plan) {
    for (const PassSlot& slot : pass.plan->slots) add_slot_samplers(loaded.description, slot, states);
  }
  for (const Binding& binding : pass.pipeline->refused_bindings()) {
    if (!takes_texture(binding) || !binding.used) continue;
    for (std::uint32_t element = 0; element < std::clamp(binding.count, 1U, max_pass_descriptors);
         ++element) {
      if (std::string name = sampler_name(binding, element); !has_named(states, name))
        states.push_back({std::move(name)});
    }
  }
  for (const auto& [sampler, texture] : chosen) {
    if (sampler.pass != pass.spec->name) continue;
    if (!has_named(states, sampler.name)) states.push_back({.name = sampler.name, .is_used = false});
    describe_choice(loaded, sampler, texture, *find_named(states, sampler.name));
  }
  return states;
}

}  // namespace kiln::scene
