// Finds the lines of a GLSL source that its module was refused for. That takes a second compile, with debug
// lines, so that a compile which succeeds pays nothing.
#pragma once

#include <filesystem>

#include <kiln/compile_options.hpp>

namespace kiln {

/// `said` is what `complete_draft` failed with. It comes back as it is if the file is not GLSL.
[[nodiscard]] Diagnostics explain_refusal(const std::filesystem::path& file, CompileOptions options,
                                          Diagnostics said);

}  // namespace kiln
