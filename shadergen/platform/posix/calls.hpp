// The conventions of POSIX calls.
#pragma once

#include <cerrno>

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

}  // namespace kiln::platform
