// libuv cannot tie a child's life to its parent's, nor say when a child has stopped, so this forks by itself.
#include "shadergen/platform/foreground.hpp"

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iterator>
#include <thread>

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "shadergen/platform/handle.hpp"
#include "shadergen/platform/posix/calls.hpp"
#include "shadergen/platform/system.hpp"

namespace kiln::platform {
namespace {

sigset_t set_of(std::initializer_list<int> signals) {
  sigset_t set;
  sigemptyset(&set);
  for (const int signal : signals) sigaddset(&set, signal);
  return set;
}

/// A copy of this process, and a socket to it.
struct ForkedChild {
  /// The copy runs `work` with its end of the socket, and exits.
  static Expected<ForkedChild> start(const std::function<void(int socket)>& work) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) return system_failure();
    Handle ours(ends[0]);
    const Handle theirs(ends[1]);
    const pid_t id = fork();
    if (id < 0) return system_failure();
    if (id != 0) return ForkedChild{id, std::move(ours)};
    (void)ours.close();
    work(theirs.get());
    _exit(0);
  }

  void kill_and_reap() const {
    kill(id, SIGKILL);
    uninterrupted([&] { return waitpid(id, nullptr, 0); });
  }

  pid_t id = 0;
  Handle socket;
};

bool send_number(int socket, int number) {
  return uninterrupted([&] { return send(socket, &number, sizeof(number), MSG_NOSIGNAL); }) > 0;
}

/// Nothing once the peer has ended.
std::optional<int> receive_number(int socket) {
  int number = 0;
  if (uninterrupted([&] { return recv(socket, &number, sizeof(number), MSG_WAITALL); }) <= 0)
    return std::nullopt;
  return number;
}

void die_with_parent(pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
}

void run_companion(Companion& companion, int socket) {
  // It stops when the program does, and not at the signals that are meant for the program.
  setpgid(0, 0);
  const sigset_t deaf = set_of({SIGINT, SIGTERM, SIGHUP, SIGTTOU, SIGPIPE});
  pthread_sigmask(SIG_BLOCK, &deaf, nullptr);
  const std::string greeting = companion.open();
  send_number(socket, static_cast<int>(greeting.size()));
  send(socket, greeting.data(), greeting.size(), MSG_NOSIGNAL);
  std::thread listener([&] {
    (void)receive_number(socket);
    companion.end();
  });
  companion.run();
  listener.join();
  companion.close();
}

std::string greeting_of(const ForkedChild& companion) {
  std::string text(static_cast<std::size_t>(receive_number(companion.socket.get()).value_or(0)), '\0');
  if (!text.empty() && recv(companion.socket.get(), text.data(), text.size(), MSG_WAITALL) <= 0) text.clear();
  return text;
}

void end_companion(const ForkedChild& companion) {
  constexpr int patience_ms = 10'000;
  shutdown(companion.socket.get(), SHUT_WR);
  pollfd closed{.fd = companion.socket.get(), .events = POLLIN};
  uninterrupted([&] { return poll(&closed, 1, patience_ms); });
  companion.kill_and_reap();
}

/// A signal to the whole process group, as from Ctrl+C or a shell's `kill %1`, has reached the program
/// already. Nothing in a signal says that it was one. So another member of the group is asked whether it got
/// it too.
void run_witness(pid_t parent, int socket) {
  die_with_parent(parent);
  // Under the command's name and arguments, `pkill` would signal it along with the command.
  prctl(PR_SET_NAME, "signal-witness");
  std::ifstream arguments("/proc/self/cmdline", std::ios::binary);
  std::fill_n(program_invocation_name, std::distance(std::istreambuf_iterator(arguments), {}), '\0');
  while (const std::optional<int> signal = receive_number(socket)) {
    const sigset_t asked = set_of({*signal});
    const timespec delivery{.tv_nsec = 10'000'000};
    send_number(socket, sigtimedwait(&asked, nullptr, &delivery));
  }
}

bool was_sent_to_group(const Expected<ForkedChild>& witness, int signal) {
  return witness && send_number(witness->socket.get(), signal) &&
         receive_number(witness->socket.get()) == signal;
}

