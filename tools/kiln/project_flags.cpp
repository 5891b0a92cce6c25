#include "tools/kiln/project_flags.hpp"

#include <algorithm>

namespace kiln::cli {

project::Overrides overrides_of(const CompileOptions& options, std::span<const std::string> command_line) {
  const auto was_given = [&](std::string_view start) {
    return std::ranges::any_of(command_line,
                               [&](const std::string& word) { return word.starts_with(start); });
  };
  project::Overrides flags{.defines = options.defines,
                           .include_dirs = options.include_dirs,
                           .stage = options.stage,
                           .spirv = options.target.spirv,
                           .scalar_block_layout = options.target.scalar_block_layout};
  if (was_given("--target-env")) flags.vulkan = options.target.vulkan;
  if (was_given("-O") || was_given("--optimize")) flags.optimize = options.optimize;
  return flags;
}

}  // namespace kiln::cli
