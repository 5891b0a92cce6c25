// The steps of `plan_pass` that have files of their own, and the state that they share.
#pragma once

#include <kiln/utf8_path.hpp>

#include "engine/scene/plan.hpp"

namespace kiln::scene {

struct Planning {
  /// Reports an error at the pass's line.
  void refuse(std::string code, std::string message) {
    faults.add(std::move(code), pass.line, std::move(message));
  }
  /// The same for a binding that cannot be served, unless the shader never uses it.
  void refuse(const Binding& binding, std::string code, std::string_view cause);

  const gpu::Vulkan& vk;
  const Description& scene;
  const PassSpec& pass;
  std::span<const Shader> shaders;
  Faults faults{to_utf8(scene.file)};
  Plan plan;
  /// Some stage reads an image through its filter, and not only by texel.
  bool filters_images = false;
  /// A chosen picture has taken the place of a material's texture.
  bool replaces_material_texture = false;
};

/// What a scene must know of a shader's code, beyond its reflection.
struct ShaderTraits {
  /// Reads an image through its filter, and not only by texel.
  bool samples = false;
  bool discards = false;
  bool compares_with_bare_sampler = false;
  bool refers_to_point_size = false;
  /// It raises something to a power of about 1 / 2.2, as a shader does to encode linear light for a display.
  bool encodes_srgb = false;
};

[[nodiscard]] ShaderTraits traits_of_code(const Shader& shader);

[[nodiscard]] VkPipelineStageFlags2 pipeline_stage(Stage stage);
[[nodiscard]] VkImageViewType view_type(const ImageType& image);

/// Each of these says why the binding cannot be served, or is empty if it can: by any scene,
[[nodiscard]] std::string why_unsupported(const Binding& binding, const VkPhysicalDeviceLimits& limits);
/// by this image,
[[nodiscard]] std::string why_unsuited(const Binding& binding, const ImageSpec& image);
/// by the resource of this name as a buffer,
[[nodiscard]] std::string why_unsuited(const Binding& block, const Description& scene,
                                       const std::string& name);
/// or by an image of that format on this device.
[[nodiscard]] std::string why_device_cannot(const gpu::Vulkan& vk, const Binding& binding,
                                            std::string_view format_name);

/// Refuses the vertex inputs and fragment outputs that Vulkan would leave undefined.
void check_interface(Planning& planning);

/// One for each of the shader's variables. Reflection merges those that share a set and a binding.
[[nodiscard]] std::vector<Binding> declared_bindings(const Shader& shader);

/// One descriptor serves all of a slot's declarations, so this refuses those that mean different resources.
void check_aliases(Planning& planning, PassSlot& slot);

/// The resource that the pass's `bind` gives to an element of the binding, or else the one of its name.
[[nodiscard]] std::optional<Link> find_link(const Planning& planning, const Binding& binding,
                                            std::uint32_t element);

/// Fills every slot's descriptors with resources or stand-ins, and notes what the pass writes through them.
void assign_resources(Planning& planning);

/// The same for the buffer references in its blocks, and in the buffers that those lead to.
void assign_addresses(Planning& planning);

}  // namespace kiln::scene
