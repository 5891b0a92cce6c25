// How one pass serves one version of its shaders: what goes in each descriptor, and what it reads and writes.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/media/material.hpp"
#include "engine/scene/addresses.hpp"
#include "engine/scene/vulkan_formats.hpp"
#include "shadergen/project/faults.hpp"

namespace kiln::scene {

inline constexpr std::uint32_t max_pass_descriptors = 1024;
inline constexpr std::uint32_t max_block_bytes = 65536;
inline constexpr std::array<std::string_view, 4> toy_channels{"iChannel0", "iChannel1", "iChannel2",
                                                              "iChannel3"};

/// A resource that the scene does not declare. Its name has a '/', so it cannot clash with one that is.
struct StandInImage {
  std::string name;
  const Format* format = nullptr;
  VkImageViewType view = VK_IMAGE_VIEW_TYPE_2D;
  ImageSize size;
  /// Holds a pattern, and is only sampled. Otherwise it starts at zero.
  bool patterned = false;
};

struct Descriptor {
  /// Empty for a uniform block or a bare sampler. For an acceleration structure, as PassSpec::mesh.
  std::string resource;
  SamplerSpec sampling;
  /// The pass writes this image too, and here sees it as it was before.
  bool sees_old = false;
  /// Each material's texture of this role takes the place of `resource`, if it has one.
  std::optional<media::TextureRole> role;
};

/// One set and binding, merged over all of the stages.
struct PassSlot {
  Binding binding;
  VkPipelineStageFlags2 stages = 0;
  /// One for each element. Empty if nothing need be bound.
  std::vector<Descriptor> descriptors;
  /// Each variable that is bound here, in any stage.
  std::vector<Binding> declarations;
  /// The shader gives its array no length, so `binding` has the pass's `unsized_array_length`.
  bool is_unsized = false;

  [[nodiscard]] bool is_structure() const { return binding.type == DescriptorType::acceleration_structure; }
  [[nodiscard]] bool is_image() const { return binding.image.has_value(); }
  [[nodiscard]] bool is_buffer() const { return binding.type == DescriptorType::storage_buffer; }
};

/// A uniform block, or push constants.
struct ValueBlock {
  std::string_view name;
  std::span<const Member> members;
};

/// Whose conventions a pass follows. With `opengl_fragments`, its vertex shader is Vulkan's.
enum class PassDialect : std::uint8_t { vulkan, shadertoy, opengl_fragments, opengl };

[[nodiscard]] PassDialect dialect_of(PassKind kind, std::span<const Shader> shaders);

[[nodiscard]] inline bool is_opengl(PassDialect dialect) { return dialect >= PassDialect::opengl_fragments; }

struct Plan {
  [[nodiscard]] std::vector<ValueBlock> value_blocks() const;

  /// Ordered by set, then binding.
  std::vector<PassSlot> slots;
  std::vector<PushConstants> push_constants;
  AddressPlan addresses;
  std::vector<StandInImage> stand_ins;
  /// Those of its descriptors' resources that SuppliedImages provides.
  std::vector<std::string> supplied_images;
  /// Attachments first.
  std::vector<std::string> written_images;
  std::vector<std::string> written_buffers;
  /// In all of its sets, bound or not.
  std::uint32_t descriptor_count = 0;
  /// Of its first stage.
  std::array<std::uint32_t, 3> workgroup_size{};
  /// It replaces every channel of every pixel of its targets, so what they held does not matter.
  bool covers = false;
  bool upside_down = false;
  PassDialect dialect = PassDialect::vulkan;
  /// It draws each part of its mesh with that part's material.
  bool uses_materials = false;
  /// Its vertex colours are multiplied by the base colour factor, since its shaders do not do that.
  bool tints_colours = true;
  /// Its vertex shader writes gl_PointSize.
  bool sizes_points = false;
  /// It encodes linear light for a display, by its own code or by drawing to an sRGB image.
  bool encodes_srgb = false;
  /// Why the picture will be wrong, though the pass can run.
  Diagnostics mistakes;
};

/// Fails, naming the binding, for whatever cannot be served. Any thread may call it.
[[nodiscard]] Result<Plan> plan_pass(const gpu::Vulkan& vk, const Description& scene, const PassSpec& pass,
                                     std::span<const Shader> shaders);

/// How many descriptors each array without a length gets: enough for the longest that the pass binds.
[[nodiscard]] std::uint32_t unsized_array_length(const Description& scene, const PassSpec& pass);

/// Whether it is an error by which `plan_pass` says that shaders do not fit their scene.
[[nodiscard]] bool is_misfit(const Diagnostic& diagnostic);

/// The names by which a scene may refer to an element of a binding, the most exact first. A block goes by its
/// last member's name too.
[[nodiscard]] std::vector<std::string> names_for(const Binding& binding, std::uint32_t element);

/// Where in a Vertex each input that has a known name finds its values. The colour has binding 1 to itself,
/// so that a draw can choose between a vertex's two.
[[nodiscard]] std::vector<VkVertexInputAttributeDescription> vertex_attributes(const Shader& vertex);

/// The array that ends the block, with the offsets and the stride that a mesh's own vertices or indices have.
/// Fails with a message alone if a mesh cannot fill it.
[[nodiscard]] Result<Member> array_in_mesh(std::span<const Member> block, const BufferSpec& buffer);

/// The channels that the stage writes at a location. None, unless it is a fragment shader.
[[nodiscard]] VkColorComponentFlags written_channels(const Reflection& stage, std::uint32_t location);

}  // namespace kiln::scene
