// Where the pointers are in Vulkan's structures, from tools/generate_layer_tables.py. The arguments of a
// command count as a structure too, with eight bytes to each.
#pragma once

#include <cstdint>
#include <span>

#include <vulkan/vulkan_core.h>

namespace kiln::layer {

static_assert(sizeof(void*) == 8, "the tables are for 64-bit programs");

/// A member that copying the bytes does not deal with. Offsets are in bytes.
struct Field {
  enum class Kind : std::uint8_t {
    chain,
    text,
    array,
    /// An array of pointers to one element each.
    pointers,
    /// An array of pointers to an element for each geometry of an acceleration structure. The build infos are
    /// the argument after the count.
    per_geometry,
    /// It points at something whose size the registry does not give, or that the driver writes.
    opaque,
    pipeline_layout,
    render_pass,
  };
  static constexpr std::uint16_t none = UINT16_MAX;

  Kind kind = Kind::chain;
  std::uint16_t offset = 0;
  /// The number of the elements' structure. None for plain bytes.
  std::uint16_t element = none;
  std::uint16_t element_size = 0;
  /// Without a count there is one element. With a divisor, the quotient is rounded up.
  std::uint16_t count_offset = none;
  std::uint8_t count_size = 0;
  std::uint8_t divisor = 1;
  std::uint16_t stride_offset = none;
  /// The member means something only while the selector has this value.
  std::uint16_t selector_offset = none;
  std::int32_t selector_value = 0;
  /// The VkDynamicState with which the pointer may be garbage.
  std::int32_t ignored_with = -1;
};

struct Structure {
  const char* name;
  /// Its VkStructureType, or -1.
  std::int32_t type;
  std::uint16_t size;
  std::uint16_t first_field;
  std::uint16_t field_count;

  [[nodiscard]] std::span<const Field> fields() const;
};

[[nodiscard]] const Structure& structure_at(std::size_t number);
/// Null for one that is newer than the tables, or that nothing which the layer copies can hold.
[[nodiscard]] const Structure* find_structure(VkStructureType type);

}  // namespace kiln::layer
