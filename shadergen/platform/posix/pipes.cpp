#include "shadergen/platform/pipes.hpp"

#include <csignal>

#include <sys/un.h>

#include "shadergen/platform/posix/calls.hpp"

namespace kiln::platform {

Expected<std::string> private_pipe_name(const TemporaryFolder& folder) {
  std::string name = (folder.path() / "pipe").string();
  // libuv would cut it short, and so put the socket outside the folder.
  if (name.size() >= sizeof(sockaddr_un::sun_path)) return system_failure(ENAMETOOLONG);
  return name;
}

void block_signals_on_this_thread() {
  sigset_t blocked;
  sigfillset(&blocked);
  // A fault must still reach the program's crash handler.
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS}) sigdelset(&blocked, fault);
  pthread_sigmask(SIG_BLOCK, &blocked, nullptr);
}

}  // namespace kiln::platform
