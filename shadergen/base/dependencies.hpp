// How a front end reads a file, so that the compile knows what it depends on.
#pragma once

#include <kiln/compile_options.hpp>

namespace kiln {

/// Reads through `options.read_file`, and notes the path in `record` as a dependency or as missing.
[[nodiscard]] Result<std::string> read_and_record(const std::filesystem::path& path,
                                                  const CompileOptions& options, Compilation& record);

}  // namespace kiln
