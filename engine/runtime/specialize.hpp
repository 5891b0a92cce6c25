#pragma once

#include "engine/runtime/entry_points.hpp"

namespace kiln::runtime {

/// The shader, with the reflection of one of its module's entry points under these values. Array lengths and
/// workgroup sizes can depend on them.
[[nodiscard]] Result<Shader> specialized(Shader shader, const EntryPointName& entry_point,
                                         std::vector<SpecValue> values, const Target& target);

}  // namespace kiln::runtime
