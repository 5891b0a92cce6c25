// Points an instrumented module at the memory that its buffers were given. The other passes need not know
// where that will be, so their results can be compared and shared.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "shadergen/spirv/module.hpp"

namespace kiln::instrument {

/// The set to instrument with, ahead of `relocate`. No shader has it.
inline constexpr std::uint32_t relocatable_set = 0xFFFFFFFF;

struct BufferPlaces {
  /// The descriptor set that holds the buffers. Without one, the module uses no descriptor for them.
  std::optional<std::uint32_t> set;
  /// By binding: the offset in bytes within its descriptor's buffer, or else its device address.
  std::array<std::uint64_t, 2> starts{};
  /// With a set: the numbers are the whole of a uniform buffer, which most drivers read faster. Only floats
  /// are read that way, since Mesa 22 compiles again at every draw of a shader that branches on a uniform.
  bool uniform_numbers = false;
};

/// Moves the buffers of `relocatable_set`. The module must be legalized afterwards.
void relocate(spirv::Module& module, const BufferPlaces& places);

}  // namespace kiln::instrument
