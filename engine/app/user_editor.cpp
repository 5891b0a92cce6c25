#include "engine/app/user_editor.hpp"

#include <iomanip>
#include <sstream>

#include "shadergen/base/error.hpp"
#include "shadergen/platform/paths.hpp"
#include "shadergen/platform/programs.hpp"
#include "shadergen/platform/this_program.hpp"

namespace kiln::app {

Result<void> open_in_editor(const std::filesystem::path& file, std::uint32_t line) {
  std::string command = platform::environment_variable("KILN_EDITOR").value_or("");
  if (command.empty()) command = platform::default_editor();
  if (command.find("{file}") == std::string::npos) command += " {file}";

  // An absolute path cannot be taken for a flag. It goes in last, so that nothing in it is filled in.
  const std::pair<std::string_view, std::string> fields[] = {
      {"{line}", std::to_string(std::max(line, 1U))},
      {"{file}", platform::path_argument(platform::absolute_path(file))}};
  std::vector<std::string> words;
  std::istringstream text(command);
  // Double quotes keep a word with spaces whole. No character escapes, since paths may have backslashes.
  for (std::string word; text >> std::quoted(word, '"', '\0'); words.push_back(word)) {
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
