// What a kiln.toml says, as plain values. Nothing in this folder needs a GPU. docs/scenes.md is the manual.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <kiln/compile.hpp>

#include "shadergen/project/formats.hpp"
#include "shadergen/project/source_settings.hpp"
#include "shadergen/project/variants.hpp"

namespace kiln::project {

/// The image that is shown. Every scene has it.
inline constexpr std::string_view picture_name = "picture";
/// The image of Shadertoy's key states. A scene has it once a pass binds it.
inline constexpr std::string_view keyboard_name = "keyboard";
inline constexpr std::uint32_t key_codes = 256;
/// After an image's name, these name images that exist without being declared.
inline constexpr std::string_view previous_suffix = ".previous";
inline constexpr std::string_view depth_suffix = ".depth";
/// After a mesh's name, these name buffers.
inline constexpr std::string_view vertices_suffix = ".vertices";
inline constexpr std::string_view indices_suffix = ".indices";
/// Of a pass that draws with the built-in material, unless it has a name.
inline constexpr std::string_view model_pass_name = "model";

inline constexpr std::uint32_t max_image_side = 16384;
inline constexpr std::uint32_t max_count = 1U << 28;

/// A name, and the line that gives it.
struct Mention {
  std::string name;
  std::uint32_t line = 0;
};

enum class Filter : std::uint8_t { nearest, linear, mipmap };
enum class Wrap : std::uint8_t { clamp, repeat, mirror };
inline const std::vector<std::string> filter_names{"nearest", "linear", "mipmap"};
inline const std::vector<std::string> wrap_names{"clamp", "repeat", "mirror"};

struct SamplerSpec {
  Filter filter = Filter::linear;
  Wrap wrap = Wrap::clamp;

  bool operator==(const SamplerSpec&) const = default;
};

struct ImageSize {
  /// Zeros follow the picture's size, times `scale`.
  std::array<std::uint32_t, 3> texels{};
  double scale = 1;

  bool operator==(const ImageSize&) const = default;
};

struct ImageSpec {
  std::string name;
  std::uint32_t line = 0;
  ImageKind kind = ImageKind::flat;
  /// One of formats.hpp. For an image from files, this and the shape are known once they are read.
  std::string format;
  ImageSize size;
  /// The length of an array, in which a cube counts once.
  std::uint32_t layers = 1;
  SamplerSpec sampling;
  /// Whether it or any binding asks for Filter::mipmap.
  bool mipmaps = false;
  /// One, or a cube's six.
  std::vector<std::filesystem::path> files;
  bool srgb = false;
  bool flip = false;
  /// `srgb = false` is stated, which wins over a file that says it is sRGB.
  bool linear = false;
  /// A stand-in takes the place of files that are absent.
  bool optional = false;
  bool is_keyboard = false;
  /// The image whose contents this one takes as each frame starts.
  std::string history_of;
};

/// Up to three numbers, or those of a resource: an image's size, or a buffer's elements.
struct CountSpec {
  std::array<std::uint32_t, 3> numbers{1, 1, 1};
  Mention of;
};

struct BufferSpec {
  std::string name;
  std::uint32_t line = 0;
  /// The elements of its unsized array.
  std::optional<CountSpec> count;
  /// The [meshes.NAME] whose vertices or indices it starts with. Its count is known once that is read.
  std::string mesh;

  [[nodiscard]] bool holds_indices() const { return name.ends_with(indices_suffix); }
};

struct MeshSpec {
  std::string name;
  /// As PassSpec::mesh.
  Mention source;
};

/// The part of [shaders.NAME] that is not about drawing.
struct ShaderBuild {
  /// By name.
  std::vector<VariantAxis> axes;
  std::vector<Exclusion> exclusions;
  ExternalCompiler compiler;
  /// Its own, over those of the whole manifest.
  SourceSettings source;
};

struct ShaderSpec {
  /// Empty when a pass names the file itself.
  std::string name;
  std::uint32_t line = 0;
  std::filesystem::path file;
  std::vector<Define> defines;
  ShaderBuild build;
  /// Drawn instead of the file, unless it is null.
  std::shared_ptr<const Shader> built;
  /// The source of one of Kiln's own shaders, whose `file` is only a name.
  std::string_view text;
};

struct ParameterSpec {
  std::string name;
  std::uint32_t line = 0;
  std::vector<double> value;
  /// It is meant for other shaders too, so these need not have it.
  bool may_be_unused = false;
  /// The file that gives it, if that is not the scene's.
  std::string file;
};

/// Gives a shader's binding a resource of another name.
struct Link {
  /// The binding, or one element of it, as in "layers[2]".
  std::string name;
  Mention resource;
  std::optional<SamplerSpec> sampling;
  /// It is from a list, which may be longer than the shader's array.
  bool is_listed = false;
};

enum class PassKind : std::uint8_t { full_screen, compute, draw, mesh };
enum class Schedule : std::uint8_t { always, once, on_reload };
enum class Topology : std::uint8_t { triangles, triangle_strip, lines, line_strip, points };
enum class Blend : std::uint8_t { none, alpha, premultiplied, add };
enum class Cull : std::uint8_t { none, back, front };

struct DrawState {
  Topology topology = Topology::triangles;
  Blend blend = Blend::none;
  Cull cull = Cull::none;
  bool depth_write = true;
  std::uint32_t samples = 1;
  /// The pass leaves these to its mesh's materials, if it uses them.
  bool materials_cull = false;
  bool materials_blend = false;

