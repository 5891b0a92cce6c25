
#include <cstdlib>
#include <sstream>

#include <kiln/utf8_path.hpp>

#include "engine/app/live_ui.hpp"
#include "shadergen/platform/process.hpp"

namespace kiln::app {

Result<void> open_in_editor(const std::filesystem::path& file, std::uint32_t line) {
  const char* const setting = std::getenv("KILN_EDITOR");
  std::string command = setting != nullptr && *setting != '\0' ? setting : "xdg-open";
  if (command.find("{file}") == std::string::npos) command += " {file}";

  // An absolute path cannot be taken for a flag. It goes in last, so that nothing in it is filled in.
  std::error_code ignored;
  const std::pair<std::string_view, std::string> fields[] = {
      {"{line}", std::to_string(std::max(line, 1U))},
      {"{file}", to_utf8(std::filesystem::absolute(file, ignored))}};
  std::vector<std::string> words;
  std::istringstream text(command);
  for (std::string word; text >> word; words.push_back(word)) {
    for (const auto& [name, value] : fields) {
      if (const std::size_t at = word.find(name); at != std::string::npos)
        word.replace(at, name.size(), value);
    }
  }
  if (const platform::Expected<void> started = platform::start_process(words); !started) {
    return fail(codes::editor_missing, "cannot start " + words[0] + " (" + started.error().message() +
                                           "); set KILN_EDITOR, as in \"code --goto {file}:{line}\"");
  }
  return {};
}

}  // namespace kiln::app
