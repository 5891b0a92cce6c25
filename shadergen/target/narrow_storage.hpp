#pragma once

#include <vector>

#include "shadergen/target/features.hpp"

namespace kiln {

/// The features for 8- and 16-bit numbers in buffers, push constants and varyings. A module that declares
/// arithmetic on them is valid without the capabilities that stand for these.
[[nodiscard]] std::vector<FeatureUse> find_narrow_storage(const spirv::Index& index);

}  // namespace kiln
