// Number edits skip the driver: the twin of a module loads its float literals from a buffer, so a save that
// gives the same twin needs only new contents for that buffer.
#pragma once

#include <cstdint>
#include <vector>

#include "shadergen/spirv/module.hpp"

namespace kiln::instrument {

/// In one module. They fill the smallest uniform buffer range that Vulkan guarantees.
inline constexpr std::uint32_t max_numbers = 4096;

/// Returns the twin, in canonical form and not yet legalized. It appends the bits of each lifted 32-bit float
/// to `numbers`, and reads them from the storage buffer at
/// `numbers_binding` of `set`. Once the buffer is full the remaining literals stay constants, and editing
/// those changes the twin.
[[nodiscard]] Result<spirv::Module> lift_numbers(spirv::Module module, std::uint32_t set,
                                                 std::vector<std::uint32_t>& numbers,
                                                 bool keep_names = false);

/// Makes a twin read each number once, as an invocation starts, and keep it in a private variable. That suits
/// a CPU, which may take a loop over its lanes for each load, and not a GPU, which has few registers.
void preload_numbers(spirv::Module& twin, std::uint32_t set);

}  // namespace kiln::instrument
