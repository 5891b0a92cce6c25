#include "shadergen/platform/guest.hpp"

#include <csignal>
#include <cstring>

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>

namespace kiln::platform {

BlockedSignals::BlockedSignals() {
  sigset_t blocked;
  sigfillset(&blocked);
  for (const int fault : {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP})
    sigdelset(&blocked, fault);
  sigset_t before;
  pthread_sigmask(SIG_BLOCK, &blocked, &before);
  static_assert(sizeof before <= sizeof before_);
  std::memcpy(before_.data(), &before, sizeof before);
}

BlockedSignals::~BlockedSignals() {
  sigset_t before;
  std::memcpy(&before, before_.data(), sizeof before);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

void keep_this_library_loaded() {
  Dl_info library{};
  if (dladdr(reinterpret_cast<void*>(keep_this_library_loaded), &library) != 0)
    dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

// Not atexit: that goes through __cxa_atexit, which the layer leaves without effect.
void call_before_exit(void (*function)()) {
  on_exit([](int /*status*/, void* pointer) { reinterpret_cast<void (*)()>(pointer)(); },
          reinterpret_cast<void*>(function));
}

}  // namespace kiln::platform
