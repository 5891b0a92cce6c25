#include "shadergen/platform/programs.hpp"

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include <sys/prctl.h>
#include <unistd.h>

#include "shadergen/platform/posix/calls.hpp"

namespace kiln::platform {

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

Expected<Launch> plan_launch(std::span<const std::string> command, const std::filesystem::path& folder) {
  const std::optional<std::filesystem::path> program = find_program(command.front(), folder);
  if (!program) return system_failure(ENOENT);
  return Launch{*program, {command.begin(), command.end()}, folder};
}

std::string describe_end(std::int64_t exit_code, int signal) {
  if (signal == 0) return "exited with code " + std::to_string(exit_code);
  return "was ended by signal " + std::to_string(signal) + " (" + strsignal(signal) + ')';
}

void depend_on_parent() { prctl(PR_SET_PDEATHSIG, SIGKILL); }

std::string default_editor() { return "xdg-open"; }

}  // namespace kiln::platform
