#include "shadergen/platform/handle.hpp"

#include "shadergen/platform/windows/calls.hpp"

namespace kiln::platform {

Expected<void> Handle::close() {
  if (native_ != none && !CloseHandle(reinterpret_cast<HANDLE>(release()))) return system_failure();
  return {};
}

}  // namespace kiln::platform
