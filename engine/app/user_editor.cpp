#include "engine/app/user_editor.hpp"

#include <cstdlib>
#include <sstream>
#include <thread>

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "shadergen/base/error.hpp"

namespace kiln::app {

Result<void> open_in_editor(const std::filesystem::path& file, std::uint32_t line) {
  const char* const setting = std::getenv("KILN_EDITOR");
  std::string command = setting != nullptr && *setting != '\0' ? setting : "xdg-open";
  if (command.find("{file}") == std::string::npos) command += " {file}";

  // An absolute path cannot be taken for a flag. It goes in last, so that nothing in it is filled in.
  std::error_code ignored;
  const std::pair<std::string_view, std::string> fields[] = {
      {"{line}", std::to_string(std::max(line, 1U))},
      {"{file}", std::filesystem::absolute(file, ignored).string()}};
  std::vector<std::string> words;
  std::istringstream text(command);
  for (std::string word; text >> word; words.push_back(word)) {
    for (const auto& [name, value] : fields) {
      if (const std::size_t at = word.find(name); at != std::string::npos)
        word.replace(at, name.size(), value);
    }
  }
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t at = 0; at < words.size(); ++at) arguments[at] = words[at].data();

  pid_t child = 0;
  if (const int error = posix_spawnp(&child, arguments[0], nullptr, nullptr, arguments.data(), environ);
      error != 0) {
    return fail("editor-missing", "cannot start " + words[0] + " (" + std::generic_category().message(error) +
                                      "); set KILN_EDITOR, as in \"code --goto {file}:{line}\"");
  }
  std::thread([child] { waitpid(child, nullptr, 0); }).detach();
  return {};
}

}  // namespace kiln::app