  bool operator==(const DrawState&) const = default;
};

inline constexpr std::array<std::string_view, 5> shape_names{"quad", "plane", "cube", "sphere", "torus"};

struct PassSpec {
  std::string name;
  std::uint32_t line = 0;
  PassKind kind = PassKind::full_screen;
  /// In pipeline order. A pass with a mesh may have none, and then draws with the built-in material.
  std::vector<ShaderSpec> shaders;
  /// The pass's own, and its shaders'.
  std::vector<Define> defines;
  std::vector<Link> links;
  std::vector<ParameterSpec> parameters;
  Schedule schedule = Schedule::always;
  std::uint32_t repeat = 1;

  /// It draws a mesh with no vertex shader of its own, and so gets graph::mesh_vertex_shader.
  bool has_surface_vertices = false;
  /// A binding that the scene has no resource for gets a stand-in, as a lone shader's do.
  bool takes_stand_ins = false;

  /// A task shader stands ahead of its mesh shader.
  bool has_task = false;

  /// Absent: the size of what a compute pass writes, or one workgroup of a mesh pass.
  std::optional<CountSpec> threads;
  /// `threads` counts workgroups.
  bool counts_groups = false;

  std::vector<Mention> targets;
  /// An empty name for none.
  Mention depth;
  /// Absent: a target is cleared unless it was written earlier in the frame, or the pass reads it.
  std::optional<bool> clear;
  std::optional<std::array<float, 4>> clear_colour;
  DrawState state;
  /// One of `shape_names`, or a model's path. An empty name draws `vertices` from no buffer.
  Mention mesh;
  CountSpec vertices;
  CountSpec instances;
  /// Whether each part of the mesh is drawn with its material. Absent: if the shaders need that.
  std::optional<bool> materials;
  /// The environment is drawn to the first target beforehand.
  bool skybox = false;
};

/// Angles are in degrees.
struct CameraPose {
  std::array<double, 3> target{};
  double distance = 4;
  double yaw = 0;
  double pitch = 15;
  /// The file name of the model that the camera frames, if it frames one.
  std::string model;

  bool operator==(const CameraPose&) const = default;
};

struct CameraSpec {
  /// Leaves the target and the distance to the scene's meshes, and looks at them from one side.
  void frame() {
    frames_target = frames_distance = true;
    pose.yaw = 25;
  }

  CameraPose pose;
  double fov = 45;
  /// Added to the yaw each second.
  double spin = 0;
  /// These parts of the pose are known once the meshes are read.
  bool frames_target = false;
  bool frames_distance = false;

  bool operator==(const CameraSpec&) const = default;
};

struct CompilerSpec {
  std::string name;
  ExternalCompiler compiler;
};

struct BuildSettings {
  std::vector<std::filesystem::path> include_dirs;
  std::vector<CompilerSpec> compilers;
  SourceSettings source;
  /// These three are from [bake].
  std::optional<Target> target;
  bool optimize = false;
  bool keep_names = false;
};

/// The stage that the pass's key asks of its shader at `position`.
[[nodiscard]] Stage stage_in_pass(const PassSpec& pass, std::size_t position);

/// Those of the pass's shader at `position`. In HLSL and Slang, its place in the pass chooses the stage.
[[nodiscard]] SourceSettings settings_in_pass(const PassSpec& pass, std::size_t position);

/// Every name in it refers to something of the right kind, and every path starts from the scene's folder.
struct Description {
  std::filesystem::path file;
  /// A shader with no kiln.toml. Whatever it declares gets a stand-in.
  bool lone = false;
  /// A picture whose format nothing states holds floats.
  bool precise = false;
  /// A stand-in for a texture is no mistake, and at most gets a warning.
  bool expects_stand_ins = false;
  /// It is an error if no pass writes the picture.
  bool needs_picture = false;
  CameraSpec camera;
  /// A panorama's path. An empty name stands for the studio light.
  Mention environment;
  std::vector<ParameterSpec> parameters;
  std::vector<ShaderSpec> shaders;
  std::vector<ImageSpec> images;
  std::vector<BufferSpec> buffers;
  std::vector<MeshSpec> meshes;
  std::vector<PassSpec> passes;
  BuildSettings build;
  /// The file of saved values, which need not exist.
  std::filesystem::path saved_values;
};

/// Reports every fault that it finds, but skips [[tests]], so that a mistake in one never stops a scene.
/// `file` is only named, not read.
[[nodiscard]] Result<Description> parse_description(std::string_view text, const std::filesystem::path& file);

/// The scene of one fragment or compute shader. A draw puts the fragment shader on a sphere.
[[nodiscard]] Description lone_description(const std::filesystem::path& shader, PassKind kind);

/// Whether a texture's file holds a volume, in Shadertoy's format.
[[nodiscard]] bool is_volume_file(const std::filesystem::path& file);

[[nodiscard]] ImageKind kind_of_texture(std::span<const std::filesystem::path> files);

/// The item with that `name`, or null.
template <class Items>
[[nodiscard]] auto* find_named(Items& items, std::string_view name) {
  for (auto& item : items) {
    if (item.name == name) return &item;
  }
  return static_cast<decltype(&*items.begin())>(nullptr);
}

[[nodiscard]] bool has_named(const auto& items, std::string_view name) {
  return find_named(items, name) != nullptr;
}

void erase_named(auto& items, std::string_view name) {
  std::erase_if(items, [&](const auto& item) { return item.name == name; });
}

template <class Items>
[[nodiscard]] std::vector<std::string> names_of(const Items& items) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const auto& item : items) names.emplace_back(item.name);
  return names;
}

}  // namespace kiln::project
