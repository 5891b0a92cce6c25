#include "shadergen/platform/handle.hpp"

#include <unistd.h>

#include "shadergen/platform/posix/calls.hpp"

namespace kiln::platform {

Expected<void> Handle::close() {
  if (native_ != none && ::close(std::exchange(native_, none)) != 0) return system_failure();
  return {};
}

}  // namespace kiln::platform
