#include "shadergen/platform/this_program.hpp"

#include "shadergen/platform/paths.hpp"
#include "shadergen/platform/windows/calls.hpp"

// After <windows.h>.
#include <shellapi.h>

namespace kiln::platform {

std::filesystem::path executable_path() {
  return real_path(
      filled_text([](wchar_t* buffer, DWORD size) { return GetModuleFileNameW(nullptr, buffer, size); }));
}

std::vector<std::string> program_arguments(int /*count*/, const char* const* /*words*/) {
  int count = 0;
  wchar_t** const wide = CommandLineToArgvW(GetCommandLineW(), &count);
  std::vector<std::string> words;
  for (int at = 0; at < count; ++at) words.push_back(from_wide(wide[at]));
  LocalFree(wide);
  return words;
}

std::optional<std::string> environment_variable(const char* name) {
  const std::wstring wide_name = to_wide(name);
  const auto read = [&](wchar_t* buffer, DWORD size) {
    return GetEnvironmentVariableW(wide_name.c_str(), buffer, size);
  };
  if (read(nullptr, 0) == 0) return std::nullopt;
  return from_wide(filled_text(read));
}

}  // namespace kiln::platform
