// The conventions of POSIX calls.
#pragma once

#include <cerrno>
#include <cstring>
#include <string>

#include <sys/wait.h>

#include "shadergen/platform/expected.hpp"

namespace kiln::platform {

inline tl::unexpected<std::error_code> system_failure(int error = errno) {
  return tl::unexpected(std::error_code(error, std::generic_category()));
}

/// Calls again for as long as a signal interrupts.
auto uninterrupted(const auto& call) {
  auto result = call();
  while (result < 0 && errno == EINTR) result = call();
  return result;
}

/// Returns its status.
inline int wait_for(pid_t child) {
  int status = 0;
  uninterrupted([&] { return waitpid(child, &status, 0); });
  return status;
}

inline std::string describe_end(int status) {
  if (!WIFSIGNALED(status)) return "exited with code " + std::to_string(WEXITSTATUS(status));
  return "was ended by signal " + std::to_string(WTERMSIG(status)) + " (" + strsignal(WTERMSIG(status)) + ')';
}

}  // namespace kiln::platform
