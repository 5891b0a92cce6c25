#include "shadergen/platform/this_program.hpp"

#include <cstdlib>

#include "shadergen/platform/folders.hpp"

namespace kiln::platform {

std::filesystem::path executable_path() { return link_target("/proc/self/exe").value_or(""); }

std::vector<std::string> program_arguments(int count, const char* const* words) {
  return {words, words + count};
}

std::optional<std::string> environment_variable(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
}

}  // namespace kiln::platform
