#include "shadergen/platform/fork.hpp"

#include <array>
#include <csignal>
#include <vector>

#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "shadergen/platform/posix/calls.hpp"
#include "shadergen/platform/process.hpp"

namespace kiln::platform {
namespace {

/// An exception must end the copy here, rather than unwind into its copy of the caller.
[[noreturn]] void run_copy(const std::function<void(const Channel&)>& work, const Channel& channel) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  work(channel);
  _exit(0);
}

}  // namespace

void Channel::send(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t size =
        uninterrupted([&] { return ::send(handle_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL); });
    if (size < 0) return;
    bytes.remove_prefix(static_cast<std::size_t>(size));
  }
}

void Channel::finish_sending() const { shutdown(handle_.get(), SHUT_WR); }

bool Channel::receive(std::span<char> bytes) const {
  return uninterrupted([&] { return recv(handle_.get(), bytes.data(), bytes.size(), MSG_WAITALL); }) ==
         std::ssize(bytes);
}

bool Channel::receive_waiting(std::string& bytes) const {
  std::array<char, 65536> chunk;
  ssize_t size = 0;
  while ((size = recv(handle_.get(), chunk.data(), chunk.size(), MSG_DONTWAIT)) > 0)
    bytes.append(chunk.data(), static_cast<std::size_t>(size));
  return size < 0 && (errno == EAGAIN || errno == EINTR);
}

void Channel::wait_for_any(std::span<const Channel* const> channels, std::chrono::milliseconds limit) {
  std::vector<pollfd> sockets;
  for (const Channel* channel : channels) sockets.push_back({.fd = channel->handle_.get(), .events = POLLIN});
  poll(sockets.data(), sockets.size(), static_cast<int>(limit.count()));
}

Expected<Fork> Fork::start(const std::function<void(const Channel&)>& work) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) return system_failure();
  Handle ours(ends[0]);
  Handle theirs(ends[1]);
  const pid_t process = fork();
  if (process < 0) return system_failure();
  if (process > 0) return Fork(process, Channel(std::move(ours)));
  (void)ours.close();
  run_copy(work, Channel(std::move(theirs)));
}

std::string Fork::end() {
  if (!is_alive()) return {};
  const auto process = static_cast<pid_t>(std::exchange(process_, 0));
  kill(process, SIGKILL);
  int status = 0;
  uninterrupted([&] { return waitpid(process, &status, 0); });
  return describe_end(WEXITSTATUS(status), WIFSIGNALED(status) ? WTERMSIG(status) : 0);
}

}  // namespace kiln::platform
