// What libuv's pipes need from the system.
#pragma once

#include <string>

#include "shadergen/platform/temporary_folder.hpp"

namespace kiln::platform {

/// A name to listen on, which no other user can write to. It is a socket in the folder, or on Windows a pipe
/// that is named after the folder.
[[nodiscard]] Expected<std::string> private_pipe_name(const TemporaryFolder& folder);

/// Whether the name still lies in a folder that only this user can enter. Once that has been cleared away,
/// anyone may make another. On Windows a pipe lies in no folder, and this is always true.
[[nodiscard]] bool is_pipe_name_private(const std::string& name);

/// A write to a closed pipe then only fails, and the process's signals go to its other threads.
void block_signals_on_this_thread();

}  // namespace kiln::platform
