#include "shadergen/platform/pipes.hpp"

#include <csignal>

#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "shadergen/platform/folders.hpp"
#include "shadergen/platform/posix/calls.hpp"

namespace kiln::platform {

Expected<std::string> private_pipe_name(const TemporaryFolder& folder) {
  std::string name = (folder.path() / "pipe").string();
  // libuv would cut it short, and so put the socket outside the folder.
  if (name.size() >= sizeof(sockaddr_un::sun_path)) return system_failure(ENAMETOOLONG);
  return name;
}

Expected<bool> is_pipe_name_private(const std::string& name) {
  struct stat folder{};
  return lstat(std::filesystem::path(name).parent_path().c_str(), &folder) == 0 && S_ISDIR(folder.st_mode) &&
         folder.st_uid == geteuid() && (folder.st_mode & (S_IRWXG | S_IRWXO)) == 0;
}

void remove_pipe_remains(const std::string& name) {
  const std::filesystem::path socket = name;
  if (socket.filename() != "pipe" || !socket.parent_path().filename().string().starts_with("kiln-")) return;
  (void)remove_entry(socket);
  (void)remove_entry(socket.parent_path());
}

void block_signals_on_this_thread() {
  sigset_t blocked;
  sigfillset(&blocked);
  // A fault must still reach the program's crash handler.
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS}) sigdelset(&blocked, fault);
  pthread_sigmask(SIG_BLOCK, &blocked, nullptr);
}

}  // namespace kiln::platform
