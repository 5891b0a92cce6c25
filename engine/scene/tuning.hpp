// What the user has tweaked in a scene's passes: it follows them through edits, and to the file and back.
#pragma once

#include <span>

#include <kiln/unsaved_edit.hpp>

#include "engine/scene/camera.hpp"
#include "engine/scene/pass.hpp"

namespace kiln::scene {

/// A value can come from a tweak, from the scene or from the saved file. Whichever changed last wins.
class Tuning {
 public:
  /// `fixed` are the command line's defines, which win over saved variants.
  explicit Tuning(std::vector<Define> fixed) : fixed_(std::move(fixed)) {}

  /// What a pass of the `next` version of the scene starts with. `before` is the shown pass of its name, or
  /// null.
  [[nodiscard]] Tweaks carried(const LoadedScene& next, const Pass& pass, const Pass* before) const;
  /// Call it as the next version takes over, once its passes have what was carried.
  void adopt(const LoadedScene& next, std::span<const Pass> leaving);

  [[nodiscard]] const ChosenTextures& textures() const { return textures_; }
  void choose(ChosenTextures textures) { textures_ = std::move(textures); }
  [[nodiscard]] TextureEdit texture_edit() const { return {saved_.textures, textures_}; }

  [[nodiscard]] bool is_saved(std::span<const Pass> passes) const;
  /// Without a camera, the saved pose stays.
  [[nodiscard]] Result<void> save(std::span<const Pass> passes, const Camera* camera,
                                  const std::filesystem::path& file);
  /// What `save` would write.
  [[nodiscard]] UnsavedEdit unsaved(std::span<const Pass> passes, const std::filesystem::path& file) const;

 private:
  /// The file's values for a pass, without the variants that the command line fixes.
  [[nodiscard]] Tweaks in_force(const SavedValues& file, const std::string& pass) const;
  /// What the file is to hold for it. A saved variant that the command line overrides stays.
  [[nodiscard]] Tweaks to_save(const Pass& pass) const;
  [[nodiscard]] SavedValues to_save(std::span<const Pass> passes) const;

  std::vector<Define> fixed_;
  /// What the file holds.
  SavedValues saved_;
  ChosenTextures textures_;
  /// The tweaks of passes that an edit removed, in case they come back.
  TweaksByPass idle_;
};

/// Replaces all of the pass's tweaks.
void apply_tweaks(Tweaks tweaks, const Pass& pass);

/// Applies an edit from `Tuning::unsaved` again. Other values that were saved since then stay.
[[nodiscard]] Result<void> restore_tweaks(const UnsavedEdit& edit, std::span<const Pass> passes,
                                          ChosenTextures& textures);

}  // namespace kiln::scene
