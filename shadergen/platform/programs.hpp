// The parts of running a program that libuv leaves to the system.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "shadergen/platform/expected.hpp"

namespace kiln::platform {

/// Looks on the PATH, or from `folder` if the name has a slash. On Windows it tries PATHEXT's extensions.
[[nodiscard]] std::optional<std::filesystem::path> find_program(const std::string& name,
                                                                const std::filesystem::path& folder);

/// What to give the system so that a program gets a command's words as they are.
struct Launch {
  std::string file;
  /// On Windows they are quoted already.
  std::vector<std::string> arguments;
  /// Empty for the current one.
  std::string folder;
};

/// Finds the program of the first word. A script for cmd.exe cannot be given a line break.
[[nodiscard]] Expected<Launch> plan_launch(std::span<const std::string> command,
                                           const std::filesystem::path& folder);

/// Does not wait for it. It shares this program's terminal, and may outlive it. Only one thread may call
/// this.
[[nodiscard]] Expected<void> start_process(std::span<const std::string> command);

/// As in "exited with code 2". `signal` is 0 if none ended the process.
[[nodiscard]] std::string describe_end(std::int64_t exit_code, int signal);

/// For a worker: it ends when its parent does, and a crash of it opens no dialog.
void depend_on_parent();

/// The command that opens a text file, for a user who has named none.
[[nodiscard]] std::string default_editor();

}  // namespace kiln::platform
