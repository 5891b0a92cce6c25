#pragma once

#include <kiln/reflection.hpp>

#include "shadergen/spirv/index.hpp"

namespace kiln::instrument {

/// Whether the Workgroup variables take at most `limit` bytes, and others may be declared beside them.
[[nodiscard]] bool shared_memory_fits(const spirv::Index& index, std::span<const SpecValue> values,
                                      std::uint32_t limit);

/// Whether a second copy of each Workgroup variable fits within `limit` bytes, and would stay in step with
/// the first if every load and store were repeated on it.
[[nodiscard]] bool can_mirror_shared_memory(const spirv::Index& index, std::span<const SpecValue> values,
                                            std::uint32_t limit);

}  // namespace kiln::instrument
