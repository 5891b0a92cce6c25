// The tests' own program stands in for the ones that Kiln starts. main.cpp has its parts.
#pragma once

#include <string>
#include <vector>

#include "shadergen/base/files.hpp"
#include "shadergen/platform/paths.hpp"
#include "shadergen/platform/process.hpp"
#include "shadergen/platform/this_program.hpp"

namespace kiln::test {

inline std::vector<std::string> stand_in(std::vector<std::string> words) {
  words.insert(words.begin(), {platform::path_argument(platform::executable_path()), "--stand-in"});
  return words;
}

inline platform::ProcessEnd run(const std::vector<std::string>& command,
                                const std::filesystem::path& folder = {}) {
  return platform::run_process(command, folder, std::chrono::minutes(5)).value();
}

/// What a shell, cmd.exe or the C library's splitting of a command line would take for more than text.
inline const std::vector<std::string> awkward_words{"",        "two words", "é影", "ends\\", "ends with\\",
                                                    "a&b|c>d", "^",         "(x)", "!PATH!", "$HOME",
                                                    "*",       "a=1,b;c",   "'"};

/// As the part "echo" prints them.
inline std::string echoed(std::span<const std::string> words) {
  std::string text;
  for (const std::string& word : words) text += '[' + word + "]\n";
  return text;
}

}  // namespace kiln::test
