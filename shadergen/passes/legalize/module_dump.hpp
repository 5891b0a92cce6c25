// Keeps the modules that have passed validation, so that a newer validator can judge them too.
#pragma once

#include <kiln/target.hpp>

#include "shadergen/passes/legalize/legalize.hpp"

namespace kiln {

/// If KILN_DUMP_MODULES names a folder, writes the module there as FLAGS/HASH.spv. FLAGS are spirv-val's for
/// this target, parted by commas, as in "target-env=vulkan1.2,scalar-block-layout".
void dump_module(spirv::Words words, const Target& target, Provenance provenance = Provenance::foreign);

}  // namespace kiln
