// The locations that an entry point's inputs and outputs take, as Vulkan's "Location and Component
// Assignment" has them. Reflection does not look inside structs and blocks, and this does.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <kiln/reflection.hpp>

#include "shadergen/spirv/index.hpp"

namespace kiln::reflection {

/// A scalar, a vector or a matrix's column, somewhere in an input or output.
struct VaryingPart {
  bool per_patch = false;
  std::uint64_t location = 0;
  std::uint32_t component = 0;
  /// It has no name.
  DataType type;
};

struct Varyings {
  /// One more than the highest location, however high that is.
  std::uint64_t end = 0;
  /// Those below `max_listed_location`.
  std::vector<VaryingPart> parts;
};

/// Past the limit of every device.
inline constexpr std::uint64_t max_listed_location = 1024;

/// The entry point that the reflection describes.
[[nodiscard]] std::optional<spirv::EntryPoint> entry_point_of(const spirv::Module& module,
                                                              const Reflection& reflection);

/// Of the storage class Input or Output, without built-ins. An array with an element for each vertex counts
/// as one element.
[[nodiscard]] Varyings find_varyings(const spirv::Index& index, const Reflection& reflection,
                                     spirv::StorageClass storage, std::span<const SpecValue> values);

/// How many an input or output takes, whether or not it has a location yet.
[[nodiscard]] std::uint64_t count_locations(const spirv::Index& index, Stage stage, spirv::Id variable);

}  // namespace kiln::reflection
