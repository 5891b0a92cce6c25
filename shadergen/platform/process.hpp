// Runs other programs, without a shell. A command's first word is the program, as `find_program` takes it.
#pragma once

#include <chrono>

#include "shadergen/platform/programs.hpp"

namespace kiln::platform {

struct ProcessEnd {
  /// Empty on success. Otherwise as in "exited with code 2".
  std::string fault;
  /// The start of standard output and standard error, together.
  std::string output;
};

/// Runs `command` in `folder`, with no input, and kills it once `limit` has passed. libuv takes over SIGCHLD
/// meanwhile, and leaves it at its default.
[[nodiscard]] Expected<ProcessEnd> run_process(std::span<const std::string> command,
                                               const std::filesystem::path& folder,
                                               std::chrono::seconds limit);

/// For a program that is ending: `run_process` kills what it runs, on every thread, from now on.
void stop_all_processes();

}  // namespace kiln::platform
