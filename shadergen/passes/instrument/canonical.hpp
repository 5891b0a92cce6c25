#pragma once

#include "shadergen/spirv/module.hpp"

namespace kiln::instrument {

/// The same program without debug text or dead constants, with constants in the order of their first use and
/// ids in the order of their first mention. Sources that differ only in names, layout, or which literals
/// happen to be equal then give the same words.
/// `keep_names` leaves the names of what remains.
///
/// Fails with "instrument-unknown" on an instruction whose ids cannot be told from its literals.
[[nodiscard]] Result<spirv::Module> canonical(const spirv::Module& module, bool keep_names = false);

}  // namespace kiln::instrument
