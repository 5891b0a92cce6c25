// What a host must know to use one entry point. Lengths and sizes have specialization constants applied.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <kiln/target.hpp>

namespace kiln {

enum class Stage : std::uint8_t {
  vertex,
  tessellation_control,
  tessellation_evaluation,
  geometry,
  fragment,
  compute,
  task,
  mesh,
  ray_generation,
  intersection,
  any_hit,
  closest_hit,
  miss,
  callable,
};

enum class DescriptorType : std::uint8_t {
  sampler,
  combined_image_sampler,
  sampled_image,
  storage_image,
  uniform_texel_buffer,
  storage_texel_buffer,
  uniform_buffer,
  storage_buffer,
  input_attachment,
  acceleration_structure,
};

/// The enumerator's own spelling.
[[nodiscard]] std::string_view to_string(Stage stage);
[[nodiscard]] std::string_view to_string(DescriptorType type);

enum class BaseType : std::uint8_t {
  boolean,
  signed_integer,
  unsigned_integer,
  floating,
  address,
  structure
};

/// A type without its array dimensions.
struct DataType {
  /// As GLSL spells it: "vec3", "mat4x3", or a struct's name.
  std::string name;
  BaseType base = BaseType::floating;
  std::uint32_t bits = 32;
  /// A vector's components, or those of a matrix's column.
  std::uint32_t rows = 1;
  std::uint32_t columns = 1;

  bool operator==(const DataType&) const = default;
};

struct ArrayDimension {
  /// 0 for a runtime array.
  std::uint32_t length = 0;
  std::uint32_t stride = 0;

  bool operator==(const ArrayDimension&) const = default;
};

struct Member {
  std::string name;
  DataType type;
  /// From the start of the enclosing struct or block.
  std::uint32_t offset = 0;
  /// 0 for a runtime array.
  std::uint32_t size = 0;
  /// Outermost first.
  std::vector<ArrayDimension> array;
  std::uint32_t matrix_stride = 0;
  bool row_major = false;
  /// A struct's members. What an address points at is not listed.
  std::vector<Member> members;

  bool operator==(const Member&) const = default;
};

enum class ImageDimension : std::uint8_t { d1, d2, d3, cube, buffer, subpass };

struct ImageType {
  ImageDimension dimension = ImageDimension::d2;
  BaseType texel = BaseType::floating;
  bool arrayed = false;
  bool multisampled = false;
  bool depth = false;
  /// A storage image's layout qualifier, such as "rgba16f". Empty when it has none.
  std::string format;

  bool operator==(const ImageType&) const = default;
};

/// One slot of a descriptor set. Variables that alias a slot are listed once.
struct Binding {
  std::uint32_t set = 0;
  std::uint32_t binding = 0;
  /// The variable's name, else its block's. Empty when names were stripped.
  std::string name;
  DescriptorType type = DescriptorType::uniform_buffer;
  /// 0 for a runtime array of descriptors.
  std::uint32_t count = 1;
  /// A block's bytes, without the elements of a trailing runtime array.
  std::uint32_t size = 0;
  std::vector<Member> members;
  std::optional<ImageType> image;
  /// Whether the entry point's call tree refers to it.
  bool used = true;
  /// Whether its declaration allows reads and writes.
  bool readable = true;
  bool writable = false;

  bool operator==(const Binding&) const = default;
};

struct PushConstants {
  std::string name;
  /// The range from the first declared member to the end of the last. Members' offsets count from 0.
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
  std::vector<Member> members;

  bool operator==(const PushConstants&) const = default;
};

struct InterfaceVariable {
  std::string name;
  DataType type;
  /// Outermost first.
  std::vector<std::uint32_t> array_lengths;
  /// Absent for a built-in.
  std::optional<std::uint32_t> location;
  std::uint32_t component = 0;
  /// SPIR-V's name, such as "FragCoord". Empty unless it is a built-in.
  std::string built_in;

  bool operator==(const InterfaceVariable&) const = default;
};

struct SpecConstant {
  std::uint32_t id = 0;
  std::string name;
  DataType type;
  /// The default value's bits, zero-extended.
  std::uint64_t default_bits = 0;

  bool operator==(const SpecConstant&) const = default;
};

struct Reflection {
  std::string entry_point;
  Stage stage = Stage::fragment;
  Version spirv;
  /// As disassembly shows them: "OriginUpperLeft", "LocalSize 8 8 1".
  std::vector<std::string> execution_modes;
  /// Zeros for a stage without workgroups.
  std::array<std::uint32_t, 3> workgroup_size{};
  std::vector<InterfaceVariable> inputs;
  std::vector<InterfaceVariable> outputs;
  /// Ordered by set, then binding.
  std::vector<Binding> bindings;
  std::optional<PushConstants> push_constants;
  std::vector<SpecConstant> spec_constants;
  /// What the device must enable beyond the target's core, spelt as in DeviceSupport::enabled.
  std::vector<std::string> required_features;
  std::vector<std::string> required_extensions;
  /// What could not be described, and why. Shader::warnings repeats these.
  Diagnostics warnings;

  bool operator==(const Reflection&) const = default;
};

struct SpecValue {
  std::uint32_t id = 0;
  /// As SpecConstant::default_bits. A boolean is true unless they are 0.
  std::uint64_t bits = 0;

  bool operator==(const SpecValue&) const = default;
};

struct ReflectOptions {
  /// Required features and extensions are those beyond its core.
  Target target;
  /// The first entry point with this name and stage is described. Left empty, either matches any.
  std::string entry_point;
  std::optional<Stage> stage;
  /// As in Vulkan, an id that the module lacks is ignored.
  std::vector<SpecValue> specialization;
};

/// Describes SPIR-V from any compiler. It refuses malformed words, but neither validates nor repairs.
[[nodiscard]] Result<Reflection> reflect(std::span<const std::uint32_t> words,
                                         const ReflectOptions& options = {});

}  // namespace kiln
