// The pictures that the user gives to samplers: how they get into a scene, and what each sampler has now.
#pragma once

#include "engine/scene/pass.hpp"

namespace kiln::scene {

/// Of the image that holds the picture. It has a '/', so it cannot clash with one that the scene declares.
[[nodiscard]] std::string chosen_image_name(const PassSampler& sampler);

/// A binding that takes a picture, and not a storage image or a bare sampler.
[[nodiscard]] bool takes_texture(const Binding& binding);

/// As a choice names that element of the binding.
[[nodiscard]] std::string sampler_name(const Binding& binding, std::uint32_t element);

struct SamplerState {
  std::string name;
  /// The image that is bound, or that was loaded for it. Empty for none.
  std::string image;
  /// In a few words, such as a file's name or an image's. Empty for a stand-in.
  std::string source;
  std::optional<ChosenTexture> chosen;
  bool is_used = true;
  /// What is bound there is decoded from sRGB, or is a material's colour.
  bool is_srgb = false;
  /// The chosen picture cannot be used.
  bool has_failed = false;
};

/// Those of the pass's shaders, even of a save that was refused for want of an image, and then any other name
/// that has a choice.
[[nodiscard]] std::vector<SamplerState> samplers_of(const LoadedScene& loaded, const Pass& pass,
                                                    const ChosenTextures& chosen);

}  // namespace kiln::scene