Expected<pid_t> start_program(const ForegroundDesc& desc, const Variables& variables, const sigset_t& mask) {
  const pid_t parent = getpid();
  // If SIGCHLD is ignored, a child leaves no status to wait for.
  const auto on_child = std::signal(SIGCHLD, SIG_DFL);
  Expected<ForkedChild> child = ForkedChild::start([&](int socket) {
    die_with_parent(parent);
    for (const auto& [name, value] : variables) setenv(name.c_str(), value.c_str(), 1);
    std::vector<char*> arguments;
    arguments.reserve(desc.command.size() + 1);
    for (const std::string& word : desc.command) arguments.push_back(const_cast<char*>(word.c_str()));
    arguments.push_back(nullptr);
    std::signal(SIGCHLD, on_child);
    pthread_sigmask(SIG_SETMASK, &mask, nullptr);
    execvp(desc.program.c_str(), arguments.data());
    send_number(socket, errno);
  });
  if (!child) return tl::unexpected(child.error());
  const std::optional<int> error = receive_number(child->socket.get());
  if (!error) return child->id;
  child->kill_and_reap();
  return system_failure(*error);
}

/// Lets a blocked signal have its default effect on this process.
void yield_to(int signal) {
  const sigset_t only = set_of({signal});
  std::signal(signal, SIG_DFL);
  (void)std::raise(signal);
  pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
  pthread_sigmask(SIG_BLOCK, &only, nullptr);
}

/// Nothing while the program lives.
std::optional<ProgramEnd> check_on(pid_t program) {
  int status = 0;
  if (waitpid(program, &status, WNOHANG | WUNTRACED) != program) return std::nullopt;
  if (WIFEXITED(status)) return ProgramEnd{.exit_code = WEXITSTATUS(status)};
  if (WIFSIGNALED(status)) return ProgramEnd{.signal = WTERMSIG(status)};
  // After Ctrl+Z the shell waits for this process to stop. Whoever sent SIGSTOP will wake the program alone.
  if (WSTOPSIG(status) != SIGSTOP) yield_to(WSTOPSIG(status));
  return std::nullopt;
}

ProgramEnd relay_signals(pid_t program, const sigset_t& signals) {
  const pid_t parent = getpid();
  const Expected<ForkedChild> witness = ForkedChild::start([&](int socket) { run_witness(parent, socket); });
  std::optional<ProgramEnd> end;
  while (!end) {
    siginfo_t info{};
    const int signal = sigwaitinfo(&signals, &info);
    if (signal == SIGCHLD) {
      end = check_on(program);
    } else if (signal > 0 && !was_sent_to_group(witness, signal) && info.si_pid != program) {
      kill(program, signal);
    }
  }
  if (witness) witness->kill_and_reap();
  return *end;
}

}  // namespace

Expected<ProgramEnd> run_in_foreground(const ForegroundDesc& desc) {
  occupy_standard_streams();
  Expected<ForkedChild> companion = system_failure(0);
  if (desc.companion != nullptr)
    companion = ForkedChild::start([&](int socket) { run_companion(*desc.companion, socket); });
  const Variables variables = desc.variables(companion ? greeting_of(*companion) : "");

  // They stay blocked, so that a late one cannot change how this process ends.
  sigset_t signals;
  sigset_t inherited;
  sigfillset(&signals);
  pthread_sigmask(SIG_BLOCK, &signals, &inherited);
  const Expected<ProgramEnd> end =
      start_program(desc, variables, inherited).map([&](pid_t id) { return relay_signals(id, signals); });
  if (companion) end_companion(*companion);
  return end;
}

void exit_like(ProgramEnd end) {
  if (end.signal != 0) {
    // The program's core dump is the one to keep.
    prctl(PR_SET_DUMPABLE, 0);
    yield_to(end.signal);
  }
  std::exit(end.signal != 0 ? 128 + end.signal : static_cast<int>(end.exit_code));
}

}  // namespace kiln::platform
