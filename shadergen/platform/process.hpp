// Runs other programs, without a shell. A command's first word is the program, as `find_program` takes it.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "shadergen/platform/expected.hpp"

namespace kiln::platform {

struct ProcessEnd {
  /// Empty on success. Otherwise as in "exited with code 2".
  std::string fault;
  /// The start of standard output and standard error, together.
  std::string output;
};

/// As in "exited with code 2". `signal` is 0 if none ended the process.
[[nodiscard]] std::string describe_end(std::int64_t exit_code, int signal);

/// Looks on the PATH, or from `folder` if the name has a slash.
[[nodiscard]] std::optional<std::filesystem::path> find_program(const std::string& name,
                                                                const std::filesystem::path& folder);

/// Runs `command` in `folder`, with no input, and kills it once `limit` has passed. libuv takes over SIGCHLD
/// meanwhile, and leaves it at its default.
[[nodiscard]] Expected<ProcessEnd> run_process(std::span<const std::string> command,
                                               const std::filesystem::path& folder,
                                               std::chrono::seconds limit);

/// Does not wait for it. It shares this program's terminal, and may outlive it. Only one thread may call
/// this.
[[nodiscard]] Expected<void> start_process(std::span<const std::string> command);

}  // namespace kiln::platform
