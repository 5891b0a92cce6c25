#include "shadergen/compile/process.hpp"

#include <array>
#include <csignal>
#include <cstdlib>
#include <thread>

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "shadergen/base/try.hpp"

namespace kiln {
namespace {

constexpr std::size_t max_process_output = std::size_t{64} << 10;

tl::unexpected<Diagnostics> cannot_run(const std::string& program, int error) {
  return fail("compiler-missing",
              fmt::format("cannot run {}: {}", program, std::generic_category().message(error)));
}

/// Returns an errno, or 0.
int spawn(const std::filesystem::path& program, std::span<const std::string> command,
          const std::filesystem::path& folder, int output, pid_t& child) {
  std::vector<char*> arguments;
  for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  if (!folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  const int error = posix_spawn(&child, program.c_str(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

/// Waits briefly, and takes what has come. Returns false once the pipe is closed.
bool drain(int pipe, std::string& output) {
  pollfd wanted{.fd = pipe, .events = POLLIN};
  std::array<char, 65536> buffer;
  if (poll(&wanted, 1, 20) <= 0) return true;
  const ssize_t size = read(pipe, buffer.data(), buffer.size());
  if (size > 0 && output.size() < max_process_output)
    output.append(buffer.data(), static_cast<std::size_t>(size));
  return size != 0;
}

/// The child's end is what counts: a server that it started may hold the pipe open for good.
ProcessEnd await(pid_t child, int pipe, std::chrono::seconds limit) {
  const auto deadline = std::chrono::steady_clock::now() + limit;
  ProcessEnd end;
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    if (!drain(pipe, end.output)) std::this_thread::sleep_for(std::chrono::microseconds(200));
    if (std::chrono::steady_clock::now() < deadline) continue;
    kill(child, SIGKILL);
    end.fault = fmt::format("was stopped after {} seconds", limit.count());
  }
  drain(pipe, end.output);
  if (!end.fault.empty()) return end;
  if (WIFSIGNALED(status)) end.fault = fmt::format("was ended by signal {}", WTERMSIG(status));
  if (WIFEXITED(status) && WEXITSTATUS(status) != 0)
    end.fault = fmt::format("exited with code {}", WEXITSTATUS(status));
  return end;
}

}  // namespace

Result<std::filesystem::path> find_program(const std::string& name, const std::filesystem::path& folder) {
  std::error_code error;
  if (name.find('/') != std::string::npos) return std::filesystem::absolute(folder / name, error);
  const char* variable = std::getenv("PATH");
  for (std::string_view rest = variable != nullptr ? variable : ""; !rest.empty();) {
    const std::string_view place = rest.substr(0, rest.find(':'));
    rest.remove_prefix(std::min(place.size() + 1, rest.size()));
    const std::filesystem::path candidate = std::filesystem::path(place) / name;
    if (is_regular_file(candidate, error) && access(candidate.c_str(), X_OK) == 0)
      return absolute(candidate, error);
  }
  return fail("compiler-missing", fmt::format("cannot run {}: there is no such program on the PATH", name));
}

Result<ProcessEnd> run_process(std::span<const std::string> command, const std::filesystem::path& folder,
                               std::chrono::seconds limit) {
  KILN_TRY(const std::filesystem::path program, find_program(command[0], folder));
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return cannot_run(command[0], errno);
  pid_t child = 0;
  const int error = spawn(program, command, folder, ends[1], child);
  close(ends[1]);
  Result<ProcessEnd> end = cannot_run(command[0], error);
  if (error == 0) end = await(child, ends[0], limit);
  close(ends[0]);
  return end;
}

}  // namespace kiln
