#include "shadergen/platform/pipes.hpp"

#include <kiln/utf8_path.hpp>

namespace kiln::platform {

// By default only a pipe's creator and administrators may write to it.
Expected<std::string> private_pipe_name(const TemporaryFolder& folder) {
  return R"(\\.\pipe\)" + to_utf8(folder.path().filename());
}

bool is_pipe_name_private(const std::string& /*name*/) { return true; }

// Windows sends no signal for a closed pipe, and gives the console's events a thread of their own.
void block_signals_on_this_thread() {}

}  // namespace kiln::platform
