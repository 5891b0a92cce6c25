#include "shadergen/platform/process.hpp"

#include <array>
#include <csignal>
#include <cstdlib>
#include <thread>
#include <vector>

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <unistd.h>

#include "shadergen/platform/handle.hpp"
#include "shadergen/platform/posix/calls.hpp"

namespace kiln::platform {
namespace {

constexpr std::size_t max_process_output = std::size_t{64} << 10;

/// Without `output`, the child shares this program's standard streams.
Expected<pid_t> spawn(std::span<const std::string> command, const std::filesystem::path& folder,
                      const Handle& output) {
  const std::optional<std::filesystem::path> program =
      command.empty() ? std::nullopt : find_program(command[0], folder);
  if (!program) return system_failure(ENOENT);
  std::vector<char*> arguments;
  for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (output) {
    posix_spawn_file_actions_adddup2(&actions, output.get(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output.get(), STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  }
  if (!folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  pid_t child = 0;
  const int error = posix_spawn(&child, program->c_str(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) return system_failure(error);
  return child;
}

/// Waits briefly, and takes what has come. Returns false once the pipe is closed.
bool drain(const Handle& pipe, std::string& output) {
  pollfd wanted{.fd = pipe.get(), .events = POLLIN};
  std::array<char, 65536> buffer;
  if (poll(&wanted, 1, 20) <= 0) return true;
  const ssize_t size = read(pipe.get(), buffer.data(), buffer.size());
  if (size > 0 && output.size() < max_process_output)
    output.append(buffer.data(), static_cast<std::size_t>(size));
  return size != 0;
}

/// The child's end is what counts: a server that it started may hold the pipe open for good.
ProcessEnd await(pid_t child, const Handle& pipe, std::chrono::seconds limit) {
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
  if (end.fault.empty() && status != 0) end.fault = describe_end(status);
  return end;
}

}  // namespace

std::optional<std::filesystem::path> find_program(const std::string& name,
                                                  const std::filesystem::path& folder) {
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
  return std::nullopt;
}

Expected<ProcessEnd> run_process(std::span<const std::string> command, const std::filesystem::path& folder,
                                 std::chrono::seconds limit) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return system_failure();
  const Handle output(ends[0]);
  const Expected<pid_t> child = spawn(command, folder, Handle(ends[1]));
  if (!child) return tl::unexpected(child.error());
  return await(*child, output, limit);
}

Expected<void> start_process(std::span<const std::string> command) {
  return spawn(command, {}, Handle()).map([](pid_t child) { std::thread(wait_for, child).detach(); });
}

}  // namespace kiln::platform
