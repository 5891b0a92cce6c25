// Images that a shader gets without a scene declaring them: the environment's maps, and materials' textures.
#pragma once

#include "engine/scene/loaded_scene.hpp"
#include "engine/scene/planning.hpp"

namespace kiln::scene {

/// Absent unless the binding has the name and the type of such an image.
[[nodiscard]] std::optional<Descriptor> supplied_descriptor(const Planning& planning, const Binding& binding);

/// For a binding that got no descriptor. Empty unless it has such an image's name.
[[nodiscard]] std::string why_not_supplied(const Planning& planning, const Binding& binding);

/// Notes in the plan whether the pass draws each part of its mesh with that part's material. Call it once the
/// descriptors are assigned.
void plan_materials(Planning& planning);

/// The contents of supplied images. Those that come from no file are made when a shader first needs them.
class SuppliedImages {
 public:
  using Textures = std::map<std::string, std::shared_ptr<const Asset>>;

  /// By the names that the pass's descriptors and its mesh's materials use.
  [[nodiscard]] Result<Textures> for_pass(const gpu::Vulkan& vk, const LoadedScene& loaded,
                                          const PassSpec& pass, const Plan& plan);

 private:
  Result<std::shared_ptr<const Asset>> named(const gpu::Vulkan& vk, const LoadedScene& loaded,
                                             const std::string& name);

  std::optional<EnvironmentMaps> studio_;
  Textures generated_;
};

}  // namespace kiln::scene
