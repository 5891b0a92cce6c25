// Runs another program, without a shell. This is shadergen's only use of POSIX processes.
#pragma once

#include <chrono>
#include <filesystem>
#include <span>
#include <string>

#include <kiln/result.hpp>

namespace kiln {

struct ProcessEnd {
  /// Empty on success. Otherwise as in "exited with code 2".
  std::string fault;
  /// The start of standard output and standard error, together.
  std::string output;
};

/// Looks on the PATH, or from `folder` if the name has a slash. Fails with "compiler-missing".
[[nodiscard]] Result<std::filesystem::path> find_program(const std::string& name,
                                                         const std::filesystem::path& folder);

/// Runs `command` in `folder`, with no input, and kills it once `limit` has passed.
[[nodiscard]] Result<ProcessEnd> run_process(std::span<const std::string> command,
                                             const std::filesystem::path& folder, std::chrono::seconds limit);

}  // namespace kiln
