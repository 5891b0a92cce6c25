// For Kiln as a library that another program has loaded without knowing of it.
#pragma once

#include <array>
#include <cstdint>

namespace kiln::platform {

/// Threads that are started while it lives get none of the program's signals. Faults are not blocked, so the
/// program's crash handler still hears of them.
class BlockedSignals {
 public:
  BlockedSignals();
  ~BlockedSignals();
  BlockedSignals(const BlockedSignals&) = delete;
  BlockedSignals& operator=(const BlockedSignals&) = delete;

 private:
  [[maybe_unused]] std::array<std::uint64_t, 16> before_{};
};

/// The library then stays until the process ends, however often it is closed.
void keep_this_library_loaded();

/// Makes the library, and the shared libraries that it alone needs, use each other where the program has
/// symbols of the same names. The runtimes of C and C++ stay the program's, and with them its allocator.
void prefer_own_libraries();

/// Calls it when the process exits, ahead of the destructors of the libraries that are loaded by now. It is
/// not called where the system has ended all other threads by then, as Windows has.
void call_before_exit(void (*function)());

}  // namespace kiln::platform
