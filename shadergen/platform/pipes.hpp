// What libuv's pipes need from the system.
#pragma once

#include <string>

#include "shadergen/platform/temporary_folder.hpp"

namespace kiln::platform {

/// A name to listen on, which no other user can write to. It is a socket in the folder, or on Windows a pipe
/// that is named after the folder.
[[nodiscard]] Expected<std::string> private_pipe_name(const TemporaryFolder& folder);

/// Whether the name is still this user's: once its listener has been killed, another may come to take it. A
/// socket must lie in a folder that only this user can enter, and on Windows the pipe must have this user as
/// its owner. It fails if that cannot be told just now.
[[nodiscard]] Expected<bool> is_pipe_name_private(const std::string& name);

/// Deletes what a listener that was killed has left of its pipe and its folder.
void remove_pipe_remains(const std::string& name);

/// A write to a closed pipe then only fails, and the process's signals go to its other threads.
void block_signals_on_this_thread();

}  // namespace kiln::platform
