#include "shadergen/platform/guest.hpp"

#include <windows.h>

namespace kiln::platform {

// Windows runs the handlers of Ctrl+C on a thread of their own.
BlockedSignals::BlockedSignals() = default;
BlockedSignals::~BlockedSignals() = default;

void keep_this_library_loaded() {
  static const wchar_t within_this_library = 0;
  HMODULE library = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                     &within_this_library, &library);
}

// Each import names its library.
void prefer_own_libraries() {}

void call_before_exit(void (* /*function*/)()) {}

}  // namespace kiln::platform
