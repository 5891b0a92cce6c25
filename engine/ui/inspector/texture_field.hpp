// The widget that gives a sampler a picture.
#pragma once

#include <kiln/inspector.hpp>

#include "file_picker.hpp"

namespace kiln::inspector {

struct TextureField {
  using Choose = std::function<Result<void>(const std::filesystem::path& picture, std::optional<bool> srgb)>;

  /// Fills the item width with the thumbnail, if there is one, a button that opens the picker, and a switch
  /// for sRGB.
  void draw(const InspectorHost::Sampler& sampler, ImTextureID thumbnail, const std::filesystem::path& folder,
            const Choose& choose);
  /// As if the picker had given it.
  void offer(const InspectorHost::Sampler& sampler, const std::filesystem::path& picture,
             const Choose& choose);

  FilePicker picker;
  /// Why the host refused the last picture, and for which sampler.
  std::string refusal;
  std::string refused_sampler;
};

}  // namespace kiln::inspector
